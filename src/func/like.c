/* like.c - Matches LIKE patterns without recursion or allocation.
 *
 * On a mismatch only the latest % takes one more character: whatever an earlier one could gain by
 * growing, the latest can gain too. That holds even though wildcards do not match line breaks,
 * since the nth break of the text must then be the nth of the pattern. */
#include "func/like.h"

#include "func/text_units.h"

/* What a wildcard reads as. No character has these values. */
enum { ANY_ONE = LAST_CODE_POINT + 1, ANY_RUN, NO_ESCAPE };

static bool is_line_break(uint32_t c) {
    return c == '\n' || c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029;
}

static bool ends_in_escape(slice pattern, uint32_t escape) {
    bool is_escaped = false;
    while (pattern.size) is_escaped = take_code_point(&pattern) == escape && !is_escaped;
    return is_escaped;
}

/* Takes the next character of the pattern, or a wildcard. */
static uint32_t take_element(slice *pattern, uint32_t escape) {
    uint32_t c = take_code_point(pattern);
    if (c == escape) return take_code_point(pattern);
    if (c == '%') return ANY_RUN;
    return c == '_' ? ANY_ONE : c;
}

static bool take_match(slice *text, uint32_t element) {
    if (text->size == 0) return false;
    uint32_t c = take_code_point(text);
    return element == ANY_ONE ? !is_line_break(c) : c == element;
}

static bool matches(slice text, slice pattern, uint32_t escape) {
    slice text_after_run = {0}, pattern_after_run = {0};
    while (text.size || pattern.size) {
        if (pattern.size) {
            uint32_t element = take_element(&pattern, escape);
            if (element == ANY_RUN) {
                text_after_run = text;
                pattern_after_run = pattern;
                continue;
            }
            /* A longer run would leave even less text. */
            if (text.size == 0) return false;
            if (take_match(&text, element)) continue;
        }
        if (!take_match(&text_after_run, ANY_ONE)) return false;
        text = text_after_run;
        pattern = pattern_after_run;
    }
    return true;
}

value like_match(slice text, slice pattern, slice escape) {
    uint32_t escape_character = escape.size ? take_code_point(&escape) : NO_ESCAPE;
    if (escape_character != NO_ESCAPE && ends_in_escape(pattern, escape_character))
        return value_error("a LIKE pattern cannot end in its escape character");
    return value_boolean(matches(text, pattern, escape_character));
}
