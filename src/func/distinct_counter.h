/* distinct_counter.h - Counts distinct values in at most 17 KB. All zeros is an empty counter.
 *
 * Up to DISTINCT_EXACT_LIMIT values it holds a 64-bit fingerprint of each, and so is exact. Past
 * that it is a HyperLogLog sketch with a standard error of 0.8%. The count depends only on the
 * set of values: not on their order, on how counters were merged, or on the machine. */
#pragma once

#include "base/wire.h"
#include "data/value.h"

enum { DISTINCT_EXACT_LIMIT = 1536 };

typedef struct distinct_sketch distinct_sketch;

typedef struct distinct_counter {
    uint64_t *fingerprints; /* A hash table with linear probing; 0 is a free slot. */
    uint32_t count, capacity;
    distinct_sketch *sketch; /* Once set, it replaces the table. */
} distinct_counter;

oriel_status distinct_counter_add(distinct_counter *counter, value v, oriel_error *err);
oriel_status distinct_counter_merge(distinct_counter *counter, const distinct_counter *other,
                                    oriel_error *err);
int64_t distinct_counter_count(const distinct_counter *counter);

/* 0, a count and the fingerprints as words in rising order; or 1 and a byte for each register. */
void distinct_counter_save(const distinct_counter *counter, buffer *out);
oriel_status distinct_counter_load(distinct_counter *counter, wire_reader *in, oriel_error *err);
/* Takes a void pointer, to serve as an aggregate's `release`. */
void distinct_counter_release(void *state);
