/* straggler_heap.h - Partial aggregates that come in any order and leave oldest first, with their
 * total at hand. Each operation takes logarithmic time. A zeroed heap is empty. */
#pragma once

#include "state/accumulator.h"

typedef struct straggler_heap {
    char *nodes;
    size_t count, capacity;
} straggler_heap;

/* Adds an empty accumulator for the caller to fill. NULL when out of memory. */
accumulator *stragglers_add(straggler_heap *h, const accumulator_layout *layout, int64_t time_ms);

/* The oldest is first. Adding them in this order to an empty heap gives the same heap. */
timed_accumulator *stragglers_at(const straggler_heap *h, const accumulator_layout *layout,
                                 size_t index);

void stragglers_drop_before(straggler_heap *h, const accumulator_layout *layout, int64_t time_ms);

/* Merges them all into `total`. */
oriel_status stragglers_merge_into(straggler_heap *h, const accumulator_layout *layout,
                                   accumulator *total, oriel_error *err);

void stragglers_release(straggler_heap *h, const accumulator_layout *layout);
