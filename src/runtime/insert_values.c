/* insert_values.c - Turns INSERT VALUES into a record, and evaluates its constants. */
#include "base/hash.h"
#include "base/random.h"
#include "base/text.h"
#include "data/cast.h"
#include "data/decimal.h"
#include "exec/evaluate.h"
#include "runtime/topology.h"

static oriel_status ignore_row_error(UNUSED void *context, UNUSED const expr *where,
                                     UNUSED const char *cause, UNUSED oriel_error *err) {
    return ORIEL_OK;
}

static oriel_status evaluate_once(engine *e, const plan *p, const expr *constant, value *out,
                                  oriel_error *err) {
    task_counts counts = {0};
    task_options options = {
        .seed = random_next(&e->options.seed), .counts = &counts, .on_row_error = ignore_row_error};
    task_context context;
    TRY(task_context_init(&context, p, &options, err));
    context.now_ms = engine_wall_clock_ms(e);
    uint32_t only_row = 0;
    value *column;
    oriel_status status =
        evaluate(&context, constant, &(batch){.size = 1, .rows = &only_row, .row_count = 1},
                 &e->arena, &column, err);
    if (status == ORIEL_OK)
        *out = value_is_error(*column) ? *column : value_copy(&e->arena, *column);
    task_context_release(&context);
    return status;
}

/* CAST would round a DECIMAL; INSERT must not. */
static bool would_round(arena *a, value v, const sql_type *from, const sql_type *to) {
    if (v.kind == TYPE_DECIMAL && to->kind == TYPE_DECIMAL)
        return value_is_error(decimal_fit(a, v, to, ROUND_NEVER));
    for (size_t i = 0; kind_is_nested(v.kind) && i < value_item_count(v); i++) {
        const sql_type *item_from = from->item, *item_to = to->item;
        if (v.kind == TYPE_MAP && i % 2 == 0) continue;
        if (v.kind == TYPE_STRUCT) {
            item_from = from->fields[i].type;
            item_to = to->fields[type_find_field(to, from->fields[i].name)].type;
        }
        if (would_round(a, v.items[i], item_from, item_to)) return true;
    }
    return false;
}

/* A cast makes an item that does not convert NULL; INSERT must not do that either. */
static size_t count_values(value v) {
    size_t count = !value_is_null(v);
    for (size_t i = 0; kind_is_nested(v.kind) && i < value_item_count(v); i++)
        count += count_values(v.items[i]);
    return count;
}

oriel_status engine_evaluate(engine *e, const ast_expr *constant, const sql_type *type, value *out,
                             oriel_error *err) {
    plan p = {0};
    const expr *bound;
    value v;
    TRY(plan_constant(&e->catalog, constant, type, &p, &bound, err));
    TRY(evaluate_once(e, &p, bound, &v, err));
    *out = value_is_error(v) ? v : cast_value(&e->arena, v, bound->type, type);
    TRY(arena_check(&e->arena, err));
    if (value_is_error(*out)) return fail_sql(err, ast_start(constant), "%s", out->bytes);
    if (!would_round(&e->arena, v, bound->type, type) && count_values(v) == count_values(*out))
        return ORIEL_OK;
    return fail_sql(err, ast_start(constant), "this value does not fit %s exactly",
                    type_name(&e->arena, type));
}

static oriel_status check_target(const source_def *target, sql_pos at, oriel_error *err) {
    if (target->is_read_only) return fail_sql(err, at, "%s is read-only", target->name);
    TRY(error_locate(format_check_writable(target->format.value.format, err), err, at));
    if (target->format.schema.window == WINDOW_NONE) return ORIEL_OK;
    return fail_sql(err, at, "%s is windowed, so values cannot be inserted into it", target->name);
}

static oriel_status find_column(const schema *columns, ast_name name, size_t *out,
                                oriel_error *err) {
    int index = schema_find(columns, name.text);
    *out = index >= 0 ? (size_t)index : schema_pseudo(columns, PSEUDO_ROWTIME);
    if (index >= 0 || strcmp(name.text, "ROWTIME") == 0) return ORIEL_OK;
    suggestion nearest = {.wanted = name.text};
    for (size_t i = 0; i < columns->column_count; i++)
        suggestion_offer(&nearest, columns->columns[i].name);
    error_set(err, name.pos, "there is no column %s to insert into", name.text);
    suggestion_append(&nearest, err);
    return ORIEL_INVALID_SQL;
}

