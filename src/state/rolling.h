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

#include "base/cpu.h"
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

/* The accumulator to which a record of that time is to be added, or NULL when out of memory.
 * *is_new says whether it is a new entry. */
static inline accumulator *rolling_place(rolling *r, const accumulator_layout *layout,
                                         int64_t time_ms, bool *is_new) {
    *is_new = true;
    if (UNLIKELY(time_ms < r->frontier_ms)) return stragglers_add(&r->stragglers, layout, time_ms);
    timed_accumulator *entry = timeline_find_or_add(
        &r->pending, time_ms, SIZE_WITH_STATES(timed_accumulator, layout), is_new);
    return entry ? &entry->acc : NULL;
}

static inline timed_accumulator *rolling_taken(const rolling *r, const accumulator_layout *layout,
                                               size_t index) {
    return (void *)(r->taken + index * SIZE_WITH_STATES(timed_accumulator, layout));
}

/* Starts to load the entries that moving the range will touch. */
static inline void rolling_prefetch(const rolling *r, const accumulator_layout *layout) {
    prefetch_span(timeline_first(&r->pending), 2);
    if (!r->taken) return;
    prefetch_span(rolling_taken(r, layout, r->head), 2);
    prefetch_span(rolling_taken(r, layout, r->count), 2);
}

/* Move the range's end, which it excludes, and its start. */
oriel_status rolling_extend(rolling *r, const accumulator_layout *layout, int64_t end_ms,
                            oriel_error *err);
oriel_status rolling_drop_before(rolling *r, const accumulator_layout *layout, int64_t start_ms,
                                 oriel_error *err);

static inline bool rolling_has_range(const rolling *r) {
    return r->head < r->count || r->stragglers.count > 0;
}

static inline bool rolling_is_empty(const rolling *r) {
    return !rolling_has_range(r) && timeline_is_empty(&r->pending);
}

/* How many partial aggregates it holds, in the range or pending. */
static inline size_t rolling_count(const rolling *r) {
    return r->count - r->head + r->stragglers.count + timeline_count(&r->pending);
}

/* The oldest time in the range, or INT64_MAX. */
static inline int64_t rolling_oldest_ms(const rolling *r, const accumulator_layout *layout) {
    int64_t taken_ms = r->head < r->count ? rolling_taken(r, layout, r->head)->time_ms : INT64_MAX;
    if (r->stragglers.count == 0) return taken_ms;
    return MIN(taken_ms, stragglers_at(&r->stragglers, layout, 0)->time_ms);
}

/* The oldest time beyond the range, or INT64_MAX. */
static inline int64_t rolling_first_pending_ms(const rolling *r) {
    const timed_accumulator *first = timeline_first(&r->pending);
    return first ? first->time_ms : INT64_MAX;
}

/* The total of a range that is not empty: one of its own accumulators if that will do, and else
 * `room`, which must be empty. */
oriel_status rolling_total(rolling *r, const accumulator_layout *layout, accumulator *room,
                           const accumulator **total, oriel_error *err);

/* A loaded range merges in the same order as the saved one would have. `r` must be empty. */
void rolling_save(const rolling *r, const accumulator_layout *layout, buffer *out);
oriel_status rolling_load(rolling *r, const accumulator_layout *layout, wire_reader *in,
                          arena *scratch, oriel_error *err);

void rolling_release(rolling *r, const accumulator_layout *layout);
