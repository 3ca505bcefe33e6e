/* failing_heap.h - Stands between Oriel and the allocator: counts its blocks, and refuses some. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MAX_ALLOCATIONS = 1 << 20, MAX_CALLERS = 32 };

typedef struct failure {
    size_t number; /* Of the allocation that fails, from 1. With 0, none does. */
    bool lasts;    /* All later ones fail too. */
} failure;

/* Starts to number allocations afresh. */
void heap_plan(failure planned);
/* Until the next pause, sets is_new[N] if no earlier allocation in any survey by this process had
 * the same `depth` innermost callers as allocation N. With a depth of 0, all are new. */
void heap_survey(int depth, bool is_new[MAX_ALLOCATIONS]);
/* While this is set, allocations succeed and have no numbers. */
void heap_overlook(bool is_overlooked);
/* Until the next plan, allocations succeed and have no numbers. */
void heap_pause(void);

size_t heap_allocation_count(void);
long heap_live_blocks(void);
/* Prints the callers of the first allocation that failed, as addr2line takes them. */
void heap_print_failure(void);
