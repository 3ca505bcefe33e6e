/* wire.h - The pieces of every stored format, the same on any machine.
 *
 *     unsigned   seven bits to a byte, lowest first; the top bit says that more follow
 *     signed     an unsigned: 0, -1, 1, -2 ... become 0, 1, 2, 3 ...
 *     word       8 bytes, big-endian, so that words sort as their bytes do
 *     double     the word of its bits
 *     bytes      an unsigned size, then the bytes
 *
 * A reader that meets something impossible marks itself damaged, and gives zeros from then on. So a
 * caller reads freely and checks once. */
#pragma once

#include "base/buffer.h"
#include "base/bytes.h"

enum { WIRE_MAX_NUMBER_BYTES = 10 };

/* A stored count of rows above this is damage: no query sees so many, and sums could overflow. */
#define WIRE_MAX_ROW_COUNT (UINT64_C(1) << 53)

/* Likewise a time outside these. They hold every event time, and any few spans from one. */
#define WIRE_MIN_TIME_MS (-(INT64_C(1) << 60))
#define WIRE_MAX_TIME_MS ((INT64_C(1) << 62) + (INT64_C(1) << 60))

static inline bool wire_is_time(int64_t time_ms) {
    return time_ms >= WIRE_MIN_TIME_MS && time_ms <= WIRE_MAX_TIME_MS;
}

static inline void wire_put_unsigned(buffer *out, uint64_t number) {
    char *start = buffer_reserve(out, WIRE_MAX_NUMBER_BYTES), *end = start;
    if (!start) return;
    for (; number >= 0x80; number >>= 7) *end++ = (char)(number | 0x80);
    *end++ = (char)number;
    out->size += (size_t)(end - start);
}

static inline void wire_put_signed(buffer *out, int64_t number) {
    wire_put_unsigned(out, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

static inline void wire_put_word(buffer *out, uint64_t word) {
    char *end = buffer_reserve(out, sizeof word);
    if (!end) return;
    store_be64(end, word);
    out->size += sizeof word;
}

static inline void wire_put_double(buffer *out, double real) {
    wire_put_word(out, double_to_bits(real));
}

static inline void wire_put_bytes(buffer *out, slice bytes) {
    wire_put_unsigned(out, bytes.size);
    buffer_append(out, bytes);
}

/* Start from {.rest = the bytes}. */
typedef struct wire_reader {
    slice rest;
    bool is_damaged;
} wire_reader;

/* For a caller that has read something that cannot be. */
static inline void wire_reject(wire_reader *in) {
    *in = (wire_reader){{"", 0}, true};
}

static inline uint64_t wire_take_word(wire_reader *in) {
    if (UNLIKELY(in->rest.size < sizeof(uint64_t))) {
        wire_reject(in);
        return 0;
    }
    uint64_t word = load_be64(in->rest.data);
    in->rest = slice_skip(in->rest, sizeof word);
    return word;
}

uint64_t wire_take_unsigned(wire_reader *in);
int64_t wire_take_signed(wire_reader *in);
double wire_take_double(wire_reader *in);
/* A signed that passes wire_is_time. */
int64_t wire_take_time(wire_reader *in);
/* The same, or the INT64_MAX at which a clock stands once its input has ended. */
int64_t wire_take_clock_time(wire_reader *in);
/* A signed count of rows, which taking rows back can have made negative. */
int64_t wire_take_row_count(wire_reader *in);
/* An unsigned that counts what follows, at a byte or more each. So it is safe to allocate by. */
size_t wire_take_count(wire_reader *in);
/* These point into the reader's bytes. */
slice wire_take_bytes(wire_reader *in);
slice wire_take_exactly(wire_reader *in, size_t size);

/* The failure of the next two. */
oriel_status wire_fail_damaged(oriel_error *err);
/* Fails if the reader is damaged. */
oriel_status wire_check(const wire_reader *in, oriel_error *err);
/* Fails also if any bytes are left. */
oriel_status wire_check_end(const wire_reader *in, oriel_error *err);
