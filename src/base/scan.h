/* scan.h - Finds bytes in text a word or a vector at a time.
 *
 * Scanned text is padded: a newline follows it, and SCAN_PADDING bytes from its end can be read.
 * Every scan stops at that newline, so none needs to know where the text ends.
 *
 * Each scan has an AVX2 kernel beside its portable twin. A caller writes one ALWAYS_INLINE body
 * and instantiates it for each constant `cpu`, so the choice costs nothing in its loop. */
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/cpu.h"

#if HAVE_AVX2
#include <immintrin.h>
#endif

enum { SCAN_PADDING = 64, SCAN_PREFIX_BYTES = 32, WORD_BYTES = 8 };

#define CPU_AVX2 ((cpu_features){.avx2 = true})

/* A padded copy of any text. Its `data` is NULL when out of memory. */
static inline slice scan_padded_copy(arena *a, slice text) {
    char *copy = arena_alloc(a, text.size + SCAN_PADDING);
    if (!copy) return (slice){0};
    if (text.size) memcpy(copy, text.data, text.size);
    memset(copy + text.size, '\n', SCAN_PADDING);
    return (slice){copy, text.size};
}

/* A word is eight bytes of text, the first lowest. A test marks bytes by their top bit. Marks
 * after the first may be false, so only the first is used. */

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))

/* A byte to look for, repeated to fill a word or a vector. */
typedef struct scan_byte {
    uint64_t words[4];
} scan_byte;

#define SCAN_BYTE(byte)                                                        \
    {                                                                          \
        { EACH_BYTE(byte), EACH_BYTE(byte), EACH_BYTE(byte), EACH_BYTE(byte) } \
    }

extern HIDDEN const scan_byte scan_space, scan_quote, scan_backslash;
/* Adding the first moves the digits to the ten lowest signed bytes. The second is then the 9. */
extern HIDDEN const scan_byte scan_digit_shift, scan_shifted_nine;

static inline uint64_t word_mark_below(uint64_t word, char limit) {
    return (word - EACH_BYTE(limit)) & ~word & EACH_BYTE(0x80);
}

static inline uint64_t word_mark_equal(uint64_t word, char byte) {
    return word_mark_below(word ^ EACH_BYTE(byte), 1);
}

static inline size_t word_first_mark(uint64_t marks) {
    return (size_t)__builtin_ctzll(marks) / 8;
}

static inline const char *scan_plain_portable(const char *at, const scan_byte *stop,
                                              const scan_byte *other_stop) {
    for (;; at += WORD_BYTES) {
        uint64_t word = load_le64(at);
        uint64_t marks = word_mark_below(word ^ stop->words[0], 1) |
                         word_mark_below(word ^ other_stop->words[0], 1) |
                         word_mark_below(word, ' ') | (word & EACH_BYTE(0x80));
        if (marks) return at + word_first_mark(marks);
    }
}

static inline const char *scan_digits_portable(const char *at) {
    for (;; at += WORD_BYTES) {
        uint64_t digits = load_le64(at) ^ EACH_BYTE('0');
        uint64_t marks = ((digits + EACH_BYTE(0x80 - 10)) | digits) & EACH_BYTE(0x80);
        if (marks) return at + word_first_mark(marks);
    }
}

static inline bool scan_has_prefix_portable(const char *at, const char *prefix, size_t size) {
    for (size_t i = 0; i < SCAN_PREFIX_BYTES; i += WORD_BYTES) {
        uint64_t different = load_le64(at + i) ^ load_le64(prefix + i);
        if (different) return i + word_first_mark(different) >= size;
    }
    return size <= SCAN_PREFIX_BYTES;
}

#if HAVE_AVX2
TARGET_AVX2 static inline __m256i vector_load(const void *at) {
    return _mm256_loadu_si256(at);
}

TARGET_AVX2 static inline uint32_t vector_marks(__m256i test) {
    return (uint32_t)_mm256_movemask_epi8(test);
}

TARGET_AVX2 static inline const char *scan_plain_avx2(const char *at, const scan_byte *stop,
                                                      const scan_byte *other_stop) {
    for (;; at += sizeof(__m256i)) {
        __m256i bytes = vector_load(at);
        __m256i stops = _mm256_or_si256(_mm256_cmpeq_epi8(bytes, vector_load(stop)),
                                        _mm256_cmpeq_epi8(bytes, vector_load(other_stop)));
        /* The comparison is signed, so it also catches the bytes above ASCII. */
        __m256i unprintable = _mm256_cmpgt_epi8(vector_load(&scan_space), bytes);
        uint32_t marks = vector_marks(_mm256_or_si256(stops, unprintable));
        if (LIKELY(marks)) return at + _tzcnt_u32(marks);
    }
}

TARGET_AVX2 static inline const char *scan_digits_avx2(const char *at) {
    for (;; at += sizeof(__m256i)) {
        __m256i moved = _mm256_add_epi8(vector_load(at), vector_load(&scan_digit_shift));
        uint32_t marks = vector_marks(_mm256_cmpgt_epi8(moved, vector_load(&scan_shifted_nine)));
        if (LIKELY(marks)) return at + _tzcnt_u32(marks);
    }
}

TARGET_AVX2 static inline bool scan_has_prefix_avx2(const char *at, const char *prefix,
                                                    size_t size) {
    uint32_t same = vector_marks(_mm256_cmpeq_epi8(vector_load(at), vector_load(prefix)));
    /* Adding one clears the run of low bits. */
    return _tzcnt_u64((uint64_t)same + 1) >= size;
}

#define SCAN_KERNEL(cpu, name) ((cpu).avx2 ? name##_avx2 : name##_portable)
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
