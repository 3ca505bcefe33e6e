/* scan.h - Finds bytes in text a word or a vector at a time.
 *
 * Scanned text is padded: a newline follows it, and SCAN_PADDING bytes from its end can be read.
 * Every scan stops at that newline, so none needs to know where the text ends.
 *
 * Each scan has a vector kernel, in AVX2 or NEON, beside its portable twin. A caller writes one
 * ALWAYS_INLINE body and instantiates it for each constant `cpu`, so the choice costs nothing in
 * its loop. */
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/cpu.h"
#include "base/scan_portable.h"

#if HAVE_VECTORS && defined(__x86_64__)
#include "base/scan_avx2.h"
#elif HAVE_VECTORS
#include "base/scan_neon.h"
#endif

enum { SCAN_PADDING = 64 };

/* A padded copy of any text. Its `data` is NULL when out of memory. */
static inline slice scan_padded_copy(arena *a, slice text) {
    char *copy = arena_alloc(a, text.size + SCAN_PADDING);
    if (!copy) return (slice){0};
    if (text.size) memcpy(copy, text.data, text.size);
    memset(copy + text.size, '\n', SCAN_PADDING);
    return (slice){copy, text.size};
}

#if HAVE_VECTORS
#define SCAN_KERNEL(cpu, name) ((cpu).has_vectors ? name##_vector : name##_portable)
#else
#define SCAN_KERNEL(cpu, name) ((void)(cpu), name##_portable)
#endif

/* The first byte that is one of the two stops, a control character or not ASCII. */
static ALWAYS_INLINE const char *scan_plain(const char *at, const scan_byte *stop,
                                            const scan_byte *other_stop, cpu_features cpu) {
    return SCAN_KERNEL(cpu, scan_plain)(at, stop, other_stop);
}

/* The first byte that is no digit. */
static ALWAYS_INLINE const char *scan_digits(const char *at, cpu_features cpu) {
    return SCAN_KERNEL(cpu, scan_digits)(at);
}

/* Whether the text starts with `size` bytes of `prefix`, of which SCAN_PREFIX_BYTES can be read.
 * Always false for a greater size. */
static ALWAYS_INLINE bool scan_has_prefix(const char *at, const char *prefix, size_t size,
                                          cpu_features cpu) {
    return SCAN_KERNEL(cpu, scan_has_prefix)(at, prefix, size);
}

/* Sums eight digits in pairs, then in fours, then whole. Zero bytes count as zeros. */
static inline uint64_t word_digits_value(uint64_t word) {
    word = ((word & EACH_BYTE(0x0F)) * (10 << 8 | 1)) >> 8;
    word = ((word & UINT64_C(0x00FF00FF00FF00FF)) * (100 << 16 | 1)) >> 16;
    return ((word & UINT64_C(0x0000FFFF0000FFFF)) * (UINT64_C(10000) << 32 | 1)) >> 32;
}

/* The value of 1 to 19 digits. */
static ALWAYS_INLINE uint64_t scan_digits_value(slice digits) {
    size_t missing = -digits.size % WORD_BYTES; /* From the first word; the others are full. */
    uint64_t sum = word_digits_value(load_le64(digits.data) << (8 * missing));
    for (size_t i = WORD_BYTES - missing; i < digits.size; i += WORD_BYTES)
        sum = sum * 100000000 + word_digits_value(load_le64(digits.data + i));
    return sum;
}

/* The value of two runs of digits as one number. Neither is empty, and both fit in one word. */
static ALWAYS_INLINE uint64_t scan_joined_digits_value(slice high, slice low) {
    uint64_t first = load_le64(high.data) << 8 * (WORD_BYTES - high.size) >> 8 * low.size;
    return word_digits_value(first | load_le64(low.data) << 8 * (WORD_BYTES - low.size));
}
