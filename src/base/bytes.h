/* bytes.h - Integers as bytes in a stated order, at any alignment. */
#pragma once

#include <stdint.h>
#include <string.h>

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define AS_LITTLE_ENDIAN(bits, x) (x)
#define AS_BIG_ENDIAN(bits, x) __builtin_bswap##bits(x)
#else
#define AS_LITTLE_ENDIAN(bits, x) __builtin_bswap##bits(x)
#define AS_BIG_ENDIAN(bits, x) (x)
#endif

static inline uint32_t load_le32(const char *bytes) {
    uint32_t x;
    memcpy(&x, bytes, sizeof x);
    return AS_LITTLE_ENDIAN(32, x);
}

static inline uint64_t load_le64(const char *bytes) {
    uint64_t x;
    memcpy(&x, bytes, sizeof x);
    return AS_LITTLE_ENDIAN(64, x);
}

static inline uint32_t load_be32(const char *bytes) {
    return __builtin_bswap32(load_le32(bytes));
}

static inline uint64_t load_be64(const char *bytes) {
    return __builtin_bswap64(load_le64(bytes));
}

static inline void store_be32(char *bytes, uint32_t x) {
    x = AS_BIG_ENDIAN(32, x);
    memcpy(bytes, &x, sizeof x);
}

static inline void store_be64(char *bytes, uint64_t x) {
    x = AS_BIG_ENDIAN(64, x);
    memcpy(bytes, &x, sizeof x);
}

static inline uint64_t double_to_bits(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline double double_from_bits(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* memset and memcpy for a few whole words, where the call would cost more than the work. The empty
 * asm stops the compiler from turning the loop back into that call. */
static inline void zero_words(void *to, size_t size) {
    for (size_t i = 0; i < size; i += sizeof(uint64_t)) {
        memset((char *)to + i, 0, sizeof(uint64_t));
        __asm__("");
    }
}

static inline void copy_words(void *to, const void *from, size_t size) {
    for (size_t i = 0; i < size; i += sizeof(uint64_t)) {
        memcpy((char *)to + i, (const char *)from + i, sizeof(uint64_t));
        __asm__("");
    }
}

/* memcpy that makes no call for the sizes that most keys have. */
static inline void copy_short(char *to, const char *from, size_t size) {
    if (size < 4 || size > 16) {
        memcpy(to, from, size);
    } else if (size <= 8) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    }
}
