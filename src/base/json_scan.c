/* json_scan.c - The rarer parts of JSON's tokens: escapes and UTF-8. */
#include "base/json_scan.h"

#include "base/utf8.h"

enum {
    UNIT_ESCAPE_BYTES = 6, /* \u00e9 */
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_BITS = 10,
    FIRST_PAIRED_CHARACTER = 0x10000,
};

/* What a backslash and `letter` stand for, or 0. */
static char escaped_char(char letter) {
    switch (letter) {
    case '"':
    case '\\':
    case '/': return letter;
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    default: return 0;
    }
}

/* The UTF-16 unit that a \u escape at `at` stands for, or -1 if there is none. */
static int32_t escaped_unit(const char *at) {
    if (at[0] != '\\' || at[1] != 'u') return -1;
    int32_t unit = 0;
    for (size_t i = 2; i < UNIT_ESCAPE_BYTES; i++) {
        int digit = hex_digit_value(at[i]);
        if (digit < 0) return -1;
        unit = unit * 16 + digit;
    }
    return unit;
}

const char *json_pass_special(const char *at) {
    if (*at == '\\') {
        if (escaped_char(at[1])) return at + 2;
        return escaped_unit(at) < 0 ? at : at + UNIT_ESCAPE_BYTES;
    }
    while ((unsigned char)*at >= 0x80) {
        utf8_sequence sequence = utf8_measure((slice){at, UTF8_LONGEST_SEQUENCE});
        if (!sequence.is_valid) break;
        at += sequence.size;
    }
    return at;
}

static bool is_surrogate(int32_t unit, int32_t half) {
    return unit >= half && unit < half + (1 << SURROGATE_BITS);
}

/* Appends the character of one \u escape, or of a pair. Returns the end of what it read. */
static const char *append_units(buffer *out, const char *at) {
    int32_t character = escaped_unit(at);
    at += UNIT_ESCAPE_BYTES;
    int32_t next = escaped_unit(at);
    if (is_surrogate(character, HIGH_SURROGATE) && is_surrogate(next, LOW_SURROGATE)) {
        character = FIRST_PAIRED_CHARACTER + ((character - HIGH_SURROGATE) << SURROGATE_BITS) +
                    (next - LOW_SURROGATE);
        at += UNIT_ESCAPE_BYTES;
    } else if (is_surrogate(character, HIGH_SURROGATE) || is_surrogate(character, LOW_SURROGATE)) {
        character = UTF8_REPLACEMENT_CHARACTER;
    }
    utf8_append(out, (uint32_t)character);
    return at;
}

slice json_string_text(json_string string, arena *a) {
    if (!string.has_escapes) return string.raw;
    buffer text = buffer_in(a);
    if (!buffer_reserve(&text, string.raw.size)) return slice_of("");
    const char *at = string.raw.data, *end = at + string.raw.size;
    for (const char *escape; (escape = memchr(at, '\\', (size_t)(end - at)));) {
        buffer_append(&text, slice_between(at, escape));
        if (escape[1] == 'u') {
            at = append_units(&text, escape);
        } else {
            buffer_append_char(&text, escaped_char(escape[1]));
            at = escape + 2;
        }
    }
    buffer_append(&text, slice_between(at, end));
    return buffer_slice(&text);
}
