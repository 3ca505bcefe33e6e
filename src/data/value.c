/* value.c - Comparing, hashing and copying values. */
#include "data/value.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/bytes.h"
#include "base/hash.h"
#include "base/utf8.h"
#include "data/decimal.h"

enum { LONGEST_MESSAGE = 300 };

value value_errorf(arena *a, const char *format, ...) {
    char message[LONGEST_MESSAGE + 2];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    const char *copy = arena_text(a, utf8_cut(slice_of(message), LONGEST_MESSAGE));
    return copy ? value_error(copy) : VALUE_NO_MEMORY;
}

value value_from_buffer(type_kind kind, const buffer *b) {
    if (b->exhausted) return VALUE_NO_MEMORY;
    if (b->size > VALUE_MAX_BYTES) return value_error("the result is over the limit of 64 MiB");
    return value_text(kind, buffer_slice(b));
}

/* -0.0 comes before 0.0, and NaN after everything else. */
static int compare_doubles(double a, double b) {
    if (a < b || a > b) return COMPARE(a, b);
    if (isnan(a) || isnan(b)) return (isnan(a) != 0) - (isnan(b) != 0);
    return (signbit(b) != 0) - (signbit(a) != 0);
}

static int compare_signed_bytes(slice a, slice b) {
    for (size_t i = 0; i < a.size && i < b.size; i++)
        if (a.data[i] != b.data[i]) return COMPARE((int8_t)a.data[i], (int8_t)b.data[i]);
    return COMPARE(a.size, b.size);
}

int value_compare(value a, value b) {
    switch (a.kind) {
    case TYPE_DECIMAL: return decimal_compare(a, b);
    case TYPE_DOUBLE: return compare_doubles(a.real, b.real);
    case TYPE_STRING: return utf8_compare_as_utf16(value_slice(a), value_slice(b));
    case TYPE_BYTES: return compare_signed_bytes(value_slice(a), value_slice(b));
    default: return COMPARE(a.integer, b.integer);
    }
}

const value *value_map_find(value map, value key) {
    for (size_t i = 0; i < value_item_count(map); i += 2)
        if (value_equal(map.items[i], key)) return &map.items[i + 1];
    return NULL;
}

static bool maps_equal(value a, value b) {
    for (size_t i = 0; i < value_item_count(a); i += 2) {
        bool same_place = value_equal(a.items[i], b.items[i]);
        const value *other = same_place ? &b.items[i + 1] : value_map_find(b, a.items[i]);
        if (!other || !value_equal(a.items[i + 1], *other)) return false;
    }
    return true;
}

static bool items_equal(value a, value b) {
    for (size_t i = 0; i < a.size; i++)
        if (!value_equal(a.items[i], b.items[i])) return false;
    return true;
}

bool value_equal(value a, value b) {
    if (a.kind != b.kind) return false;
    switch (a.kind) {
    case TYPE_NULL: return true;
    case TYPE_STRING:
    case TYPE_BYTES: return slice_equal(value_slice(a), value_slice(b));
    case TYPE_ARRAY:
    case TYPE_STRUCT: return a.size == b.size && items_equal(a, b);
    case TYPE_MAP: return a.size == b.size && maps_equal(a, b);
    default: return value_compare(a, b) == 0;
    }
}

static uint64_t hash_word(uint64_t word, uint64_t seed) {
    return hash_bytes((slice){(const char *)&word, sizeof word}, seed);
}

/* Whoever knew the seed could send values that all collide. The system loads a program at a random
 * address, which gives one with nothing to set up or to pass down. */
static uint64_t process_seed(void) {
    static const char landmark;
    return (uintptr_t)&landmark;
}

static uint64_t hash_items(value v) {
    uint64_t hash = v.size;
    for (size_t i = 0; i < v.size; i++) {
        if (v.kind == TYPE_MAP)
            hash += hash_word(value_hash(v.items[2 * i]), value_hash(v.items[2 * i + 1]));
        else
            hash = hash_word(value_hash(v.items[i]), hash);
    }
    return hash;
}

uint64_t value_hash(value v) {
    if (kind_is_nested(v.kind)) return hash_items(v);
    uint64_t seed = process_seed();
    switch (v.kind) {
    case TYPE_NULL: return 0;
    case TYPE_DECIMAL: return decimal_hash(v, seed);
    case TYPE_DOUBLE: return hash_word(double_to_bits(isnan(v.real) ? NAN : v.real), seed);
    case TYPE_STRING:
    case TYPE_BYTES: return hash_bytes(value_slice(v), seed);
    default: return hash_word((uint64_t)v.integer, seed);
    }
}

/* The size of what `v` points to directly. */
static size_t pointed_bytes(value v) {
    if (kind_is_nested(v.kind)) return value_item_count(v) * sizeof(value);
    if (v.kind == TYPE_DECIMAL) return v.size * sizeof *v.limbs;
    return v.kind == TYPE_STRING || v.kind == TYPE_BYTES ? v.size : 0;
}

size_t value_extent(value v) {
    size_t extent = ROUND_UP(pointed_bytes(v), sizeof(uint64_t));
    if (kind_is_nested(v.kind))
        for (size_t i = 0; i < value_item_count(v); i++) extent += value_extent(v.items[i]);
    return extent;
}

/* A value that points to no bytes, cut loose from the memory that it came from. */
static value without_pointer(value v) {
    if (v.kind >= TYPE_STRING) v.bytes = "";
    return v;
}

value value_copy_to(value v, char **space) {
    size_t size = pointed_bytes(v);
    if (size == 0) return without_pointer(v);
    void *copy = memcpy(*space, v.bytes, size);
    *space += ROUND_UP(size, sizeof(uint64_t));
    v.bytes = copy;
    if (kind_is_nested(v.kind)) {
        value *items = copy;
        for (size_t i = 0; i < value_item_count(v); i++) items[i] = value_copy_to(items[i], space);
    }
    return v;
}

value value_copy(arena *a, value v) {
    if (value_is_plain(v)) return v;
    char *space = arena_alloc(a, value_extent(v));
    return space ? value_copy_to(v, &space) : VALUE_NO_MEMORY;
}
