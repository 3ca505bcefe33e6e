/* test_rows.c - ASSERT VALUES: each takes the next row of a stream or table and checks it.
 *
 * Rows queue by the name of their stream or table, so they survive CREATE OR REPLACE. */
#include "cli/test_rows.h"

#include "base/text.h"
#include "format/json_writer.h"

typedef struct kept_row {
    const schema *schema;
    value *values; /* As wide as a batch; NULL where the row has no such column. */
    bool is_deleted;
    struct kept_row *next;
} kept_row;

struct row_queue {
    const char *name;
    kept_row *first, *last; /* Of those not yet taken. */
    size_t kept_count, taken_count;
    sql_pos last_assert;
    row_queue *next;
};

struct source_watch {
    row_log *log;
    const source_def *source;
    row_queue *queue;
    source_watch *next;
};

/* What one ASSERT says of a row. */
typedef struct expectation {
    const char **names;
    value *values;
    const sql_type **types;
    size_t count;
    bool is_deleted;
} expectation;

/* Whether a kept row has the column at that index of a batch. */
static bool is_kept(const schema *s, size_t index) {
    if (index < s->column_count || index == schema_pseudo(s, PSEUDO_ROWTIME)) return true;
    return s->window != WINDOW_NONE && index <= schema_pseudo(s, PSEUDO_WINDOWEND);
}

/* The index of the kept column of that name, or -1. */
static int find_column(const schema *s, const char *name) {
    for (size_t i = 0; i < schema_width(s); i++)
        if (is_kept(s, i) && strcmp(schema_column(s, i)->name, name) == 0) return (int)i;
    return -1;
}

static oriel_status keep_row(const source_watch *watch, const batch *rows, size_t row,
                             oriel_error *err) {
    arena *a = &watch->log->arena;
    const schema *s = &watch->source->format.schema;
    kept_row *kept;
    TRY(ALLOCATE(a, kept, 1, err));
    TRY(ALLOCATE(a, kept->values, schema_width(s), err));
    kept->schema = s;
    kept->is_deleted = rows->flags[row] & ROW_DELETED;
    size_t time_index = schema_pseudo(s, PSEUDO_ROWTIME);
    for (size_t i = 0; i < time_index; i++)
        if (is_kept(s, i)) kept->values[i] = value_copy(a, rows->columns[i][row]);
    kept->values[time_index] = value_bigint(rows->times_ms[row]);

    row_queue *queue = watch->queue;
    *(queue->first ? &queue->last->next : &queue->first) = kept;
    queue->last = kept;
    queue->kept_count++;
    return arena_check(a, err);
}

static oriel_status keep_rows(void *context, const batch *rows, oriel_error *err) {
    const source_watch *watch = context;
    const catalog *names = engine_catalog(watch->log->engine);
    bool is_current = catalog_find_source(names, watch->source->name) == watch->source;
    if (!is_current) return ORIEL_OK; /* What replaced it has a watch of its own. */
    FOR_EACH_ROW (rows, row) TRY(keep_row(watch, rows, row, err));
    return ORIEL_OK;
}

static oriel_status queue_of(row_log *log, const char *name, row_queue **out, oriel_error *err) {
    row_queue **link = &log->queues;
    while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
    if (!*link) {
        TRY(ALLOCATE(&log->arena, *link, 1, err));
        (*link)->name = name;
    }
    *out = *link;
    return ORIEL_OK;
}

static oriel_status watch_source(row_log *log, const source_def *source, oriel_error *err) {
    for (const source_watch *watch = log->watches; watch; watch = watch->next)
        if (watch->source == source) return ORIEL_OK;
    source_watch *watch;
    TRY(ALLOCATE(&log->arena, watch, 1, err));
    *watch = (source_watch){.log = log, .source = source, .next = log->watches};
    TRY(queue_of(log, source->name, &watch->queue, err));
    log->watches = watch;
    return engine_watch_source(log->engine, source, (row_sink){keep_rows, watch}, err);
}

oriel_status row_log_watch(row_log *log, oriel_error *err) {
    const catalog *names = engine_catalog(log->engine);
    for (size_t i = 0; i < names->source_count; i++) TRY(watch_source(log, names->sources[i], err));
    return ORIEL_OK;
}

static oriel_status fail_unknown_column(const source_def *source, ast_name name, oriel_error *err) {
    const schema *s = &source->format.schema;
    suggestion meant = {.wanted = name.text};
    for (size_t i = 0; i < schema_width(s); i++)
        if (is_kept(s, i)) suggestion_offer(&meant, schema_column(s, i)->name);
    error_set(err, name.pos, "%s has no column %s to assert on", source->name, name.text);
    suggestion_append(&meant, err);
    return ORIEL_INVALID_SQL;
}

/* Fills `indexes` with the columns that the statement lists. With no list, they are those of
 * INSERT VALUES, or for a tombstone the keys. */
static oriel_status resolve_columns(const statement *s, const source_def *source, size_t *indexes,
                                    size_t *count, oriel_error *err) {
    const schema *columns = &source->format.schema;
    if (s->target_count == 0) {
        *count = schema_star(columns, false, indexes);
        if (s->kind == STATEMENT_ASSERT_TOMBSTONE) *count = schema_count_role(columns, COLUMN_KEY);
        return ORIEL_OK;
    }
    for (size_t i = 0; i < s->target_count; i++) {
        int index = find_column(columns, s->targets[i].text);
        if (index < 0) return fail_unknown_column(source, s->targets[i], err);
        indexes[i] = (size_t)index;
    }
    *count = s->target_count;
    return ORIEL_OK;
}

