/* rolling_keys.h - An aggregator that reads each key's final windows off one rolling range.
 *
 * An agenda says when a key has a window to close. Every appointment stands for an entry in the
 * key's range, or pending, that stays there at least until it is due. So a key that is empty has no
 * appointments left, and can go. */
#pragma once

#include "exec/aggregator.h"
#include "state/agenda.h"
#include "state/rolling.h"

typedef struct rolling_key {
    uint64_t key_prefix;
    int64_t due_ms; /* Of its earliest appointment, for a kind that needs to know; else 0. */
    rolling range;
} rolling_key;

/* An agenda is fast when it is added to in order, so each orderly series of times has its own. */
enum { AGENDA_COUNT = 2 };

typedef struct rolling_keys {
    aggregator base;
    key_table states; /* Of rolling_key. */
    agenda agendas[AGENDA_COUNT];
    due_list due;
    accumulator *total; /* Room to merge a window in; empty between uses. */
} rolling_keys;

/* Closes the key's window that is due, and makes its next appointments. */
typedef oriel_status close_key_fn(rolling_keys *k, rolling_key *state, int64_t due_ms,
                                  oriel_error *err);

/* These two are an op_class's own. */
oriel_status rolling_keys_open(op *self, oriel_error *err);
void rolling_keys_release(op *self);

/* Calls `close_key` for every appointment that stream time has reached, by time and then by key. */
oriel_status rolling_keys_close(rolling_keys *k, close_key_fn *close_key, oriel_error *err);

rolling_key *rolling_keys_add(rolling_keys *k, hashed_key key);

/* NULL when out of memory. */
static inline rolling_key *rolling_key_of(rolling_keys *k, hashed_key key) {
    rolling_key *state = key_table_find(&k->states, key);
    return LIKELY(state) ? state : rolling_keys_add(k, key);
}

static inline oriel_status rolling_key_book(rolling_keys *k, size_t agenda_index,
                                            rolling_key *state, int64_t due_ms, oriel_error *err) {
    k->base.next_close_ms = MIN(k->base.next_close_ms, due_ms);
    return agenda_add(&k->agendas[agenda_index], due_ms, state->key_prefix, state, err);
}

/* Gives the range as it stands, as the row of that window. */
oriel_status rolling_key_emit(rolling_keys *k, rolling_key *state, window_bounds bounds,
                              oriel_error *err);

/* A prefetch_fn. */
static inline void rolling_keys_prefetch(const aggregator *a, const hashed_key *soon,
                                         const hashed_key *later) {
    const key_table *states = &((const rolling_keys *)a)->states;
    const rolling_key *state = key_table_guess(states, later->hash);
    if (state) prefetch_span((const key_entry *)state - 1, 3);
    state = key_table_guess(states, soon->hash);
    if (state) prefetch_span(timeline_last(&state->range.pending), 2);
}
