/* scan_neon.h - The vector kernels of scan.h for arm64, 16 bytes at a time. */
#pragma once

#include <arm_neon.h>

#include "base/scan_portable.h"

enum { BITS_PER_MARK = 4 };

static inline uint8x16_t vector_load(const void *at) {
    return vld1q_u8(at);
}

/* NEON cannot take one bit of each byte in one step, but a narrowing shift takes four. */
static inline uint64_t vector_marks(uint8x16_t test) {
    uint8x8_t halves = vshrn_n_u16(vreinterpretq_u16_u8(test), BITS_PER_MARK);
    return vget_lane_u64(vreinterpret_u64_u8(halves), 0);
}

/* 64 if there is none. */
static inline size_t scan_first_mark(uint64_t marks) {
    return marks ? (size_t)__builtin_ctzll(marks) : 64;
}

static inline const char *scan_plain_vector(const char *at, const scan_byte *stop,
                                            const scan_byte *other_stop) {
    for (;; at += sizeof(uint8x16_t)) {
        uint8x16_t bytes = vector_load(at);
        uint8x16_t stops =
            vorrq_u8(vceqq_u8(bytes, vector_load(stop)), vceqq_u8(bytes, vector_load(other_stop)));
        /* The comparison is signed, so it also catches the bytes above ASCII. */
        uint8x16_t unprintable = vcltq_s8(vreinterpretq_s8_u8(bytes), vdupq_n_s8(' '));
        uint64_t marks = vector_marks(vorrq_u8(stops, unprintable));
        if (LIKELY(marks)) return at + scan_first_mark(marks) / BITS_PER_MARK;
    }
}

static inline const char *scan_digits_vector(const char *at) {
    for (;; at += sizeof(uint8x16_t)) {
        uint8x16_t values = vsubq_u8(vector_load(at), vdupq_n_u8('0'));
        uint64_t marks = vector_marks(vcgtq_u8(values, vdupq_n_u8(9)));
        if (LIKELY(marks)) return at + scan_first_mark(marks) / BITS_PER_MARK;
    }
}

static inline bool scan_has_prefix_vector(const char *at, const char *prefix, size_t size) {
    for (size_t i = 0; i < SCAN_PREFIX_BYTES; i += sizeof(uint8x16_t)) {
        uint64_t different = ~vector_marks(vceqq_u8(vector_load(at + i), vector_load(prefix + i)));
        if (different) return i + scan_first_mark(different) / BITS_PER_MARK >= size;
    }
    return size <= SCAN_PREFIX_BYTES;
}

/* Each newline becomes the bit for its place among eight bytes. */
static inline uint8x16_t vector_newline_bits(const char *at) {
    uint8x16_t places = vreinterpretq_u8_u64(vdupq_n_u64(UINT64_C(0x8040201008040201)));
    return vandq_u8(vceqq_u8(vector_load(at), vdupq_n_u8('\n')), places);
}

/* A bit for each of the SCAN_CHUNK_BYTES, the first lowest. Three rounds of adding neighbours
 * gather the bits of eight bytes in one. */
static inline uint64_t scan_mark_newlines(const char *chunk) {
    uint8x16_t low = vpaddq_u8(vector_newline_bits(chunk), vector_newline_bits(chunk + 16));
    uint8x16_t high = vpaddq_u8(vector_newline_bits(chunk + 32), vector_newline_bits(chunk + 48));
    uint8x16_t fours = vpaddq_u8(low, high);
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
}
