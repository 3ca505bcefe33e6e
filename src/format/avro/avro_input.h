/* avro_input.h - Takes Avro's binary encoding apart. For use inside this folder.
 *
 * A failure is sticky: it is noted, the input ends there, and what is then taken is zero. So a
 * caller need check only where it would otherwise loop on. */
#pragma once

#include "base/bytes.h"
#include "format/avro/avro.h"

/* Items that take no bytes are all that a payload can hold more of than its size. */
enum { AVRO_MAX_EMPTY_ITEMS = 1000 };

typedef struct avro_input {
    const char *at, *end;
    const char *problem; /* The first, or NULL. */
    arena *arena;        /* For values and messages. */
    size_t empty_items;  /* So far. */
    int depth;
} avro_input;

static inline avro_input avro_input_of(slice payload, arena *a) {
    return (avro_input){.at = payload.data, .end = payload.data + payload.size, .arena = a};
}

static inline size_t avro_bytes_left(const avro_input *in) {
    return (size_t)(in->end - in->at);
}

/* These return NULL. */
value avro_fail(avro_input *in, value error);
value avro_fail_truncated(avro_input *in);
value avro_fail_number(avro_input *in, const char *what, int64_t number);

static inline int64_t avro_take_long(avro_input *in) {
    uint64_t bits = 0;
    const char *at = in->at;
    for (unsigned shift = 0; LIKELY(at < in->end && shift < 64); shift += 7) {
        unsigned char byte = (unsigned char)*at++;
        bits |= (uint64_t)(byte & 0x7F) << shift;
        if (byte & 0x80) continue;
        in->at = at;
        return (int64_t)(bits >> 1 ^ -(bits & 1));
    }
    if (at == in->end)
        avro_fail_truncated(in);
    else
        avro_fail(in, value_error("an integer is longer than 10 bytes"));
    return 0;
}

static inline int64_t avro_take_int(avro_input *in) {
    int64_t integer = avro_take_long(in);
    if (LIKELY(integer >= INT32_MIN && integer <= INT32_MAX)) return integer;
    return avro_fail_number(in, "an int cannot be", integer).integer;
}

/* Which of `count` branches or symbols follows. */
static inline size_t avro_take_index(avro_input *in, size_t count) {
    int64_t index = avro_take_long(in);
    if (LIKELY((uint64_t)index < count)) return (size_t)index;
    avro_fail_number(in, "the schema has no branch or symbol", index);
    return 0;
}

static inline slice avro_take_fixed(avro_input *in, size_t size) {
    if (UNLIKELY(size > avro_bytes_left(in))) {
        avro_fail_truncated(in);
        size = 0;
    }
    in->at += size;
    return (slice){in->at - size, size};
}

static inline slice avro_take_bytes(avro_input *in) {
    int64_t size = avro_take_long(in);
    if (LIKELY((uint64_t)size <= avro_bytes_left(in))) return avro_take_fixed(in, (size_t)size);
    avro_fail_number(in, "the data is too short for a length of", size);
    return (slice){in->at, 0};
}

static inline double avro_take_double(avro_input *in) {
    slice bytes = avro_take_fixed(in, sizeof(double));
    return bytes.size ? double_from_bits(load_le64(bytes.data)) : 0;
}

/* What is not UTF-8 is repaired, as Java does. */
value avro_string_of(avro_input *in, slice text);

/* A scalar's value, of the kind that holds its encoding: DECIMAL is the only logical type seen. */
value avro_take_scalar(avro_input *in, const avro_type *t);
/* The type of the branch that follows. */
const avro_type *avro_take_branch(avro_input *in, const avro_type *t);
/* How many items the next block of an array or a map has. It is 0 at the end. */
size_t avro_take_count(avro_input *in, const avro_type *t);

/* Goes a level down, which the caller undoes with `depth--`. False after any failure. */
bool avro_descend(avro_input *in);

/* Passes over a value, and checks its structure. */
void avro_skip(avro_input *in, const avro_type *t);

/* A payload whose whole schema is `bytes` is those bytes, with no length before them. */
static inline bool avro_is_raw(const avro_type *root) {
    return root->kind == AVRO_BYTES;
}

/* The value of a bytes or a fixed: BYTES or DECIMAL. */
value avro_value_of_bytes(avro_input *in, const avro_type *t, slice bytes);
