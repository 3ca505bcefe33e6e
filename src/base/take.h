/* take.h - Takes small things off the front of a text. A call that fails takes nothing. */
#pragma once

#include <stdint.h>

#include "base/text.h"

static inline bool take_char(slice *rest, char wanted) {
    if (rest->size == 0 || rest->data[0] != wanted) return false;
    *rest = slice_skip(*rest, 1);
    return true;
}

/* Takes `word` in any ASCII letter case. */
static inline bool take_word(slice *rest, slice word) {
    if (rest->size < word.size) return false;
    for (size_t i = 0; i < word.size; i++)
        if (to_upper(rest->data[i]) != to_upper(word.data[i])) return false;
    *rest = slice_skip(*rest, word.size);
    return true;
}

/* Takes a + or a -, and gives 1 or -1; 0 if there is neither. */
static inline int take_sign(slice *rest) {
    if (take_char(rest, '+')) return 1;
    return take_char(rest, '-') ? -1 : 0;
}

/* How many digits `text` starts with, counting no further than `most`. */
static inline size_t count_leading_digits(slice text, size_t most) {
    size_t count = 0;
    while (count < most && count < text.size && is_digit(text.data[count])) count++;
    return count;
}

/* Takes as many digits as there are, up to `most`. False if they are fewer than `least`, or
 * too large a number. */
static inline bool take_digits(slice *rest, size_t least, size_t most, int64_t *out) {
    int64_t number = 0;
    size_t count = 0;
    for (; count < most && count < rest->size && is_digit(rest->data[count]); count++) {
        if (number >= INT64_MAX / 10) return false;
        number = number * 10 + (rest->data[count] - '0');
    }
    if (count < least) return false;
    *rest = slice_skip(*rest, count);
    *out = number;
    return true;
}

/* Takes `separator`, unless that is NUL, and then exactly two digits. */
static inline bool take_two_digits_after(slice *rest, char separator, int64_t *out) {
    slice after = *rest;
    if ((separator && !take_char(&after, separator)) || !take_digits(&after, 2, 2, out))
        return false;
    *rest = after;
    return true;
}
