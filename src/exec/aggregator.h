/* aggregator.h - What every kind of aggregation shares: the inputs, stream time and the output.
 *
 * Keys and arguments are computed for a whole batch. Its rows are then taken one by one, because
 * stream time moves record by record. Stream time is the largest timestamp so far, counting the
 * record in hand, so whatever that record closes is closed before the record is added. */
#pragma once

#include "exec/outbox.h"
#include "state/accumulator.h"
#include "state/key_table.h"

typedef struct aggregator {
    op base;
    window_plan window;
    accumulator_layout layout;
    outbox out;
    value *key_values; /* Room for one decoded key. */
    uint64_t sequence;
    int64_t stream_ms;
    int64_t next_close_ms; /* Nothing closes before stream time gets here. It may be too early. */
} aggregator;

typedef struct keyed_row {
    hashed_key key;
    accumulator_row row;
} keyed_row;

/* A span of time that is reported with a result. */
typedef struct window_bounds {
    int64_t start_ms, end_ms;
} window_bounds;

/* Adds a record to its open windows, or counts it as late. */
typedef oriel_status accept_fn(aggregator *a, const keyed_row *event, oriel_error *err);
/* Closes what stream time has passed, and sets `next_close_ms`. */
typedef oriel_status close_fn(aggregator *a, oriel_error *err);

/* Starts to load the state of two keys that come a little and further ahead in the batch. */
typedef void prefetch_fn(const aggregator *a, const hashed_key *soon, const hashed_key *later);

enum { ROWS_TO_SOON = 4, ROWS_TO_LATER = 8 };

oriel_status aggregator_open(op *self, oriel_error *err);
void aggregator_release(aggregator *a);

/* Selects the rows that have a key and a value, and computes their keys and arguments. */
oriel_status aggregator_prepare(aggregator *a, const batch *in, batch *usable, hashed_key **keys,
                                oriel_error *err);

/* The whole of a windowed operator's push. Inlined, so that each kind gets a loop of its own. */
static ALWAYS_INLINE oriel_status aggregator_push(op *self, const batch *in, accept_fn *accept,
                                                  close_fn *close, prefetch_fn *prefetch,
                                                  oriel_error *err) {
    aggregator *a = (aggregator *)self;
    batch usable;
    hashed_key *keys;
    TRY(aggregator_prepare(a, in, &usable, &keys, err));
    for (size_t i = 0; i < usable.row_count; i++) {
        if (prefetch && i + ROWS_TO_LATER < usable.row_count)
            prefetch(a, &keys[usable.rows[i + ROWS_TO_SOON]],
                     &keys[usable.rows[i + ROWS_TO_LATER]]);
        size_t row = usable.rows[i];
        keyed_row event = {keys[row], {row, usable.times_ms[row], ++a->sequence}};
        outbox_follow(&a->out, &usable, row);
        a->stream_ms = MAX(a->stream_ms, event.row.time_ms);
        if (a->stream_ms >= a->next_close_ms) TRY(close(a, err));
        TRY(accept(a, &event, err));
    }
    return outbox_flush(&a->out, err);
}

oriel_status aggregator_finish(op *self, uint64_t cause, close_fn *close, oriel_error *err);

/* Gives a window's row. With ROW_DELETED, `acc` only supplies the timestamp. */
oriel_status aggregator_emit(aggregator *a, slice key, window_bounds bounds, const accumulator *acc,
                             unsigned flags, oriel_error *err);

/* Gives the row that is about to change, if HAVING needs to see it. */
static inline oriel_status aggregator_emit_old(aggregator *a, slice key, window_bounds bounds,
                                               const accumulator *acc, oriel_error *err) {
    if (!a->base.node->aggregate.gives_old) return ORIEL_OK;
    return aggregator_emit(a, key, bounds, acc, ROW_OLD, err);
}

/* EMIT CHANGES for one window: adds the record and gives the new row. */
oriel_status aggregator_update(aggregator *a, const keyed_row *event, window_bounds bounds,
                               accumulator *acc, bool is_new, oriel_error *err);

static inline oriel_status aggregator_count_late(aggregator *a) {
    a->base.context->options.counts->late_records++;
    return ORIEL_OK;
}

/* Frees a table whose payloads are accumulators. */
void aggregator_release_groups(const aggregator *a, key_table *groups);

/* The start of the oldest tumbling or hopping window that holds a time. None starts before 0. */
static inline int64_t window_first_start_ms(const window_plan *window, int64_t time_ms) {
    if (time_ms < window->size_ms) return 0;
    return ((time_ms - window->size_ms) / window->advance_ms + 1) * window->advance_ms;
}
