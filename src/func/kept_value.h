/* kept_value.h - A value that an aggregate keeps, with the time of its arrival.
 *
 * All zeros is a NULL that never arrived. The value's memory is reused for the next one that fits,
 * so that following the latest string does not allocate for each row. */
#pragma once

#include "data/value_wire.h"

typedef struct kept_value {
    value value;
    uint64_t sequence;
    size_t capacity; /* Of the block that `value` points to; 0 if it points to none. */
} kept_value;

/* Keeps a deep copy of `v`, which must not point into `kept`. A failure changes nothing. */
oriel_status kept_value_set(kept_value *kept, value v, uint64_t sequence, oriel_error *err);
/* Takes a void pointer, to serve as an aggregate's `release`. */
void kept_value_release(void *state);
