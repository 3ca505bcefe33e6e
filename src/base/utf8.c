/* utf8.c - Decoding, checking and ordering UTF-8. */
#include "base/utf8.h"

#include <utf8proc.h>

size_t utf8_decode(slice text, uint32_t *code_point) {
    utf8proc_int32_t decoded = 0;
    utf8proc_ssize_t size =
        utf8proc_iterate((const uint8_t *)text.data, (utf8proc_ssize_t)text.size, &decoded);
    *code_point = size > 0 ? (uint32_t)decoded : UTF8_REPLACEMENT_CHARACTER;
    return size > 0 ? (size_t)size : 0;
}

void utf8_append(buffer *out, uint32_t code_point) {
    char *end = buffer_reserve(out, UTF8_LONGEST_SEQUENCE);
    if (end) out->size += (size_t)utf8proc_encode_char((int32_t)code_point, (uint8_t *)end);
}

static size_t valid_prefix(slice text) {
    size_t i = 0;
    while (i < text.size) {
        bool ascii = (unsigned char)text.data[i] < 0x80;
        utf8_sequence next = ascii ? (utf8_sequence){1, true} : utf8_measure(slice_skip(text, i));
        if (!next.is_valid) break;
        i += next.size;
    }
    return i;
}

bool utf8_is_valid(slice text) {
    return valid_prefix(text) == text.size;
}

void utf8_append_repaired(buffer *out, slice text) {
    for (;;) {
        size_t valid = valid_prefix(text);
        buffer_append(out, (slice){text.data, valid});
        if (valid == text.size) return;
        utf8_append(out, UTF8_REPLACEMENT_CHARACTER);
        text = slice_skip(text, valid + utf8_measure(slice_skip(text, valid)).size);
    }
}

void utf8_drop_byte_order_mark(buffer *text) {
    static const char mark[] = "\xEF\xBB\xBF";
    if (!slice_starts_with(buffer_slice(text), mark)) return;
    text->size -= strlen(mark);
    memmove(text->data, text->data + strlen(mark), text->size);
}

slice utf8_cut(slice text, size_t size) {
    if (text.size <= size) return text;
    while (size > 0 && utf8_is_continuation(text.data[size])) size--;
    return (slice){text.data, size};
}

/* Byte order is code point order. UTF-16 differs in one way: U+E000 to U+FFFF, which start with
 * 0xEE or 0xEF, come after the characters that need two units. */
static int utf16_rank(char byte) {
    unsigned char b = (unsigned char)byte;
    return b == 0xEE || b == 0xEF ? b + 0x10 : b;
}

int utf8_compare_as_utf16(slice a, slice b) {
    size_t shared = MIN(a.size, b.size);
    for (size_t i = 0; i < shared; i++)
        if (a.data[i] != b.data[i]) return utf16_rank(a.data[i]) - utf16_rank(b.data[i]);
    return COMPARE(a.size, b.size);
}
