/* compatibility.c - Whether new rows or a new definition fit a stream or table that exists. */
#include "base/text.h"
#include "data/cast.h"
#include "plan/binder.h"
#include "plan/definition.h"
#include "plan/properties.h"
#include "plan/time_column.h"

static bool same_column(const column_def *a, const column_def *b) {
    return a->role == b->role && strcmp(a->name, b->name) == 0 && type_equal(a->type, b->type);
}

/* Whether the columns of that role in `longer` begin with those in `s`. */
static bool begins_with(const schema *longer, const schema *s, column_role role) {
    size_t at = 0;
    for (size_t i = 0; i < s->column_count; i++) {
        if (s->columns[i].role != role) continue;
        while (at < longer->column_count && longer->columns[at].role != role) at++;
        if (at == longer->column_count || !same_column(&longer->columns[at++], &s->columns[i]))
            return false;
    }
    return true;
}

static bool same_columns(const schema *a, const schema *b, column_role role) {
    return begins_with(a, b, role) && begins_with(b, a, role);
}

static const char *describe(arena *a, const schema *s) {
    buffer text = buffer_in(a);
    for (size_t i = 0; i < s->column_count; i++) {
        buffer_printf(&text, "%s%s ", i ? ", " : "", s->columns[i].name);
        type_append(&text, s->columns[i].type);
        if (s->columns[i].role == COLUMN_KEY) buffer_append_text(&text, " KEY");
    }
    return buffer_text(&text);
}

static oriel_status read_query_id(arena *a, const property *given, const char **out,
                                  oriel_error *err) {
    *out = NULL;
    if (!given->text) return ORIEL_OK;
    char *id = arena_text(a, slice_of(given->text));
    if (!id) return fail_nomem(err);
    bool is_valid = *id != '\0';
    for (char *c = id; *c; c++) {
        *c = to_upper(*c);
        is_valid &= is_letter(*c) || is_digit(*c) || *c == '_';
    }
    if (!is_valid) return fail_sql(err, given->pos, "QUERY_ID takes letters, digits and _");
    static const char *const reserved[] = {"CSAS_", "CTAS_", "CST_", "INSERTQUERY_", "TRANSIENT_"};
    for (size_t i = 0; i < LENGTH(reserved); i++)
        if (slice_starts_with(slice_of(id), reserved[i]))
            return fail_sql(err, given->pos, "QUERY_ID cannot begin with %s", reserved[i]);
    *out = id;
    return ORIEL_OK;
}

/* A literal is judged by its value, anything else by its type. */
static bool fits_decimal(arena *a, const expr *e, const sql_type *decimal) {
    const sql_type *own = e->type;
    if (e->kind == AST_LITERAL && kind_is_number(own->kind)) {
        value stored = cast_value(a, e->literal, own, decimal);
        return !value_is_error(stored) &&
               value_equal(cast_value(a, stored, decimal, own), e->literal);
    }
    return own->kind == TYPE_DECIMAL && own->scale <= decimal->scale &&
           own->precision - own->scale <= decimal->precision - decimal->scale;
}

/* The only conversion that INSERT INTO makes is to a DECIMAL that loses no digit. */
static oriel_status widen_decimals(const catalog *c, plan *query, const schema *target,
                                   oriel_error *err) {
    binder b = {.catalog = c, .arena = c->arena, .err = err, .plan = query};
    column_def *columns;
    TRY(ALLOCATE(c->arena, columns, query->schema.column_count, err));
    for (size_t i = 0; i < query->schema.column_count; i++) {
        columns[i] = query->schema.columns[i];
        int index = schema_find(target, columns[i].name);
        if (index < 0) continue;
        const sql_type *wanted = target->columns[index].type;
        project_item *item = &query->root->project.items[i];
        if (wanted->kind != TYPE_DECIMAL || !fits_decimal(c->arena, item->expr, wanted)) continue;
        expr *widened;
        TRY(bind_copy(&b, item->expr, &widened));
        TRY(bind_convert(&b, &widened, wanted));
        item->expr = widened;
        columns[i].type = wanted;
    }
    query->schema.columns = columns;
    return ORIEL_OK;
}

