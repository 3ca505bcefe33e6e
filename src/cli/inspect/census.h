/* census.h - How often each positive number has come, exactly, in about two bytes for each distinct
 * one. A zeroed census is empty. */
#pragma once

#include "base/buffer.h"

typedef struct census {
    uint64_t count;
    buffer packed;  /* In rising order: each number's step from the last, and how often it came. */
    int64_t *fresh; /* Yet to be packed. As much room again follows, for sorting. */
    size_t fresh_count, fresh_capacity;
} census;

oriel_status census_add(census *c, int64_t number, oriel_error *err);
void census_release(census *c);

/* Call this between the last census_add and any of the rest. */
oriel_status census_settle(census *c, oriel_error *err);

uint64_t census_count_above(const census *c, int64_t number);
/* The least number, from 0 up, that has at most `count` above it. */
int64_t census_least_with_above(const census *c, uint64_t count);
