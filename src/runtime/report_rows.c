/* report_rows.c - The lists of SHOW and DESCRIBE, each in the order of definition.
 *
 * A value that may be a secret never enters a row. */
#include "func/registry.h"
#include "plan/explain.h"
#include "plan/setting_names.h"
#include "plan/settings.h"
#include "runtime/report.h"
#include "sql/secrets.h"

static const sql_type string_type = {.kind = TYPE_STRING}, int_type = {.kind = TYPE_INT};

#define TEXT_COLUMN(title) \
    { .name = (title), .type = &string_type }

/* A list while it is made. A failure to grow it shows in the arena. */
typedef struct listing {
    arena *arena;
    const column_def *columns;
    size_t column_count;
    buffer cells; /* Values, row by row. */
} listing;

#define LISTING(e, columns) \
    ((listing){&(e)->arena, columns, LENGTH(columns), buffer_in(&(e)->arena)})

static void add_value(listing *l, value v) {
    buffer_append(&l->cells, (slice){(const char *)&v, sizeof v});
}

/* Borrows `text`, which may be NULL. */
static void add_text(listing *l, const char *text) {
    add_value(l, text ? value_string(slice_of(text)) : VALUE_NULL);
}

static oriel_status finish(const listing *l, report *out, oriel_error *err) {
    record_format *format;
    TRY(ALLOCATE(l->arena, format, 1, err));
    format->schema =
        (schema){.columns = l->columns, .column_count = l->column_count, .is_projection = true};
    out->format = format;

    batch *rows = &out->rows;
    size_t count = l->cells.size / sizeof(value) / l->column_count;
    TRY(batch_init(rows, l->arena, count, l->column_count, NULL, err));
    const char *cell = l->cells.data;
    for (size_t row = 0; row < count; row++) {
        rows->rows[rows->row_count++] = (uint32_t)row;
        rows->times_ms[row] = 0;
        for (size_t i = 0; i < l->column_count; i++, cell += sizeof(value))
            memcpy(&rows->columns[i][row], cell, sizeof(value));
    }
    return arena_check(l->arena, err);
}

static oriel_status show_sources(engine *e, bool of_tables, report *out, oriel_error *err) {
    static const column_def columns[] = {TEXT_COLUMN("NAME"), TEXT_COLUMN("TOPIC"),
                                         TEXT_COLUMN("KEY_FORMAT"), TEXT_COLUMN("VALUE_FORMAT"),
                                         TEXT_COLUMN("WINDOW")};
    listing l = LISTING(e, columns);
    for (size_t i = 0; i < e->catalog.source_count; i++) {
        const source_def *source = e->catalog.sources[i];
        const schema *s = &source->format.schema;
        if (s->is_table != of_tables) continue;
        add_text(&l, source->name);
        add_text(&l, source->topic);
        add_text(&l, format_name(source->format.key.format));
        add_text(&l, format_name(source->format.value.format));
        add_text(&l, s->window == WINDOW_NONE ? NULL : window_kind_name(s->window));
    }
    return finish(&l, out, err);
}

static oriel_status show_queries(engine *e, report *out, oriel_error *err) {
    static const column_def columns[] = {TEXT_COLUMN("ID"), TEXT_COLUMN("READS"),
                                         TEXT_COLUMN("WRITES")};
    listing l = LISTING(e, columns);
    for (size_t i = 0; i < e->query_count; i++) {
        const query *q = e->queries[i];
        if (!q->task) continue;
        buffer reads = buffer_in(&e->arena);
        for (size_t n = 0; n < q->plan->source_count; n++)
            report_append_item(&reads, q->inputs[n]->source->name);
        add_text(&l, q->info.id);
        add_text(&l, buffer_text(&reads));
        add_text(&l, q->info.sink ? q->info.sink->name : NULL);
    }
    return finish(&l, out, err);
}

static const char *sources_over(const catalog *c, const char *topic_name) {
    buffer names = buffer_in(c->arena);
    for (size_t i = 0; i < c->source_count; i++)
        if (strcmp(c->sources[i]->topic, topic_name) == 0)
            report_append_item(&names, c->sources[i]->name);
    return names.size ? buffer_text(&names) : NULL;
}

static oriel_status show_topics(engine *e, bool is_extended, report *out, oriel_error *err) {
    static const column_def columns[] = {
        TEXT_COLUMN("NAME"), {.name = "PARTITIONS", .type = &int_type}, TEXT_COLUMN("USED_BY")};
    listing l = LISTING(e, columns);
    if (!is_extended) l.column_count--;
    for (size_t i = 0; i < e->catalog.topic_count; i++) {
        const topic_def *t = &e->catalog.topics[i];
        add_text(&l, t->name);
        add_value(&l, t->partitions ? value_int(t->partitions) : VALUE_NULL);
        if (is_extended) add_text(&l, sources_over(&e->catalog, t->name));
    }
    return finish(&l, out, err);
}

