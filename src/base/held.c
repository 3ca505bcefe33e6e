/* held.c - Counts blocks at the size that the allocator really gave them. */
#include "base/held.h"

#include <malloc.h>

_Thread_local meter *current_meter;

void meter_count(void *block, int sign) {
    if (block) current_meter->bytes += sign * (int64_t)malloc_usable_size(block);
}

void *held_resize(void *block, size_t size) {
    if (!current_meter) return realloc(block, size);
    meter_count(block, -1);
    void *resized = realloc(block, size);
    meter_count(resized ? resized : block, 1);
    return resized;
}
