/* slice.h - A borrowed run of bytes. It need not end in NUL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/macros.h"

typedef struct slice {
    const char *data;
    size_t size;
} slice;

/* The two arguments that "%.*s" takes. */
#define SLICE_ARGS(s) (int)(s).size, (s).data

static inline slice slice_of(const char *text) {
    return (slice){text, strlen(text)};
}

static inline slice slice_between(const char *start, const char *end) {
    return (slice){start, (size_t)(end - start)};
}

/* What is left after the first `count` bytes. */
static inline slice slice_skip(slice s, size_t count) {
    return (slice){s.data + count, s.size - count};
}

static inline bool slice_equal(slice a, slice b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* Orders by unsigned bytes; a prefix comes first. */
static inline int slice_compare(slice a, slice b) {
    size_t shared = MIN(a.size, b.size);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : COMPARE(a.size, b.size);
}

static inline bool slice_has_prefix(slice s, slice prefix) {
    return s.size >= prefix.size && slice_equal((slice){s.data, prefix.size}, prefix);
}

static inline bool slice_starts_with(slice s, const char *prefix) {
    return slice_has_prefix(s, slice_of(prefix));
}

static inline bool slice_ends_with(slice s, const char *suffix) {
    size_t size = strlen(suffix);
    return s.size >= size && slice_equal(slice_skip(s, s.size - size), (slice){suffix, size});
}
