/* seeds.h - Runs a check once for each of many seeds, and draws a case's choices from its seed.
 *
 * Every run tries the same seeds. In the environment, PROPERTY_SEED=n replays one seed alone, and
 * PROPERTY_EFFORT=n tries n times as many. */
#pragma once

#include "unit.h"

/* Must describe the case before it returns false. */
typedef bool seeded_check(uint64_t seed, const void *context);

/* Fails the current test at the first seed for which `check` does. */
void for_each_seed(uint64_t seed_count, seeded_check *check, const void *context);

/* Uniform, with both bounds included. */
static inline int64_t random_between(uint64_t *seed, int64_t least, int64_t most) {
    return least + random_below(seed, most - least + 1);
}

static inline bool random_chance(uint64_t *seed, int64_t percent) {
    return random_below(seed, 100) < percent;
}

#define RANDOM_PICK(seed, array) ((array)[random_below(seed, LENGTH(array))])

/* For an allocation that a test cannot go on without. */
void *require_memory(void *memory) __attribute__((returns_nonnull));
