/* rolling_keys.h - The state of a key whose final windows are read off one rolling range. */
#pragma once

#include "exec/timed_keys.h"
#include "state/rolling.h"

typedef struct rolling_key {
    timer timer;
    rolling range;
} rolling_key;

/* NULL when out of memory. */
static inline rolling_key *rolling_key_of(timed_keys *k, hashed_key key) {
    return key_table_find_or_add(&k->states, key, SIZE_WITH_STATES(rolling_key, &k->base.layout));
}

static inline oriel_status rolling_key_add(timed_keys *k, rolling_key *state, int64_t time_ms,
                                           const keyed_row *event, oriel_error *err) {
    accumulator *acc = rolling_place(&state->range, &k->base.layout, time_ms);
    return acc ? accumulator_add(&k->base.layout, acc, &event->row, err) : fail_nomem(err);
}

/* Gives the range as it stands, as the row of that window. */
static inline oriel_status rolling_key_emit(timed_keys *k, rolling_key *state, window_bounds bounds,
                                            oriel_error *err) {
    TRY(rolling_merge_into(&state->range, &k->base.layout, k->total, err));
    return timed_keys_emit_total(k, &state->timer, bounds, err);
}

static inline void rolling_key_release(const timed_keys *k, timer *state) {
    rolling_release(&((rolling_key *)state)->range, &k->base.layout);
}
