/* timed_keys.h - An aggregator whose state is per key, with one timer for each key: the stream time
 * at which that key next has something to close. Timers that are due together fire by rank and then
 * by key, which is the order in which final rows must leave. */
#pragma once

#include "exec/aggregator.h"
#include "state/timer_queue.h"

typedef struct timed_keys timed_keys;

/* A key's state begins with its timer, which these functions are given. */
typedef struct timed_keys_class {
    /* The key's timer is due at `due_ms`. Must set it later or call timed_keys_remove. */
    oriel_status (*fire)(timed_keys *k, timer *state, int64_t due_ms, oriel_error *err);
    void (*release_state)(const timed_keys *k, timer *state);
} timed_keys_class;

struct timed_keys {
    aggregator base;
    const timed_keys_class *class;
    key_table states;
    timer_queue timers;
};

oriel_status timed_keys_open(op *self, const timed_keys_class *class, oriel_error *err);
/* These two are an op_class's own. */
oriel_status timed_keys_finish(op *self, uint64_t cause, oriel_error *err);
void timed_keys_release(op *self);

oriel_status timed_keys_close(aggregator *a, oriel_error *err);

oriel_status timed_keys_set_ranked(timed_keys *k, timer *state, int64_t due_ms, uint64_t rank,
                                   oriel_error *err);

static inline oriel_status timed_keys_set(timed_keys *k, timer *state, int64_t due_ms,
                                          oriel_error *err) {
    uint64_t rank = state->place ? timer_rank(&k->timers, state) : key_prefix(key_of(state).bytes);
    return timed_keys_set_ranked(k, state, due_ms, rank, err);
}

/* Moves the timer only if that makes it earlier. */
static inline oriel_status timed_keys_hasten(timed_keys *k, timer *state, int64_t due_ms,
                                             oriel_error *err) {
    return due_ms < timer_due_ms(&k->timers, state) ? timed_keys_set(k, state, due_ms, err)
                                                    : ORIEL_OK;
}

oriel_status timed_keys_remove(timed_keys *k, timer *state);
