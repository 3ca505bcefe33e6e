/* value.h - One SQL value in 16 bytes, passed by value. A column is an array of them.
 *
 * A value names its own kind, so it can be compared, copied and stored without its type. It
 * borrows whatever it points to: input bytes, an arena, or the block of an owned copy. Zeroed
 * memory is NULL.
 *
 * A failure that concerns one row, such as a zero divisor, is a value too, of kind TYPE_ERROR. It
 * flows up the expression until something turns it into NULL and reports it. It is never stored,
 * written out, or placed inside another value. */
#pragma once

#include <stdint.h>

#include "data/type.h"

/* The most that a function or operator may build: bytes of one string, items of one collection. */
enum { VALUE_MAX_BYTES = 64 << 20, VALUE_MAX_ITEMS = 4 << 20 };

typedef struct value {
    union {
        int64_t integer;           /* BOOLEAN, INT, BIGINT, temporals; DECIMAL when `size` is 0. */
        double real;               /* DOUBLE */
        const char *bytes;         /* STRING, BYTES; an error's message, which ends in NUL. */
        const struct value *items; /* ARRAY items; STRUCT fields; MAP key, value, key, ... */
        const uint64_t *limbs;     /* A DECIMAL too large for `integer`: see decimal.h. */
    };
    uint32_t size;    /* Bytes, items, fields, entries or limbs. */
    int16_t scale;    /* DECIMAL: digits after the point. */
    bool is_negative; /* DECIMAL in limbs. */
    uint8_t kind;     /* A type_kind. */
} value;

#define VALUE_NULL ((value){.kind = TYPE_NULL})

static inline bool value_is_null(value v) {
    return v.kind == TYPE_NULL;
}

static inline bool value_is_error(value v) {
    return v.kind == TYPE_ERROR;
}

/* For every kind that is held in `integer`. */
static inline value value_integer(type_kind kind, int64_t integer) {
    /* Left out, the zeros are written by overlapping stores, which stall the next load. */
    return (value){
        .integer = integer, .size = 0, .scale = 0, .is_negative = false, .kind = (uint8_t)kind};
}

static inline value value_boolean(bool truth) {
    return value_integer(TYPE_BOOLEAN, truth);
}

static inline value value_int(int32_t integer) {
    return value_integer(TYPE_INT, integer);
}

static inline value value_bigint(int64_t integer) {
    return value_integer(TYPE_BIGINT, integer);
}

/* An INT or BIGINT from the low bits, as Java's arithmetic wraps. */
static inline value value_wrapped(type_kind kind, uint64_t bits) {
    return value_integer(kind, kind == TYPE_INT ? (int32_t)(uint32_t)bits : (int64_t)bits);
}

static inline value value_double(double real) {
    return (value){.real = real, .kind = TYPE_DOUBLE};
}

/* A STRING or BYTES. */
static inline value value_text(type_kind kind, slice text) {
    return (value){.bytes = text.data,
                   .size = (uint32_t)text.size,
                   .scale = 0,
                   .is_negative = false,
                   .kind = (uint8_t)kind};
}

/* BYTES, or NULL if `data` is. */
static inline value value_bytes_or_null(slice bytes) {
    return value_text(bytes.data ? TYPE_BYTES : TYPE_NULL, bytes);
}

static inline value value_string(slice text) {
    return value_text(TYPE_STRING, text);
}

/* An ARRAY or STRUCT of `count` items, or a MAP of `count` entries with distinct keys. */
static inline value value_nested(type_kind kind, const value *items, size_t count) {
    return (value){.items = items, .size = (uint32_t)count, .kind = (uint8_t)kind};
}

static inline slice value_slice(value v) {
    return (slice){v.bytes, v.size};
}

/* The same, with NULL `data` for NULL. */
static inline slice value_slice_or_none(value v) {
    return value_is_null(v) ? (slice){0} : (slice){v.bytes ? v.bytes : "", v.size};
}

/* How many values `items` holds. */
static inline size_t value_item_count(value v) {
    return v.kind == TYPE_MAP ? (size_t)v.size * 2 : v.size;
}

/* An error whose message outlives it. */
static inline value value_error(const char *message) {
    return (value){.bytes = message, .kind = TYPE_ERROR};
}

/* What to return when an arena is exhausted. The arena's owner then fails the query. */
#define VALUE_NO_MEMORY value_error("out of memory")

/* An error with its message in `a`. */
value value_errorf(arena *a, const char *format, ...) PRINTF_LIKE(2);

/* The STRING or BYTES that a buffer in an arena holds; an error if it failed or is too large. */
value value_from_buffer(type_kind kind, const buffer *b);

/* Java's equals: NULL equals NULL, NaN equals NaN, and maps ignore order. */
bool value_equal(value a, value b);
/* Java's compareTo, for two scalars of one kind that are not NULL. */
int value_compare(value a, value b);
/* Equal values hash alike. Not for anything stored or visible. */
uint64_t value_hash(value v);

/* The value that `map` has for `key`, or NULL if it has no such key. */
const value *value_map_find(value map, value key);

/* Whether it points to nothing, so that an assignment is a deep copy. */
static inline bool value_is_plain(value v) {
    return v.kind < TYPE_STRING && v.size == 0;
}

/* The bytes that a deep copy needs beside the value itself; a multiple of 8. */
size_t value_extent(value v);
/* Copies what `v` points to into `*space`, and moves `*space` on by value_extent(v). */
value value_copy_to(value v, char **space);
/* A deep copy in `a`, or VALUE_NO_MEMORY. */
value value_copy(arena *a, value v);
