/* letter_case.c - Changes of letter case, as Java makes them.
 *
 * utf8proc maps one character to one. The characters whose upper case is several are those whose
 * case folding is several, so the folding supplies what is missing. */
#include "func/letter_case.h"

#include <utf8proc.h>

#include "base/scan.h"
#include "base/utf8.h"
#include "func/text_units.h"

enum {
    LONGEST_FOLDING = 4,
    CAPITAL_I_WITH_DOT = 0x130,
    COMBINING_DOT_ABOVE = 0x307,
    CAPITAL_SIGMA = 0x3A3,
    FINAL_SIGMA = 0x3C2,
};

/* Changes the case of the letters from `first` to `last` in a word of ASCII. An addition carries
 * into a byte's top bit exactly when the byte is at or above the bound. */
static uint64_t word_flip_case(uint64_t word, char first, char last) {
    uint64_t from_first = word + EACH_BYTE(0x80 - first);
    uint64_t past_last = word + EACH_BYTE(0x7F - last);
    return word ^ ((from_first & ~past_last & EACH_BYTE(0x80)) >> 2);
}

static value flip_ascii_case(arena *a, slice text, char first, char last) {
    char *flipped = arena_alloc(a, text.size);
    if (!flipped) return VALUE_NO_MEMORY;
    size_t i = 0;
    for (; text.size - i >= WORD_BYTES; i += WORD_BYTES) {
        uint64_t word;
        memcpy(&word, text.data + i, WORD_BYTES);
        word = word_flip_case(word, first, last);
        memcpy(flipped + i, &word, WORD_BYTES);
    }
    for (; i < text.size; i++)
        flipped[i] = (char)word_flip_case((uint64_t)text.data[i], first, last);
    return value_string((slice){flipped, text.size});
}

static void append_upper(buffer *out, uint32_t code_point) {
    int32_t folded[LONGEST_FOLDING];
    utf8proc_ssize_t count = 1;
    if (utf8proc_category((int32_t)code_point) != UTF8PROC_CATEGORY_LU)
        count = utf8proc_decompose_char((int32_t)code_point, folded, LONGEST_FOLDING,
                                        UTF8PROC_CASEFOLD, NULL);
    if (count <= 1 || count > LONGEST_FOLDING) {
        folded[0] = (int32_t)code_point;
        count = 1;
    }
    for (utf8proc_ssize_t i = 0; i < count; i++)
        utf8_append(out, (uint32_t)utf8proc_toupper(folded[i]));
}

value text_in_upper_case(arena *a, value text) {
    slice rest = value_slice(text);
    if (LIKELY(ascii_prefix_size(rest) == rest.size)) return flip_ascii_case(a, rest, 'a', 'z');
    buffer out = buffer_in(a);
    buffer_reserve(&out, rest.size);
    while (rest.size && out.size <= VALUE_MAX_BYTES) append_upper(&out, take_code_point(&rest));
    return value_from_buffer(TYPE_STRING, &out);
}

static bool is_cased(uint32_t code_point) {
    utf8proc_category_t category = utf8proc_category((int32_t)code_point);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LT;
}

/* Accents and the like, which do not end a word. */
static bool is_case_ignorable(uint32_t code_point) {
    utf8proc_category_t category = utf8proc_category((int32_t)code_point);
    return code_point == '\'' || code_point == '.' || category == UTF8PROC_CATEGORY_MN ||
           category == UTF8PROC_CATEGORY_ME || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_LM;
}

static bool word_goes_on(slice rest) {
    while (rest.size) {
        uint32_t code_point = take_code_point(&rest);
        if (!is_case_ignorable(code_point)) return is_cased(code_point);
    }
    return false;
}

value text_in_lower_case(arena *a, value text) {
    slice rest = value_slice(text);
    if (LIKELY(ascii_prefix_size(rest) == rest.size)) return flip_ascii_case(a, rest, 'A', 'Z');
    buffer out = buffer_in(a);
    buffer_reserve(&out, rest.size);
    bool is_in_word = false;
    while (rest.size && out.size <= VALUE_MAX_BYTES) {
        uint32_t code_point = take_code_point(&rest);
        bool is_final_sigma = code_point == CAPITAL_SIGMA && is_in_word && !word_goes_on(rest);
        utf8_append(&out,
                    is_final_sigma ? FINAL_SIGMA : (uint32_t)utf8proc_tolower((int32_t)code_point));
        if (code_point == CAPITAL_I_WITH_DOT) utf8_append(&out, COMBINING_DOT_ABOVE);
        if (!is_case_ignorable(code_point)) is_in_word = is_cased(code_point);
    }
    return value_from_buffer(TYPE_STRING, &out);
}

static bool is_whitespace(uint32_t code_point) {
    return code_point == ' ' || (code_point >= '\t' && code_point <= '\r');
}

value text_in_title_case(arena *a, value text) {
    value lower = text_in_lower_case(a, text);
    if (value_is_error(lower)) return lower;
    buffer out = buffer_in(a);
    bool starts_word = true;
    for (slice rest = value_slice(lower); rest.size && out.size <= VALUE_MAX_BYTES;) {
        uint32_t code_point = take_code_point(&rest);
        if (out.size == 0 && is_whitespace(code_point)) continue;
        /* ksqlDB capitalises one unit, which leaves a pair as it is. */
        if (starts_word && code_point <= LAST_SINGLE_UNIT)
            append_upper(&out, code_point);
        else
            utf8_append(&out, code_point);
        starts_word = is_whitespace(code_point);
    }
    return value_from_buffer(TYPE_STRING, &out);
}
