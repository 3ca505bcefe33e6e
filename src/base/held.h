/* held.h - The allocator of keyed state: malloc, with the bytes counted on a meter.
 *
 * State is allocated deep inside containers and aggregates, which know nothing of whose it is. So
 * each thread has a current meter, which an operator sets while it works. With none, nothing is
 * counted. What these functions allocate, only they may resize or free. */
#pragma once

#include <stdint.h>
#include <stdlib.h>

#include "base/macros.h"

typedef struct meter {
    int64_t bytes;
} meter;

extern _Thread_local meter *current_meter;

/* Returns the meter that was current. */
static inline meter *meter_switch(meter *next) {
    meter *previous = current_meter;
    current_meter = next;
    return previous;
}

/* Adds the size of a block, which may be NULL, `sign` times to the current meter. */
void meter_count(void *block, int sign);

static inline void *held_counted(void *block) {
    if (UNLIKELY(current_meter)) meter_count(block, 1);
    return block;
}

static inline void *held_alloc(size_t size) {
    return held_counted(malloc(size));
}

static inline void *held_zeroed(size_t count, size_t item_size) {
    return held_counted(calloc(count, item_size));
}

/* As realloc. `size` is not 0. */
void *held_resize(void *block, size_t size);

static inline void held_free(void *block) {
    if (UNLIKELY(current_meter)) meter_count(block, -1);
    free(block);
}
