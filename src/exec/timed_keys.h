/* timed_keys.h - An aggregator with one timer for each key: the stream time at which that key next
 * has something to close. Timers that are due together fire by rank and then by key, which is the
 * order in which final rows must leave. */
#pragma once

#include "exec/aggregator.h"
#include "state/timer_shelf.h"

typedef struct timed_keys timed_keys;

/* The key's timer is due at `due_ms`. Must set it later or remove the key. */
typedef oriel_status fire_fn(timed_keys *k, void *state, int64_t due_ms, oriel_error *err);

struct timed_keys {
    aggregator base;
    timer_shelf states;
    fire_fn *fire;
};

oriel_status timed_keys_open(op *self, fire_fn *fire, const shelf_class *class, size_t state_size,
                             oriel_error *err);

static inline const accumulator_layout *timed_keys_layout(const shelf *s) {
    return &CONTAINER_OF(s, const timed_keys, states)->base.layout;
}

static inline oriel_status timed_keys_set(timed_keys *k, void *state, deadline due,
                                          oriel_error *err) {
    k->base.next_close_ms = MIN(k->base.next_close_ms, due.due_ms);
    return timer_shelf_set(&k->states, state, due, err);
}
