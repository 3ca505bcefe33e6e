/* late_records.c - Makes rows of the late stream from those of an aggregate's input. */
#include "exec/late_records.h"

oriel_status late_records_open(late_records *l, op *owner, oriel_error *err) {
    const task_options *options = &owner->context->options;
    *l = (late_records){.plan = owner->node->aggregate.late,
                        .sink = options->late_sink,
                        .capacity = options->batch_rows};
    if (!l->plan) return ORIEL_OK;
    TRY(batch_init(&l->rows, owner->lasting, l->capacity, schema_width(&l->plan->schema), NULL,
                   err));
    for (size_t i = 0; i < l->capacity; i++) l->rows.rows[i] = (uint32_t)i;
    return ALLOCATE(owner->lasting, l->rows.headers, l->capacity, err);
}

static bool has_key(const schema *s, const batch *rows, size_t row) {
    for (size_t i = 0; i < s->column_count; i++)
        if (s->columns[i].role == COLUMN_KEY && !value_is_null(rows->columns[i][row])) return true;
    return false;
}

oriel_status late_records_add(late_records *l, const batch *in, size_t row, int64_t stream_time_ms,
                              int64_t closed_ms, oriel_error *err) {
    if (!l->plan) return ORIEL_OK;
    const schema *s = &l->plan->schema;
    batch *out = &l->rows;
    size_t place = out->row_count++;
    for (size_t i = 0; i < out->column_count; i++) {
        size_t origin = l->plan->origins[i];
        out->columns[i][place] = origin == NO_COLUMN ? VALUE_NULL : in->columns[origin][row];
    }
    value **added = out->columns + s->column_count - LATE_ADDED_COUNT;
    added[LATE_STREAM_TIME][place] = value_bigint(stream_time_ms);
    added[LATE_BY][place] = value_bigint(stream_time_ms - in->times_ms[row]);
    added[LATE_CLOSED_AT][place] = value_bigint(closed_ms);
    out->times_ms[place] = in->times_ms[row];
    out->flags[place] = has_key(s, out, place) ? 0 : ROW_NO_KEY;
    out->causes[place] = in->causes[row];
    out->headers[place] = in->headers ? in->headers[row] : VALUE_NULL;
    return out->row_count == l->capacity ? late_records_flush(l, err) : ORIEL_OK;
}

oriel_status late_records_flush(late_records *l, oriel_error *err) {
    if (l->rows.row_count == 0) return ORIEL_OK;
    batch full = l->rows;
    full.size = full.row_count;
    l->rows.row_count = 0;
    return l->sink.write(l->sink.context, &full, err);
}
