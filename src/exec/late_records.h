/* late_records.h - Gathers the records that an aggregate turns away, for its LATE_TOPIC. */
#pragma once

#include "exec/op.h"

/* A zeroed one takes nothing. */
typedef struct late_records {
    const late_plan *plan;
    row_sink sink;
    batch rows;
    size_t capacity;
} late_records;

oriel_status late_records_open(late_records *l, op *owner, oriel_error *err);

/* The record is not copied, so flush before `in` goes. */
oriel_status late_records_add(late_records *l, const batch *in, size_t row, int64_t stream_time_ms,
                              int64_t closed_ms, oriel_error *err);
oriel_status late_records_flush(late_records *l, oriel_error *err);
