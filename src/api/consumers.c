/* consumers.c - Turns columns back into rows and records. */
#include "api/consumers.h"

enum { ROW_SCRATCH_WORDS = 128 };

oriel_status consumer_check(oriel_status status, oriel_error *err) {
    if (status == ORIEL_OK) return ORIEL_OK;
    bool asks_for_retry = status == ORIEL_BUSY || status == ORIEL_QUEUE_FULL;
    return fail(err, asks_for_retry ? ORIEL_FAILED : status,
                "a consumer failed, with the oriel_status %d", (int)status);
}

static window_bounds bounds_of(const schema *s, const batch *rows, size_t row) {
    if (s->window == WINDOW_NONE) return (window_bounds){0};
    return (window_bounds){rows->columns[schema_pseudo(s, PSEUDO_WINDOWSTART)][row].integer,
                           rows->columns[schema_pseudo(s, PSEUDO_WINDOWEND)][row].integer};
}

oriel_status row_consumer_new(const schema *s, arena *a, row_consumer **out, oriel_error *err) {
    TRY(ALLOCATE(a, *out, 1, err));
    row_consumer *c = *out;
    c->schema = s;
    TRY(ALLOCATE(a, c->names, s->column_count, err));
    for (size_t i = 0; i < s->column_count; i++) c->names[i] = s->columns[i].name;
    return ALLOCATE(a, c->values, s->column_count, err);
}

static oriel_status give_row(const row_consumer *c, const batch *rows, size_t row, arena *scratch,
                             oriel_error *err) {
    const schema *s = c->schema;
    for (size_t i = 0; i < s->column_count; i++)
        c->values[i] = value_export(rows->columns[i][row], s->columns[i].type, scratch);
    TRY(arena_check(scratch, err));
    window_bounds bounds = bounds_of(s, rows, row);
    oriel_row given = {.column_count = s->column_count,
                       .names = c->names,
                       .values = c->values,
                       .time_ms = rows->times_ms[row],
                       .window_start_ms = bounds.start_ms,
                       .window_end_ms = bounds.end_ms,
                       .is_deleted = s->is_table && (rows->flags[row] & ROW_DELETED)};
    return consumer_check(c->consume(c->context, &given), err);
}

oriel_status row_consumer_write(void *consumer, const batch *rows, oriel_error *err) {
    FOR_EACH_ROW (rows, row) {
        uint64_t words[ROW_SCRATCH_WORDS];
        arena scratch = arena_over(words, LENGTH(words));
        oriel_status status = give_row(consumer, rows, row, &scratch, err);
        arena_release(&scratch);
        TRY(status);
    }
    return ORIEL_OK;
}

oriel_status record_consumer_write(void *consumer, const batch *rows, oriel_error *err) {
    const record_consumer *c = consumer;
    FOR_EACH_ROW (rows, row) {
        plain_row plain = {.key = value_slice_or_none(rows->columns[PLAIN_KEY][row]),
                           .value = value_slice_or_none(rows->columns[PLAIN_VALUE][row]),
                           .time_ms = rows->times_ms[row],
                           .bounds = bounds_of(c->schema, rows, row)};
        oriel_record given = record_export(&plain);
        TRY(consumer_check(c->consume(c->context, &given), err));
    }
    return ORIEL_OK;
}
