/* utf8.h - UTF-8 text. Every STRING in the engine is valid UTF-8: readers see to that. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

static inline bool utf8_is_continuation(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Reads the character that `text` starts with. Returns its size, or 0 if it is not valid. */
size_t utf8_decode(slice text, uint32_t *code_point);
void utf8_append(buffer *out, uint32_t code_point);
bool utf8_is_valid(slice text);
/* Appends `text` with U+FFFD in place of whatever is not valid. */
void utf8_append_repaired(buffer *out, slice text);

/* Removes U+FEFF from the start of a file's text, where some editors put it. */
void utf8_drop_byte_order_mark(buffer *text);

/* The longest prefix of at most `size` bytes that does not end inside a character. */
slice utf8_cut(slice text, size_t size);

/* Orders valid text by UTF-16 units, as Java does. */
int utf8_compare_as_utf16(slice a, slice b);
