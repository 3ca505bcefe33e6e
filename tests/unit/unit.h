/* unit.h - What every unit test includes: cmocka, a few assertions and seeded randomness. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail /* base/error.h has the project's own. */

#include "base/error.h"
#include "base/random.h"
#include "base/slice.h"

/* Expects an oriel_error named `err` in scope. */
#define assert_ok(call)                                         \
    do {                                                        \
        if ((call) != ORIEL_OK) {                               \
            print_error("%s failed: %s\n", #call, err.message); \
            _fail(__FILE__, __LINE__);                          \
        }                                                       \
    } while (0)

#define assert_slice_equal(actual, expected) check_slice(actual, expected, __FILE__, __LINE__)

static inline void check_slice(slice actual, const char *expected, const char *file, int line) {
    if (slice_equal(actual, slice_of(expected))) return;
    print_error("\"%.*s\" != \"%s\"\n", SLICE_ARGS(actual), expected);
    _fail(file, line);
}

/* Uniform in [0, bound). */
static inline int64_t random_below(uint64_t *seed, int64_t bound) {
    return (int64_t)(random_next(seed) % (uint64_t)bound);
}
