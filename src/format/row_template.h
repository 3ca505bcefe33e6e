/* row_template.h - The inner loop of every writer of JSON and CSV.
 *
 * What stands between the values of a row is the same each time, so it is prepared once. Room is
 * reserved once a row, and short values are written through a raw pointer. Only a value that is
 * long or needs escapes goes through the buffer, after which the room is reserved anew. */
#pragma once

#include "format/scalar_text.h"

enum {
    SHORT_STRING_BYTES = 64,
    SHORT_VALUE_BYTES = MAX(SHORT_STRING_BYTES, (int)SCALAR_TEXT_BYTES) + 2, /* With quotes. */
    PREFIX_CHUNK_BYTES = 32, /* Prefixes are padded to this, and copied in whole chunks. */
};

typedef struct template_slot {
    slice prefix;
    size_t column;
    const sql_type *type;
} template_slot;

/* A zeroed template is empty. */
typedef struct row_template {
    template_slot *slots;
    size_t slot_count;
    size_t room; /* For a row whose values are all short. */
} row_template;

/* Adds a column, and a copy of the text that goes before it. The template lives in `a`. */
oriel_status row_template_add(row_template *t, arena *a, slice prefix, size_t column,
                              const sql_type *type, oriel_error *err);

/* Writes a value in SHORT_VALUE_BYTES and returns the end, or returns NULL to decline. */
typedef char *write_short_fn(const void *style, const template_slot *slot, value v, char *out);
/* Appends a value that was declined. */
typedef void append_long_fn(const void *style, const template_slot *slot, value v, buffer *out);

/* How a format spells values. Pass a constant, so that both functions can be inlined. */
typedef struct value_spelling {
    write_short_fn *write_short;
    append_long_fn *append_long;
} value_spelling;

static inline char *write_prefix(char *out, slice prefix) {
    memcpy(out, prefix.data, PREFIX_CHUNK_BYTES);
    for (size_t i = PREFIX_CHUNK_BYTES; UNLIKELY(i < prefix.size); i += PREFIX_CHUNK_BYTES)
        memcpy(out + i, prefix.data + i, PREFIX_CHUNK_BYTES);
    return out + prefix.size;
}

/* Appends one row and then `ending`. `style` is passed on to the spelling. */
static ALWAYS_INLINE void row_template_write(const row_template *t, value_spelling spelling,
                                             const void *style, value *const *columns, size_t row,
                                             slice ending, buffer *out) {
    size_t room = t->room + ending.size;
    char *at = buffer_reserve(out, room);
    const template_slot *slots = t->slots;
    for (size_t i = 0, count = t->slot_count; at && i < count; i++) {
        const template_slot *slot = &slots[i];
        value v = columns[slot->column][row];
        char *start = write_prefix(at, slot->prefix);
        at = spelling.write_short(style, slot, v, start);
        if (LIKELY(at)) continue;
        out->size = (size_t)(start - out->data);
        spelling.append_long(style, slot, v, out);
        at = buffer_reserve(out, room);
    }
    if (!at) return;
    for (size_t i = 0; i < ending.size; i++) *at++ = ending.data[i];
    out->size = (size_t)(at - out->data);
}
