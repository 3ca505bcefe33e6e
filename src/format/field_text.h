/* field_text.h - Numbers, truths and missing values, as people and spreadsheets write them in a
 * file. None of this applies to a topic's records. */
#pragma once

#include "base/buffer.h"
#include "format/file_dialect.h"

/* Whether the text is a usual mark of a missing value, such as NA, NULL or \N. Such a field is NULL
 * in any column but one of text, where it takes FILE_NULL_TEXT to say so. */
bool field_is_null_mark(slice text);

enum { LONGEST_NULL_MARK = 4 };

/* Whether one of those marks starts with `first`. */
static inline bool field_may_be_null_mark(char first) {
    return first == 'N' || first == 'n' || first == '\\' || first == '#';
}

/* Takes true, yes, t, y and 1, and their opposites, in any letter case. */
bool field_parse_boolean(slice text, bool *out);

/* Takes nan, inf and infinity, in any letter case and with any sign. */
bool field_parse_nonfinite(slice text, double *out);

typedef enum number_reading {
    NUMBER_MALFORMED,
    NUMBER_AMBIGUOUS, /* Such as 1,234 where the decimal mark is not known. */
    NUMBER_READ,
} number_reading;

/* Appends a number as SQL spells it: with no separators of thousands, and with a point. If it
 * `is_whole`, as for an integer column, then 1,234 is not ambiguous. */
number_reading field_respell_number(slice text, decimal_mark mark, bool is_whole, buffer *out);

/* MARK_POINT or MARK_COMMA if the text is a number with only that one. Else MARK_UNKNOWN. */
decimal_mark field_shown_mark(slice text);
