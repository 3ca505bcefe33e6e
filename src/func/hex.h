/* hex.h - Bytes as pairs of hexadecimal digits. */
#pragma once

#include "base/buffer.h"
#include "base/text.h"

#define HEX_LOWER "0123456789abcdef"
#define HEX_UPPER "0123456789ABCDEF"

/* `digits` is HEX_LOWER or HEX_UPPER. */
static inline void hex_append(buffer *out, slice bytes, const char *digits) {
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned char byte = (unsigned char)bytes.data[i];
        buffer_append_char(out, digits[byte >> 4]);
        buffer_append_char(out, digits[byte & 0xF]);
    }
}

/* The byte that the two digits at `index` stand for, or -1 if there are no such two. */
static inline int hex_byte_at(slice text, size_t index) {
    if (index + 2 > text.size) return -1;
    int high = hex_digit_value(text.data[index]), low = hex_digit_value(text.data[index + 1]);
    return high < 0 || low < 0 ? -1 : high << 4 | low;
}
