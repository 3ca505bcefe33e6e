/* base64.c - Base64 as RFC 4648 defines it: three bytes as four characters of six bits. */
#include "base/base64.h"

#include <stdint.h>

#include "base/text.h"

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(buffer *out, slice bytes) {
    size_t size = (bytes.size + 2) / 3 * 4;
    char *next = buffer_reserve(out, size);
    if (!next) return;
    for (size_t start = 0; start < bytes.size; start += 3) {
        size_t count = MIN(bytes.size - start, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)(uint8_t)bytes.data[start + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            *next++ = (char)(i <= count ? alphabet[bits >> (18 - 6 * i) & 63] : '=');
    }
    out->size += size;
}

/* The place of `c` in the alphabet, or -1. */
static int character_value(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (is_digit(c)) return c - '0' + 52;
    if (c == '+') return 62;
    return c == '/' ? 63 : -1;
}

bool base64_decode(buffer *out, slice text) {
    size_t count = 0, padding = 0;
    uint32_t bits = 0;
    buffer_reserve(out, text.size / 4 * 3 + 2);
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (c == '\r' || c == '\n') continue;
        if (c == '=') {
            padding++;
            continue;
        }
        int six_bits = character_value(c);
        if (six_bits < 0 || padding) return false;
        bits = bits << 6 | (uint32_t)six_bits;
        size_t place = count++ % 4; /* Each character but a group's first completes a byte. */
        if (place > 0) buffer_append_char(out, (char)(bits >> (6 - 2 * place)));
    }
    size_t missing = ROUND_UP(count, 4) - count;
    return missing < 3 && (padding == 0 || padding == missing);
}
