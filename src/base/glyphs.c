/* glyphs.c - Measures text by grapheme clusters, as current terminals do. */
#include "base/glyphs.h"

#include <utf8proc.h>

#include "base/utf8.h"

enum { WIDE = 2, EMOJI_SELECTOR = 0xFE0F };

/* A byte that is not UTF-8 counts as a replacement character. */
static int32_t take_code_point(slice *rest) {
    uint32_t c;
    size_t size = utf8_decode(*rest, &c);
    *rest = slice_skip(*rest, MAX(size, 1));
    return size ? (int32_t)c : UTF8_REPLACEMENT_CHARACTER;
}

/* A flag is a pair of regional indicators. */
static bool makes_emoji(int32_t joined) {
    const utf8proc_property_t *property = utf8proc_get_property(joined);
    return joined == EMOJI_SELECTOR ||
           property->boundclass == UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR;
}

size_t take_glyph(slice *rest) {
    int32_t last = take_code_point(rest), state = 0;
    size_t columns = (size_t)utf8proc_charwidth(last);
    while (rest->size > 0 && (unsigned char)rest->data[0] >= 0x80) {
        slice after = *rest;
        int32_t next = take_code_point(&after);
        if (utf8proc_grapheme_break_stateful(last, next, &state)) break;
        if (makes_emoji(next))
            columns = WIDE;
        else if (utf8proc_get_property(next)->boundclass == UTF8PROC_BOUNDCLASS_SPACINGMARK)
            columns += (size_t)utf8proc_charwidth(next);
        last = next;
        *rest = after;
    }
    return columns;
}

size_t columns_of(slice text) {
    size_t columns = 0;
    while (text.size > 0) columns += take_glyph(&text);
    return columns;
}

void escape_controls_from(buffer *out, size_t start) {
    buffer safe = {0};
    for (slice rest = slice_skip(buffer_slice(out), start); rest.size > 0;) {
        uint32_t c = (uint32_t)take_code_point(&rest);
        if (steers_terminal(c) && c != '\n' && c != '\t')
            buffer_printf(&safe, "\\u%04x", (unsigned)c);
        else
            utf8_append(&safe, c);
    }
    out->size = start;
    buffer_append(out, buffer_slice(&safe));
    out->exhausted |= safe.exhausted;
    buffer_release(&safe);
}