/* The column of each value. */
static oriel_status list_columns(engine *e, const statement *s, const schema *columns, size_t **out,
                                 oriel_error *err) {
    TRY(ALLOCATE(&e->arena, *out, MAX(schema_width(columns), s->target_count), err));
    size_t count = s->target_count ? s->target_count : schema_star(columns, false, *out);
    for (size_t i = 0; i < count; i++) {
        sql_pos at = s->target_count ? s->targets[i].pos : s->name.pos;
        if (s->target_count) TRY(find_column(columns, s->targets[i], &(*out)[i], err));
        const column_def *column = schema_column(columns, (*out)[i]);
        if (column->role >= COLUMN_HEADERS)
            return fail_sql(err, at, "%s is a header column, which cannot be written",
                            column->name);
        for (size_t earlier = 0; s->target_count && earlier < i; earlier++)
            if ((*out)[earlier] == (*out)[i])
                return fail_sql(err, at, "%s is named twice", column->name);
    }
    if (count == s->value_count) return ORIEL_OK;
    return fail_sql(err, s->name.pos, "there are %zu columns but %zu values", count,
                    s->value_count);
}

static bool is_listed(const statement *s, const char *name) {
    for (size_t i = 0; i < s->target_count; i++)
        if (strcmp(s->targets[i].text, name) == 0) return true;
    return s->target_count == 0;
}

static oriel_status check_row(const statement *s, const schema *columns, int64_t now_ms, batch *row,
                              oriel_error *err) {
    bool has_key = false;
    for (size_t i = 0; i < columns->column_count; i++) {
        if (columns->columns[i].role != COLUMN_KEY) continue;
        if (columns->is_table && !is_listed(s, columns->columns[i].name))
            return fail_sql(err, s->name.pos, "a row of a table needs its PRIMARY KEY column %s",
                            columns->columns[i].name);
        has_key |= !value_is_null(row->columns[i][0]);
    }
    if (columns->is_table && !has_key)
        return fail_sql(err, s->name.pos, "the PRIMARY KEY of a table's row cannot be NULL");
    row->flags[0] = has_key ? 0 : ROW_NO_KEY;
    value time = row->columns[schema_pseudo(columns, PSEUDO_ROWTIME)][0];
    row->times_ms[0] = value_is_null(time) ? now_ms : time.integer;
    return row->times_ms[0] < 0 ? fail_sql(err, s->name.pos, "ROWTIME cannot be negative")
                                : ORIEL_OK;
}

static oriel_status build_row(engine *e, const statement *s, const schema *columns, batch *row,
                              oriel_error *err) {
    size_t *indexes;
    TRY(list_columns(e, s, columns, &indexes, err));
    TRY(batch_init(row, &e->arena, 1, schema_width(columns), NULL, err));
    for (size_t i = 0; i < row->column_count; i++) row->columns[i][0] = VALUE_NULL;
    for (size_t i = 0; i < s->value_count; i++)
        TRY(engine_evaluate(e, s->values[i], schema_column(columns, indexes[i])->type,
                            row->columns[indexes[i]], err));
    return check_row(s, columns, engine_wall_clock_ms(e), row, err);
}

/* Tells a statement again in a later run, however it is laid out and whatever it evaluates to. */
static uint64_t hash_of_insert(arena *a, const statement *s) {
    uint64_t hash = 0;
    for (size_t i = 0; i < s->target_count; i++)
        hash = hash_bytes(slice_of(s->targets[i].text), hash);
    for (size_t i = 0; i < s->value_count; i++)
        hash = hash_bytes(slice_of(ast_text(a, s->values[i])), hash);
    return hash | 1;
}

oriel_status insert_values(engine *e, const statement *s, oriel_error *err) {
    const source_def *target;
    batch row;
    TRY(catalog_require_source(&e->catalog, s->name.text, s->name.pos, &target, err));
    TRY(check_target(target, s->name.pos, err));
    TRY(build_row(e, s, &target->format.schema, &row, err));

    record_encoder *encoder;
    record encoded;
    TRY(record_encoder_new(&target->format, &encoder, err));
    oriel_status status = record_encode(encoder, &row, 0, &e->arena, &encoded, err);
    record_encoder_free(encoder);
    TRY(status == ORIEL_BAD_DATA ? ORIEL_INVALID_SQL : status);
    TRY(engine_queue(e, target->topic, &encoded, err));
    e->inbox.records[e->inbox.count - 1].insert = hash_of_insert(&e->arena, s);
    return ORIEL_OK;
}
