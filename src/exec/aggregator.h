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
    int64_t next_close_ms; /* Nothing closes before stream time gets here. It may be too early. */
    const batch *input;    /* During a push. */
    unsigned unusable;     /* The flags of the rows that enter no window. */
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

enum { ROWS_TO_SOON = 4, ROWS_TO_LATER = 8 };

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

/* Calls `close`, and then gives a time mark if the task wants those. */
oriel_status aggregator_close(aggregator *a, oriel_error *err);

/* Moves stream time for an unusable row, if it is a time mark or the task keeps time. */
oriel_status aggregator_pass_time(aggregator *a, size_t row, oriel_error *err);

/* Tells the task's observer of a record. */
oriel_status aggregator_observe(aggregator *a, observation_kind kind, const keyed_row *event,
                                oriel_error *err);

static inline void aggregator_see_time(aggregator *a, int64_t time_ms) {
    if (UNLIKELY(time_ms - a->clock.latest_ms > a->window.size_ms + a->window.grace_ms))
        op_note_jump(&a->base, a->out.cause, time_ms);
    stream_clock_see(&a->clock, time_ms, a->base.context->time_limit_ms);
}

static ALWAYS_INLINE oriel_status aggregator_take(aggregator *a, const keyed_row *event,
                                                  accept_fn *accept, oriel_error *err) {
    aggregator_see_time(a, event->row.time_ms);
    if (UNLIKELY(a->observer)) TRY(aggregator_observe(a, OBSERVED_RECORD, event, err));
    if (a->clock.now_ms >= a->next_close_ms) TRY(aggregator_close(a, err));
    TRY(outbox_relieve(&a->out, err));
    return accept(a, event, err);
}

/* The whole of a windowed operator's push. Inlined, so that each kind gets a loop of its own. */
static ALWAYS_INLINE oriel_status aggregator_push(op *self, const batch *in, accept_fn *accept,
                                                  prefetch_fn *prefetch, oriel_error *err) {
    aggregator *a = (aggregator *)self;
    batch usable;
    hashed_key *keys;
    TRY(aggregator_prepare(a, in, &usable, &keys, err));
    size_t taken_count = 0;
    FOR_EACH_ROW (in, row) {
        outbox_follow(&a->out, in, row);
        if (UNLIKELY(in->flags[row] & a->unusable)) {
            TRY(aggregator_pass_time(a, row, err));
            continue;
        }
        if (prefetch && ++taken_count + ROWS_TO_LATER < usable.row_count)
            prefetch(a, &keys[usable.rows[taken_count + ROWS_TO_SOON]],
                     &keys[usable.rows[taken_count + ROWS_TO_LATER]]);
        keyed_row event = {keys[row], {row, in->times_ms[row], ++a->sequence}};
        TRY(aggregator_take(a, &event, accept, err));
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