static void add_named_text(listing *l, const char *name, const char *text) {
    add_text(l, name);
    bool is_secret = text && (is_secret_name(slice_of(name)) || is_url_with_user(slice_of(text)));
    add_text(l, is_secret ? "[hidden]" : text);
}

static const char *origin_of(const catalog *c, const char *name) {
    if (settings_find(&c->overrides, name)) return "set";
    return settings_find(&c->configured, name) ? "configured" : "default";
}

static oriel_status show_properties(engine *e, report *out, oriel_error *err) {
    static const column_def columns[] = {TEXT_COLUMN("NAME"), TEXT_COLUMN("VALUE"),
                                         TEXT_COLUMN("STATUS")};
    const catalog *c = &e->catalog;
    listing l = LISTING(e, columns);
    for (const setting_def *def = setting_defs; def->name; def++) {
        add_named_text(&l, def->name, settings_text(&c->settings, def->name));
        add_text(&l, origin_of(c, def->name));
    }
    for (size_t i = 0; i < c->settings.count; i++) {
        const named_text *given = &c->settings.items[i];
        if (setting_find_def(given->name)) continue;
        add_named_text(&l, given->name, given->text);
        add_text(&l, setting_clients(given->name) ? origin_of(c, given->name) : "no effect");
    }
    return finish(&l, out, err);
}

static oriel_status show_variables(engine *e, report *out, oriel_error *err) {
    static const column_def columns[] = {TEXT_COLUMN("NAME"), TEXT_COLUMN("VALUE")};
    listing l = LISTING(e, columns);
    for (size_t i = 0; i < e->catalog.variable_count; i++)
        add_named_text(&l, e->catalog.variables[i].name, e->catalog.variables[i].text);
    return finish(&l, out, err);
}

static oriel_status show_types(engine *e, report *out, oriel_error *err) {
    static const column_def columns[] = {TEXT_COLUMN("NAME"), TEXT_COLUMN("TYPE")};
    listing l = LISTING(e, columns);
    for (size_t i = 0; i < e->catalog.type_count; i++) {
        add_text(&l, e->catalog.types[i].name);
        add_text(&l, type_name(&e->arena, e->catalog.types[i].type));
    }
    return finish(&l, out, err);
}

static oriel_status show_functions(engine *e, report *out, oriel_error *err) {
    static const column_def columns[] = {TEXT_COLUMN("NAME"), TEXT_COLUMN("KIND"),
                                         TEXT_COLUMN("FAMILY")};
    listing l = LISTING(e, columns);
    fn_cursor all = {.added = e->catalog.functions};
    for (const fn_def *def = fn_next(&all); def; def = fn_next(&all)) {
        const char *name = arena_text(&e->arena, fn_name(def));
        if (!name) return fail_nomem(err);
        bool is_first_of_name = fn_next(&(fn_cursor){.name = name, .added = all.added}) == def;
        if (!is_first_of_name) continue;
        add_text(&l, name);
        add_text(&l, report_function_kind(e, name));
        add_text(&l, all.title);
    }
    return finish(&l, out, err);
}

oriel_status report_show(engine *e, const statement *s, report *out, oriel_error *err) {
    switch (s->subject) {
    case SHOW_QUERIES:
        return s->is_extended ? report_queries(e, out, err) : show_queries(e, out, err);
    case SHOW_TOPICS: return show_topics(e, s->is_extended, out, err);
    case SHOW_PROPERTIES: return show_properties(e, out, err);
    case SHOW_FUNCTIONS: return show_functions(e, out, err);
    case SHOW_TYPES: return show_types(e, out, err);
    case SHOW_VARIABLES: return show_variables(e, out, err);
    case SHOW_STREAMS:
    case SHOW_TABLES: break;
    }
    bool of_tables = s->subject == SHOW_TABLES;
    return s->is_extended ? report_definitions(e, of_tables, out, err)
                          : show_sources(e, of_tables, out, err);
}

oriel_status report_describe(engine *e, const statement *s, report *out, oriel_error *err) {
    static const column_def columns[] = {TEXT_COLUMN("NAME"), TEXT_COLUMN("TYPE"),
                                         TEXT_COLUMN("ROLE")};
    const source_def *source;
    TRY(catalog_require_source(&e->catalog, s->name.text, s->name.pos, &source, err));
    if (s->is_extended) return report_definition(e, source, out, err);

    const schema *described = &source->format.schema;
    size_t *order;
    TRY(ALLOCATE(&e->arena, order, schema_width(described), err));
    size_t count = schema_star(described, true, order);
    listing l = LISTING(e, columns);
    for (size_t i = 0; i < count; i++) {
        const column_def *column = schema_column(described, order[i]);
        const char *role = explain_role(&e->arena, described, order[i]);
        add_text(&l, column->name);
        add_text(&l, type_name(&e->arena, column->type));
        add_text(&l, role ? role : "value");
    }
    return finish(&l, out, err);
}