/* A query gives its key first, but a stream may have declared it anywhere. */
static oriel_status reorder_columns(plan *query, const schema *target, arena *a, oriel_error *err) {
    project_item *old = query->root->project.items, *items;
    TRY(ALLOCATE(a, items, schema_width(target), err));
    for (size_t i = 0; i < schema_width(target); i++) {
        bool is_declared = i < target->column_count;
        items[i] =
            old[is_declared ? (size_t)schema_find(&query->schema, target->columns[i].name) : i];
    }
    query->root->project.items = items;
    query->schema.columns = target->columns;
    return ORIEL_OK;
}

oriel_status fit_insert(const catalog *c, const statement *s, const source_def *sink, plan *query,
                        const char **query_id, oriel_error *err) {
    const schema *target = &sink->format.schema, *rows = &query->schema;
    if (target->is_table || rows->is_table)
        return fail_sql(err, s->name.pos,
                        "INSERT INTO ... SELECT is for streams, but %s is a table",
                        target->is_table ? sink->name : "the query's result");
    if (sink->is_read_only) return fail_sql(err, s->name.pos, "%s is read-only", sink->name);
    TRY(error_locate(format_check_writable(sink->format.value.format, err), err, s->name.pos));
    if (schema_count_role(target, COLUMN_HEADERS) || schema_count_role(target, COLUMN_HEADER))
        return fail_sql(err, s->name.pos, "%s has header columns, which cannot be written",
                        sink->name);
    TRY(widen_decimals(c, query, target, err));
    if (!same_columns(target, rows, COLUMN_KEY) || !same_columns(target, rows, COLUMN_VALUE))
        return fail_sql(err, s->name.pos, "the query gives (%s), but %s has (%s)",
                        describe(c->arena, rows), sink->name, describe(c->arena, target));
    if (target->window != rows->window)
        return fail_sql(err, s->name.pos, "the query's window is %s, but that of %s is %s",
                        window_kind_name(rows->window), sink->name,
                        window_kind_name(target->window));
    TRY(reorder_columns(query, target, c->arena, err));
    property with[PROPERTY_COUNT];
    TRY(properties_read(s, c->arena, with, err));
    return read_query_id(c->arena, &with[PROPERTY_QUERY_ID], query_id, err);
}

static bool same_payload(const payload_format *a, const payload_format *b) {
    return a->format == b->format && a->delimiter == b->delimiter &&
           (a->wrap == WRAP_NO) == (b->wrap == WRAP_NO);
}

static bool same_time(const source_def *a, const source_def *b) {
    if (a->time.index < 0 || b->time.index < 0) return a->time.index == b->time.index;
    if (strcmp(a->time.name, b->time.name) != 0 ||
        !same_column(&a->format.schema.columns[a->time.index],
                     &b->format.schema.columns[b->time.index]))
        return false;
    bool is_scaled = time_column_is_scaled(&a->time) || time_column_is_scaled(&b->time);
    if (is_scaled && a->time.unit != b->time.unit) return false;
    if (!a->time.pattern || !b->time.pattern) return a->time.pattern == b->time.pattern;
    return strcmp(a->time.pattern_text, b->time.pattern_text) == 0;
}

static bool same_window(const schema *a, const schema *b) {
    if (a->window != b->window || a->window_size_ms != b->window_size_ms) return false;
    if (!a->calendar || !b->calendar) return a->calendar == b->calendar;
    return strcmp(a->calendar->text, b->calendar->text) == 0;
}

static const char *what_differs(const source_def *old, const source_def *new) {
    const schema *was = &old->format.schema, *now = &new->format.schema;
    if (was->is_table != now->is_table) return "a stream into a table, or back";
    if (old->is_read_only || new->is_read_only) return "a read-only SOURCE";
    if (strcmp(old->topic, new->topic) != 0) return "the topic";
    if (!same_payload(&old->format.key, &new->format.key)) return "the key's format";
    if (!same_payload(&old->format.value, &new->format.value)) return "the value's format";
    if (!same_window(was, now)) return "the window";
    if (!same_columns(was, now, COLUMN_KEY)) return "the key";
    for (column_role role = COLUMN_VALUE; role <= COLUMN_HEADER; role++)
        if (!begins_with(now, was, role)) return "or drop a column";
    return same_time(old, new) ? NULL : "the time column";
}

oriel_status check_replacement(const source_def *old, const source_def *new, oriel_error *err) {
    const char *difference = what_differs(old, new);
    if (!difference) return ORIEL_OK;
    return fail(err, ORIEL_INVALID_SQL,
                "CREATE OR REPLACE can add columns at the end of %s, but cannot change %s",
                old->name, difference);
}
