/* scan_avx2.h - The vector kernels of scan.h for x86-64, 32 bytes at a time. */
#pragma once

#include <immintrin.h>

#include "base/cpu.h"
#include "base/scan_portable.h"

TARGET_VECTORS static inline __m256i vector_load(const void *at) {
    return _mm256_loadu_si256(at);
}

TARGET_VECTORS static inline uint32_t vector_marks(__m256i test) {
    return (uint32_t)_mm256_movemask_epi8(test);
}

TARGET_VECTORS static inline const char *scan_plain_vector(const char *at, const scan_byte *stop,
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

TARGET_VECTORS static inline const char *scan_digits_vector(const char *at) {
    for (;; at += sizeof(__m256i)) {
        __m256i moved = _mm256_add_epi8(vector_load(at), vector_load(&scan_digit_shift));
        uint32_t marks = vector_marks(_mm256_cmpgt_epi8(moved, vector_load(&scan_shifted_nine)));
        if (LIKELY(marks)) return at + _tzcnt_u32(marks);
    }
}

TARGET_VECTORS static inline bool scan_has_prefix_vector(const char *at, const char *prefix,
                                                         size_t size) {
    uint32_t same = vector_marks(_mm256_cmpeq_epi8(vector_load(at), vector_load(prefix)));
    /* Adding one clears the run of low bits. */
    return _tzcnt_u64((uint64_t)same + 1) >= size;
}

/* A bit for each of the SCAN_CHUNK_BYTES, the first lowest. */
TARGET_VECTORS static inline uint64_t scan_mark_newlines(const char *chunk) {
    __m256i newline = _mm256_set1_epi8('\n');
    uint64_t low = vector_marks(_mm256_cmpeq_epi8(vector_load(chunk), newline));
    uint64_t high = vector_marks(_mm256_cmpeq_epi8(vector_load(chunk + sizeof newline), newline));
    return low | high << sizeof newline;
}

/* 64 if there is none. */
TARGET_VECTORS static inline size_t scan_first_mark(uint64_t marks) {
    return _tzcnt_u64(marks);
}
