/* text_units.h - STRING and BYTES values as Java counts them: in UTF-16 units and in bytes.
 *
 * Strings are stored as UTF-8, where a character above U+FFFF is one thing but counts as two
 * units. Half of one cannot be stored, so it becomes the `?` that Java would write for it. */
#pragma once

#include "data/value.h"

#define HALF_A_PAIR '?'
#define TEXT_TOO_LARGE value_error("the result would be larger than 64 MiB")
#define TOO_MANY_PIECES value_error("the result would have more than 4194304 items")

_Static_assert(VALUE_MAX_BYTES == 64 << 20 && VALUE_MAX_ITEMS == 4194304,
               "the messages state these");

enum { LAST_SINGLE_UNIT = 0xFFFF, LAST_CODE_POINT = 0x10FFFF };

static inline bool is_surrogate(uint32_t unit) {
    return unit >= 0xD800 && unit <= 0xDFFF;
}

static inline bool is_ascii(char byte) {
    return (unsigned char)byte < 0x80;
}

/* How many bytes of ASCII `text` starts with. */
size_t ascii_prefix_size(slice text);

/* Takes the first character of valid text that is not empty. */
uint32_t take_code_point(slice *rest);
/* Takes \uXXXX, or two of them that make a pair. False, taking nothing, if there is none. */
bool take_unicode_escape(slice *rest, uint32_t *code_point);

size_t units_length(value text);
/* Up to `count` units from `start`, which counts from 0. Either may be past the end. */
value units_range(arena *a, value text, size_t start, size_t count);

/* The values one after another, with `separator` between them. NULLs are skipped. */
value text_join(arena *a, type_kind kind, const value *items, size_t count, slice separator);

/* Walks the pieces between delimiters, empty ones included. An empty delimiter gives each unit. */
typedef struct splitter {
    slice rest, delimiter;
    bool is_bytes;
    bool is_inside_pair, is_done;
} splitter;

static inline splitter splitter_of(value text, slice delimiter) {
    return (splitter){value_slice(text), delimiter, .is_bytes = text.kind == TYPE_BYTES};
}

bool splitter_next(splitter *s, slice *piece);
/* How many pieces are still to come. */
size_t splitter_count(splitter s);
