/* aggregator.h - What every kind of aggregation shares: the inputs, stream time and the output.
 *
 * Keys and arguments are computed for a whole batch. Its rows are then taken one by one, because
 * stream time moves record by record. Stream time is the largest timestamp so far, counting the
 * record in hand, so whatever that record closes is closed before the record is added. */
#pragma once

#include "exec/late_records.h"
#include "exec/outbox.h"
#include "state/accumulator.h"
#include "state/shelf.h"

typedef struct aggregator aggregator;

/* Closes what stream time has passed, and sets `next_close_ms`. */
typedef oriel_status close_fn(aggregator *a, oriel_error *err);

struct aggregator {
    op base;
    close_fn *close;          /* NULL if there is no window. */
    const observer *observer; /* Or NULL. */
    window_plan window;
    accumulator_layout layout;
    outbox out;
    value *key_values; /* Room for one decoded key. */
    uint64_t sequence;
    stream_clock clock;
    /* Until a record gets here, nothing closes, time does not jump, and no observer listens. It may
     * be too early. */
    int64_t next_close_ms;
    const batch *input; /* During a push. */
    unsigned unusable;  /* The flags of the rows that enter no window. */
    late_records late;
    jump_watch jumps;
};

typedef struct keyed_row {
    hashed_key key;
    accumulator_row row;
} keyed_row;

/* Adds a record to its open windows, or counts it as late. */
typedef oriel_status accept_fn(aggregator *a, const keyed_row *event, oriel_error *err);

/* Starts to load the state of two keys that come a little and further ahead in the batch. */
typedef void prefetch_fn(const aggregator *a, const hashed_key *soon, const hashed_key *later);

/* Adds some of the rows from *next on that close no window and give no row, and moves *next past
 * them. It ends with aggregator_pass_run. */
typedef oriel_status accept_run_fn(aggregator *a, const hashed_key *keys, size_t *next,
                                   oriel_error *err);

/* How a kind of window takes records. Pass a constant, so that the functions can be inlined. */
typedef struct intake {
    accept_fn *accept;
    prefetch_fn *prefetch;     /* Or NULL. */
    accept_run_fn *accept_run; /* Or NULL. */
} intake;

enum { ROWS_TO_SOON = 8, ROWS_TO_LATER = 16 };

oriel_status aggregator_open(op *self, close_fn *close, oriel_error *err);

/* These are an op_class's own, and the macro lists them. */
oriel_status aggregator_end_step(op *self, oriel_error *err);
oriel_status aggregator_finish(op *self, uint64_t cause, oriel_error *err);
void aggregator_save(const op *self, buffer *out);
void aggregator_load(op *self, wire_reader *in);
void aggregator_release(op *self);

#define AGGREGATOR_METHODS                                                                 \
    .end_step = aggregator_end_step, .finish = aggregator_finish, .save = aggregator_save, \
    .load = aggregator_load, .release = aggregator_release

/* Selects the rows that are usable, and computes their keys and arguments. */
oriel_status aggregator_prepare(aggregator *a, const batch *in, batch *usable, hashed_key **keys,
                                oriel_error *err);

/* Moves stream time for an unusable row, if it is a time mark or the task keeps time. */
oriel_status aggregator_pass_time(aggregator *a, size_t row, oriel_error *err);

/* Moves stream time for a record that reaches `next_close_ms`, and does what that calls for. */
oriel_status aggregator_reach(aggregator *a, const keyed_row *event, oriel_error *err);

/* Does for a run of rows what aggregator_push does for each. */
static inline void aggregator_pass_run(aggregator *a, accumulator_run run, int64_t latest_ms) {
    outbox_follow(&a->out, a->input, run.places[run.count - 1]);
    a->sequence += run.count;
    stream_clock_see(&a->clock, latest_ms, a->base.context->time_limit_ms);
}

/* The whole of a windowed operator's push. Inlined, so that each kind gets a loop of its own. */
static ALWAYS_INLINE oriel_status aggregator_push(op *self, const batch *in, intake kind,
                                                  oriel_error *err) {
    aggregator *a = (aggregator *)self;
    batch usable;
    hashed_key *keys;
    TRY(aggregator_prepare(a, in, &usable, &keys, err));
    const int64_t limit_ms = self->context->time_limit_ms;
    const bool is_all_usable = usable.row_count == in->row_count;
    const batch rows = *in;
    for (size_t i = 0; i < rows.row_count; i++) {
        if (kind.accept_run && is_all_usable) {
            TRY(kind.accept_run(a, keys, &i, err));
            if (i == rows.row_count) break;
        }
        size_t row = rows.rows[i];
        outbox_follow(&a->out, &rows, row);
        if (UNLIKELY(!is_all_usable) && (rows.flags[row] & a->unusable)) {
            TRY(aggregator_pass_time(a, row, err));
            continue;
        }
        if (kind.prefetch && i + ROWS_TO_LATER < usable.row_count)
            kind.prefetch(a, &keys[usable.rows[i + ROWS_TO_SOON]],
                          &keys[usable.rows[i + ROWS_TO_LATER]]);
        keyed_row event = {keys[row], {row, rows.times_ms[row], ++a->sequence}};
        if (UNLIKELY(MAX(a->clock.latest_ms, event.row.time_ms) >= a->next_close_ms))
            TRY(aggregator_reach(a, &event, err));
        else
            stream_clock_see(&a->clock, event.row.time_ms, limit_ms);
        TRY(outbox_relieve(&a->out, err));
        TRY(kind.accept(a, &event, err));
    }
    TRY(late_records_flush(&a->late, err));
    return outbox_flush(&a->out, err);
}

oriel_status aggregator_close_sleepers(aggregator *a, shelf *s, close_fn *close_awake,
                                       oriel_error *err);

/* A close_fn for a kind that closes many keys at a time. `close_awake` is one that stops short
 * where a key that is asleep comes first. */
static inline oriel_status aggregator_close_in_waves(aggregator *a, shelf *s, close_fn *close_awake,
                                                     oriel_error *err) {
    if (UNLIKELY(s->sleepers.has_first)) return aggregator_close_sleepers(a, s, close_awake, err);
    return close_awake(a, err);
}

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

/* For a record that enters no window. */
oriel_status aggregator_turn_away(aggregator *a, const keyed_row *event, oriel_error *err);