static oriel_status read_expectation(row_log *log, const statement *s, const source_def *source,
                                     expectation *e, oriel_error *err) {
    const schema *columns = &source->format.schema;
    *e = (expectation){.is_deleted = s->kind == STATEMENT_ASSERT_TOMBSTONE};
    size_t *indexes;
    TRY(ALLOCATE(&log->arena, indexes, MAX(schema_width(columns), s->target_count), err));
    TRY(resolve_columns(s, source, indexes, &e->count, err));
    if (e->count != s->value_count)
        return fail_sql(err, s->pos, "ASSERT needs a value for each of its %zu columns, not %zu",
                        e->count, s->value_count);

    TRY(ALLOCATE(&log->arena, e->names, e->count, err));
    TRY(ALLOCATE(&log->arena, e->values, e->count, err));
    TRY(ALLOCATE(&log->arena, e->types, e->count, err));
    for (size_t i = 0; i < e->count; i++) {
        const column_def *column = schema_column(columns, indexes[i]);
        e->names[i] = column->name;
        e->types[i] = column->type;
        TRY(engine_evaluate(log->engine, s->values[i], column->type, &e->values[i], err));
    }
    return ORIEL_OK;
}

/* A column that was added after the row was kept is NULL in it. */
static value value_in(const kept_row *row, const char *name, const sql_type **type) {
    int index = find_column(row->schema, name);
    *type = index < 0 ? type_of(TYPE_NULL) : schema_column(row->schema, (size_t)index)->type;
    return index < 0 ? VALUE_NULL : row->values[index];
}

static void append_column(buffer *out, const char *name, value v, const sql_type *type) {
    buffer_printf(out, "%s%s=", out->size > 0 ? " " : "", name);
    json_append_value(out, v, type, TIMES_AS_ISO);
}

static void append_mark(buffer *out, bool is_deleted) {
    if (is_deleted) buffer_append_text(out, " (tombstone)");
}

/* Shows the expected columns of both; `row` may be NULL. */
static void describe(const expectation *e, const kept_row *row, difference *d) {
    for (size_t i = 0; i < e->count; i++) {
        append_column(&d->expected, e->names[i], e->values[i], e->types[i]);
        if (!row) continue;
        const sql_type *type;
        value actual = value_in(row, e->names[i], &type);
        append_column(&d->actual, e->names[i], actual, type);
    }
    append_mark(&d->expected, e->is_deleted);
    if (row)
        append_mark(&d->actual, row->is_deleted);
    else
        buffer_append_text(&d->actual, "no row");
}

/* In a stream, a record with no value also counts as a row of NULLs. */
static oriel_status check_row(const statement *s, const expectation *e, const kept_row *row,
                              size_t number, oriel_error *err) {
    const char *name = s->name.text;
    if (!row) return fail(err, ORIEL_FAILED, "%s has no row %zu", name, number);
    if (e->is_deleted && !row->is_deleted)
        return fail(err, ORIEL_FAILED, "row %zu of %s is not a tombstone", number, name);
    if (!e->is_deleted && row->is_deleted && row->schema->is_table)
        return fail(err, ORIEL_FAILED, "row %zu of %s is a tombstone", number, name);
    for (size_t i = 0; i < e->count; i++) {
        const sql_type *type;
        if (value_equal(e->values[i], value_in(row, e->names[i], &type))) continue;
        error_set(err, ast_start(s->values[i]), "row %zu of %s differs in %s", number, name,
                  e->names[i]);
        return ORIEL_FAILED;
    }
    return ORIEL_OK;
}

oriel_status row_log_assert(row_log *log, const statement *s, difference *d, oriel_error *err) {
    const source_def *source;
    expectation e;
    row_queue *queue;
    TRY(catalog_require_source(engine_catalog(log->engine), s->name.text, s->name.pos, &source,
                               err));
    TRY(read_expectation(log, s, source, &e, err));
    TRY(queue_of(log, source->name, &queue, err));

    const kept_row *row = queue->first;
    if (row) queue->first = row->next;
    queue->last_assert = s->pos;
    oriel_status status = check_row(s, &e, row, ++queue->taken_count, err);
    if (status != ORIEL_OK) describe(&e, row, d);
    return status;
}

static void describe_left_over(const kept_row *row, difference *d) {
    buffer_append_text(&d->expected, "no more rows");
    for (size_t i = 0; i < schema_width(row->schema); i++) {
        const column_def *column = schema_column(row->schema, i);
        if (is_kept(row->schema, i))
            append_column(&d->actual, column->name, row->values[i], column->type);
    }
    append_mark(&d->actual, row->is_deleted);
}

oriel_status row_log_check_taken(const row_log *log, difference *d, oriel_error *err) {
    for (const row_queue *queue = log->queues; queue; queue = queue->next) {
        if (queue->taken_count == 0 || !queue->first) continue;
        size_t count = queue->kept_count - queue->taken_count;
        describe_left_over(queue->first, d);
        error_set(err, queue->last_assert, "%s has %zu %s left over after its last ASSERT",
                  queue->name, count, count == 1 ? "row" : "rows");
        return ORIEL_FAILED;
    }
    return ORIEL_OK;
}

void row_log_release(row_log *log) {
    arena_release(&log->arena);
}
