/* utf8.h - UTF-8 text. Every STRING in the engine is valid UTF-8: readers see to that. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "base/bytes.h"

enum { UTF8_REPLACEMENT_CHARACTER = 0xFFFD, UTF8_LONGEST_SEQUENCE = 4 };

static inline bool utf8_is_continuation(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

typedef struct utf8_sequence {
    size_t size; /* If not valid, the bytes that Java replaces by one U+FFFD. */
    bool is_valid;
} utf8_sequence;

/* Checks the sequence that `text` starts with. Its first byte is not ASCII. */
static inline utf8_sequence utf8_measure(slice text) {
    unsigned char lead = (unsigned char)text.data[0];
    if (lead < 0xC2 || lead > 0xF4 || text.size == 1) return (utf8_sequence){1, false};
    unsigned char second = (unsigned char)text.data[1];
    bool is_overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
    if (is_overlong || (lead == 0xF4 && second >= 0x90)) return (utf8_sequence){1, false};
    size_t needed = 2 + (size_t)(lead >= 0xE0) + (size_t)(lead >= 0xF0), size = 1;
    while (size < needed && size < text.size && utf8_is_continuation(text.data[size])) size++;
    bool is_surrogate = lead == 0xED && second >= 0xA0;
    return (utf8_sequence){size, size == needed && !is_surrogate};
}

/* Reads the character that `text` starts with. Returns its size, or 0 if it is not valid. */
size_t utf8_decode(slice text, uint32_t *code_point);
void utf8_append(buffer *out, uint32_t code_point);
bool utf8_is_valid(slice text);

/* A quicker test for the usual valid text. */
static inline bool text_is_ascii(slice text) {
    uint32_t seen = 0;
    if (text.size < sizeof seen) {
        for (size_t i = 0; i < text.size; i++) seen |= (unsigned char)text.data[i];
    } else {
        seen = load_le32(text.data + text.size - sizeof seen);
        for (size_t i = 0; i + sizeof seen < text.size; i += sizeof seen)
            seen |= load_le32(text.data + i);
    }
    return (seen & 0x80808080) == 0;
}

/* Appends `text` with U+FFFD in place of whatever is not valid. */
void utf8_append_repaired(buffer *out, slice text);

/* Removes U+FEFF from the start of a file's text, where some editors put it. */
void utf8_drop_byte_order_mark(buffer *text);

/* The longest prefix of at most `size` bytes that does not end inside a character. */
slice utf8_cut(slice text, size_t size);

/* Orders valid text by UTF-16 units, as Java does. */
int utf8_compare_as_utf16(slice a, slice b);
