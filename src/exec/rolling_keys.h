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

typedef struct rolling_keys rolling_keys;

typedef struct rolling_kind {
    /* Closes the key's window that is due, and makes its next appointments. */
    oriel_status (*close_window)(rolling_keys *k, rolling_key *state, int64_t due_ms,
                                 oriel_error *err);
    /* Appointments are not stored. These give a key's first, and make them all again. */
    int64_t (*first_due_ms)(const rolling_keys *k, const rolling_key *state);
    oriel_status (*book_again)(rolling_keys *k, rolling_key *state, int64_t first_due_ms,
                               oriel_error *err);
} rolling_kind;

struct rolling_keys {
    aggregator base;
    const rolling_kind *kind;
    shelf states; /* Of rolling_key. */
    agenda agendas[AGENDA_COUNT];
    due_list due;
    accumulator *total; /* Room to merge a window in; empty between uses. */
};

oriel_status rolling_keys_open(op *self, const rolling_kind *kind, oriel_error *err);

/* Finds or adds a key that is about to change. */
static inline oriel_status rolling_key_of(rolling_keys *k, hashed_key key, rolling_key **out,
                                          oriel_error *err) {
    shelf_claim claim;
    TRY(shelf_change(&k->states, NULL, key, &claim, err));
    *out = claim.payload;
    if (claim.is_new) (*out)->key_prefix = key_prefix(key.bytes);
    return ORIEL_OK;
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
    const key_table *states = &((const rolling_keys *)a)->states.table;
    const rolling_key *state = key_table_guess(states, later->hash);
    key_table_prefetch_entry(state, 3);
    state = key_table_guess(states, soon->hash);
    if (state) prefetch_span(timeline_last(&state->range.pending), 2);
}
