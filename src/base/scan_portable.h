/* scan_portable.h - The kernels of scan.h that any processor can run.
 *
 * A word is eight bytes of text, the first lowest. A test marks bytes by their top bit. Marks after
 * the first may be false, so only the first is used. */
#pragma once

#include "base/bytes.h"

enum { SCAN_PREFIX_BYTES = 32, SCAN_CHUNK_BYTES = 64, WORD_BYTES = 8 };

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
