/* framing_header.c - What comes before a query's rows: its id, and its columns. */
#include "base/json_out.h"
#include "server/rest/entities.h"
#include "server/rest/framing.h"

static bool is_bound_name(const schema *s, const char *name) {
    return s->window != WINDOW_NONE &&
           (strcmp(name, "WINDOWSTART") == 0 || strcmp(name, "WINDOWEND") == 0);
}

/* ksqlDB goes by the name that a column is given, and not by where it comes from. */
static void append_role(buffer *out, const framing *f, const char *name) {
    const schema *table = f->pulled_table;
    int index = schema_find(table, name);
    const column_def *own = index < 0 ? NULL : &table->columns[index];
    if (is_bound_name(table, name) || (own && own->role == COLUMN_KEY))
        buffer_append_text(out, " KEY");
    else if (own && f->selects_all && own->role == COLUMN_HEADERS)
        buffer_append_text(out, " HEADERS");
    else if (own && f->selects_all && own->role == COLUMN_HEADER)
        buffer_printf(out, " HEADER('%s')", own->header_key);
}

static void append_column(buffer *out, const framing *f, const column_def *column) {
    buffer_append_text(out, out->size ? ", `" : "`");
    buffer_append_text(out, column->name);
    buffer_append_text(out, "` ");
    type_append(out, column->type);
    if (f->pulled_table) append_role(out, f, column->name);
}

/* For a star on a table, ksqlDB names the header columns before the values, though its rows have
 * them last. Only a client that asks for Oriel's own header is spared that. */
static bool is_named_last(const framing *f, const char *name) {
    if (!f->pulled_table || !f->selects_all || f->tells_keys) return true;
    int index = schema_find(f->pulled_table, name);
    return index >= 0 && f->pulled_table->columns[index].role == COLUMN_VALUE;
}

static void put_schema_text(framing *f) {
    const schema *s = &f->plan->schema;
    buffer text = buffer_in(&f->call->arena);
    for (int last = 0; last <= 1; last++)
        for (size_t i = 0; i < s->column_count; i++)
            if (is_named_last(f, s->columns[i].name) == last)
                append_column(&text, f, &s->columns[i]);
    put_slice(&f->text, "schema", buffer_slice(&text));
}

/* Whether a column that depends on the key alone is made of the window's bounds. */
static bool shows_window(const plan *p, const project_item *item, arena *a) {
    bool *marks = arena_zeroed(a, p->root->input->width, sizeof *marks);
    const expr *start = p->root->project.items[schema_pseudo(&p->schema, PSEUDO_WINDOWSTART)].expr;
    if (!marks || !start) return false;
    expr_mark_columns(item->expr, marks);
    return marks[start->index] || marks[start->index + 1];
}

/* How many columns a table's key has, whether or not they are selected. */
static size_t key_width(const plan *p) {
    const plan_node *aggregate = node_find(p->root, NODE_AGGREGATE);
    if (aggregate) return aggregate->aggregate.key.count;
    return schema_count_role(&p->sources[0]->source.def->format.schema, COLUMN_KEY);
}

/* Rows with the same values in these columns replace each other. So there are none unless they tell
 * every key and every window apart. */
static void put_key_columns(buffer *out, const plan *p, arena *a) {
    const schema *s = &p->schema;
    bool has_key = false, has_window = false;
    for (size_t i = 0; i < s->column_count; i++) {
        const project_item *item = &p->root->project.items[i];
        has_key |= s->columns[i].role == COLUMN_KEY;
        has_window |= item->outlives_row && shows_window(p, item, a);
    }
    if (!s->is_table || !(s->window == WINDOW_NONE ? has_key : has_window)) return;
    if (schema_count_role(s, COLUMN_KEY) < key_width(p)) return;
    open_array(out, "keyColumns");
    for (size_t i = 0; i < s->column_count; i++) {
        const project_item *item = &p->root->project.items[i];
        if (s->columns[i].role == COLUMN_KEY || (item->outlives_row && shows_window(p, item, a)))
            put_number(out, NULL, (int64_t)i);
    }
    close_array(out);
}

static void put_v1_header(framing *f) {
    buffer *out = &f->text;
    buffer_append_text(out, "[{\"header\":{");
    put_text(out, "queryId", f->query_id);
    put_schema_text(f);
    if (f->is_protobuf) put_slice(out, "protoSchema", f->proto_schema);
    if (f->tells_keys) put_key_columns(out, f->plan, &f->call->arena);
    if (f->tells_keys && f->plan->schema.may_delete) put_flag(out, "mayDelete", true);
    if (f->tells_keys && f->plan->warning_count > 0) put_warnings(out, f->plan);
    buffer_append_text(out, "}}");
}

static void put_plain_header(framing *f) {
    buffer *out = &f->text;
    const schema *s = &f->plan->schema;
    if (f->kind == FRAMING_ARRAY) open_array(out, NULL);
    open_object(out, NULL);
    put_text(out, "queryId", f->query_id);
    open_array(out, "columnNames");
    for (size_t i = 0; i < s->column_count; i++) put_text(out, NULL, s->columns[i].name);
    close_array(out);
    open_array(out, "columnTypes");
    for (size_t i = 0; i < s->column_count; i++)
        put_text(out, NULL, type_name(&f->call->arena, s->columns[i].type));
    close_array(out);
    close_object(out);
}

void framing_put_header(framing *f) {
    if (f->kind == FRAMING_WEBSOCKET)
        put_fields(&f->text, NULL, &f->plan->schema);
    else if (f->kind == FRAMING_V1)
        put_v1_header(f);
    else
        put_plain_header(f);
}
