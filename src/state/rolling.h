/* rolling.h - The aggregate of one key over a range of time whose two ends only move forward.
 *
 *              start                           frontier
 *     dropped  [ front: suffixes | back: as added ]  pending ...
 *              [           stragglers             ]
 *
 * Partial aggregates wait in `pending` until the frontier passes them, then join `back`, whose
 * total is kept. When `front` runs out, `back` becomes it, with each entry merged with all that
 * follow. So the range's total is the first of `front` merged with the total of `back`, and each
 * partial is merged twice however long the range is (the "two stacks" algorithm). A record that
 * arrives behind the frontier would break that, so it goes in a heap of its own.
 *
 * The order of merges depends only on timestamps and arrival. A zeroed rolling is empty. */
#pragma once

#include "state/straggler_heap.h"
#include "state/timeline.h"

typedef struct rolling {
    timeline pending;    /* Of timed_accumulator. */
    int64_t frontier_ms; /* The first time that is not in the range. */
    char *taken;         /* Of timed_accumulator: front is [head, split), back is [split, count). */
    uint32_t head, split, count, capacity;
    straggler_heap stragglers;
    accumulator back_total; /* Last: see SIZE_WITH_STATES. */
} rolling;

/* The accumulator to which a record of that time is to be added. NULL when out of memory. */
static inline accumulator *rolling_place(rolling *r, const accumulator_layout *layout,
                                         int64_t time_ms) {
    if (UNLIKELY(time_ms < r->frontier_ms)) return stragglers_add(&r->stragglers, layout, time_ms);
    timed_accumulator *entry = timeline_last(&r->pending);
    if (!entry || entry->time_ms != time_ms)
        entry = timeline_find_or_insert(&r->pending, time_ms,
                                        SIZE_WITH_STATES(timed_accumulator, layout), NULL);
    return entry ? &entry->acc : NULL;
}

/* Move the range's end, which it excludes, and its start. */
oriel_status rolling_extend(rolling *r, const accumulator_layout *layout, int64_t end_ms,
                            oriel_error *err);
oriel_status rolling_drop_before(rolling *r, const accumulator_layout *layout, int64_t start_ms,
                                 oriel_error *err);

/* The oldest time in the range, and the oldest beyond it; INT64_MAX if there is none. */
int64_t rolling_first_ms(const rolling *r, const accumulator_layout *layout);
int64_t rolling_first_pending_ms(const rolling *r);

/* Merges the range into `total`. */
oriel_status rolling_merge_into(rolling *r, const accumulator_layout *layout, accumulator *total,
                                oriel_error *err);

void rolling_release(rolling *r, const accumulator_layout *layout);
