/* seeds.c - Decides which seeds a property test tries, and says how to replay a failure. */
#include "seeds.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t environment_number(const char *name, uint64_t fallback) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : fallback;
}

void for_each_seed(uint64_t seed_count, seeded_check *check, const void *context) {
    uint64_t only = environment_number("PROPERTY_SEED", 0);
    uint64_t first = only ? only : 1;
    uint64_t last = only ? only : seed_count * environment_number("PROPERTY_EFFORT", 1);
    assert_true(first <= last);

    for (uint64_t seed = first; seed <= last; seed++) {
        if (check(seed, context)) continue;
        fprintf(stderr, "To replay this failure, set PROPERTY_SEED=%" PRIu64 "\n", seed);
        _fail(__FILE__, __LINE__);
    }
}

void *require_memory(void *memory) {
    if (memory) return memory;
    fputs("out of memory\n", stderr);
    abort();
}
