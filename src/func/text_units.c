/* text_units.c - Measuring, cutting and joining text. ASCII, where a unit is a byte, is passed
 * over a word at a time. */
#include "func/text_units.h"

#include "base/scan.h"
#include "base/text.h"
#include "base/utf8.h"

static const char half_a_pair[] = {HALF_A_PAIR};

size_t ascii_prefix_size(slice text) {
    size_t size = 0;
    while (text.size - size >= WORD_BYTES && !(load_le64(text.data + size) & EACH_BYTE(0x80)))
        size += WORD_BYTES;
    while (size < text.size && is_ascii(text.data[size])) size++;
    return size;
}

uint32_t take_code_point(slice *rest) {
    uint32_t code_point = (unsigned char)rest->data[0];
    size_t size = is_ascii(rest->data[0]) ? 1 : utf8_decode(*rest, &code_point);
    *rest = slice_skip(*rest, MAX(size, 1));
    return code_point;
}

static bool take_escaped_unit(slice *rest, uint32_t *unit) {
    size_t size = strlen("\\uXXXX");
    if (rest->size < size || !slice_starts_with(*rest, "\\u")) return false;
    *unit = 0;
    for (size_t i = strlen("\\u"); i < size; i++) {
        int digit = hex_digit_value(rest->data[i]);
        if (digit < 0) return false;
        *unit = *unit << 4 | (uint32_t)digit;
    }
    *rest = slice_skip(*rest, size);
    return true;
}

bool take_unicode_escape(slice *rest, uint32_t *code_point) {
    if (!take_escaped_unit(rest, code_point)) return false;
    slice after = *rest;
    uint32_t high = *code_point, low;
    if ((high & 0xFC00) == 0xD800 && take_escaped_unit(&after, &low) && (low & 0xFC00) == 0xDC00) {
        *code_point = 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
        *rest = after;
    }
    return true;
}

/* A character's units all count at its first byte. */
static size_t units_at_byte(char byte) {
    return (size_t)!utf8_is_continuation(byte) + ((unsigned char)byte >= 0xF0);
}

size_t units_length(value text) {
    if (text.kind == TYPE_BYTES) return text.size;
    size_t length = ascii_prefix_size(value_slice(text));
    for (size_t i = length; i < text.size; i++) length += units_at_byte(text.bytes[i]);
    return length;
}

/* The whole characters in the first `count` units. *ends_in_pair tells if one more is half in. */
static slice leading_units(slice text, size_t count, bool *ends_in_pair) {
    *ends_in_pair = false;
    if (count >= text.size) return text;
    size_t size = ascii_prefix_size((slice){text.data, count});
    count -= size;
    while (size < text.size && units_at_byte(text.data[size]) <= count)
        count -= units_at_byte(text.data[size++]);
    *ends_in_pair = count > 0 && size < text.size;
    return (slice){text.data, size};
}

value units_range(arena *a, value text, size_t start, size_t count) {
    slice rest = value_slice(text);
    if (count == 0 || start >= rest.size) return value_text(text.kind, slice_of(""));
    if (text.kind == TYPE_BYTES)
        return value_text(TYPE_BYTES, (slice){rest.data + start, MIN(count, rest.size - start)});

    bool starts_in_pair, ends_in_pair;
    rest = slice_skip(rest, leading_units(rest, start, &starts_in_pair).size);
    if (starts_in_pair) take_code_point(&rest);
    value whole = value_string(leading_units(rest, count - starts_in_pair, &ends_in_pair));
    if (LIKELY(!starts_in_pair && !ends_in_pair)) return whole;
    value parts[] = {value_string((slice){half_a_pair, starts_in_pair}), whole,
                     value_string((slice){half_a_pair, ends_in_pair})};
    return text_join(a, TYPE_STRING, parts, LENGTH(parts), slice_of(""));
}

static char *put(char *end, slice bytes) {
    return bytes.size ? mempcpy(end, bytes.data, bytes.size) : end;
}

value text_join(arena *a, type_kind kind, const value *items, size_t count, slice separator) {
    size_t size = 0, joined = 0;
    for (size_t i = 0; i < count; i++)
        if (!value_is_null(items[i])) size += items[i].size + (joined++ ? separator.size : 0);
    if (size > VALUE_MAX_BYTES) return TEXT_TOO_LARGE;
    char *start = arena_alloc(a, size);
    if (!start) return VALUE_NO_MEMORY;
    char *end = start;
    for (size_t i = 0; i < count; i++) {
        if (value_is_null(items[i])) continue;
        end = put(end, value_slice(items[i]));
        if (--joined) end = put(end, separator);
    }
    return value_text(kind, (slice){start, size});
}

static slice next_unit(splitter *s) {
    slice after = s->rest;
    bool is_pair = false;
    if (s->is_bytes)
        after = slice_skip(after, 1);
    else
        is_pair = take_code_point(&after) > LAST_SINGLE_UNIT;
    slice unit = is_pair ? (slice){half_a_pair, 1} : slice_between(s->rest.data, after.data);
    s->is_inside_pair = is_pair && !s->is_inside_pair;
    if (!s->is_inside_pair) s->rest = after;
    s->is_done = s->rest.size == 0;
    return unit;
}

bool splitter_next(splitter *s, slice *piece) {
    if (s->is_done) return false;
    if (s->rest.size > 0 && s->delimiter.size == 0) {
        *piece = next_unit(s);
        return true;
    }
    const char *found =
        s->rest.size ? memmem(s->rest.data, s->rest.size, s->delimiter.data, s->delimiter.size)
                     : NULL;
    *piece = found ? slice_between(s->rest.data, found) : s->rest;
    if (found) s->rest = slice_skip(s->rest, piece->size + s->delimiter.size);
    s->is_done = !found;
    return true;
}

size_t splitter_count(splitter s) {
    size_t count = 0;
    for (slice piece; splitter_next(&s, &piece);) count++;
    return count;
}
