/* field_text.c - A number is spelled out under each decimal mark that it may have. It is ambiguous
 * if both give a number, and they differ. */
#include "format/field_text.h"

#include <math.h>

#include "base/take.h"

enum { GROUP_DIGITS = 3 };

static bool is_one_of(slice text, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (text_is(text, words[i])) return true;
    return false;
}

bool field_is_null_mark(slice text) {
    static const char *const marks[] = {"NA", "N/A", "NULL", "\\N", "#N/A"};
    if (text.size == 0 || !field_may_be_null_mark(text.data[0])) return false;
    return is_one_of(text, marks, LENGTH(marks));
}

bool field_parse_boolean(slice text, bool *out) {
    static const char *const truths[] = {"true", "yes", "t", "y", "1"};
    static const char *const untruths[] = {"false", "no", "f", "n", "0"};
    *out = is_one_of(text, truths, LENGTH(truths));
    return *out || is_one_of(text, untruths, LENGTH(untruths));
}

static bool take_text(slice *rest, const char *text) {
    bool is_there = slice_starts_with(*rest, text);
    if (is_there) *rest = slice_skip(*rest, strlen(text));
    return is_there;
}

/* Returns whether it is a minus. */
static bool take_any_sign(slice *rest) {
    return !take_text(rest, "+") && (take_text(rest, "-") || take_text(rest, "\u2212"));
}

bool field_parse_nonfinite(slice text, double *out) {
    double infinity = take_any_sign(&text) ? -INFINITY : INFINITY;
    *out = text_is(text, "nan") ? NAN : infinity;
    return text_is(text, "nan") || text_is(text, "inf") || text_is(text, "infinity");
}

static slice take_run_of_digits(slice *rest) {
    size_t count = count_leading_digits(*rest, SIZE_MAX);
    *rest = slice_skip(*rest, count);
    return (slice){rest->data - count, count};
}

static const char *separator_at(slice rest, char point) {
    static const char *const separators[] = {",", ".", " ", "'", "\u00A0", "\u202F", "\u2019"};
    for (size_t i = 0; rest.size > 0 && i < LENGTH(separators); i++)
        if (separators[i][0] != point && slice_starts_with(rest, separators[i]))
            return separators[i];
    return NULL;
}

/* A number, taken apart. */
typedef struct spelling {
    bool is_negative;
    slice whole; /* With its separators. */
    slice fraction, exponent;
} spelling;

/* Groups have three digits, except that in India all but the last have two. */
static bool take_whole(slice *rest, char point, slice *whole) {
    slice group = take_run_of_digits(rest);
    const char *start = group.data, *separator = separator_at(*rest, point);
    if (separator && (group.size == 0 || group.size > GROUP_DIGITS || *start == '0')) return false;
    while (separator && take_text(rest, separator)) {
        group = take_run_of_digits(rest);
        bool is_indian = group.size == 2 && *separator == ',' && slice_starts_with(*rest, ",");
        if (group.size != GROUP_DIGITS && !is_indian) return false;
    }
    *whole = slice_between(start, rest->data);
    return true;
}

static bool spell(slice rest, char point, spelling *out) {
    *out = (spelling){.is_negative = take_any_sign(&rest)};
    if (!take_whole(&rest, point, &out->whole)) return false;
    if (take_text(&rest, point == '.' ? "." : ",")) out->fraction = take_run_of_digits(&rest);
    out->exponent = rest;
    if (take_text(&rest, "e") || take_text(&rest, "E")) {
        if (!take_text(&rest, "-")) take_text(&rest, "+");
        if (take_run_of_digits(&rest).size == 0) return false;
    }
    /* No one groups the digits before an exponent. */
    if (out->exponent.size > 0 && out->whole.size > GROUP_DIGITS &&
        !is_digit(out->whole.data[out->whole.size - GROUP_DIGITS - 1]))
        return false;
    return rest.size == 0 && out->whole.size + out->fraction.size > 0;
}

static bool is_zeros(slice digits) {
    return text_count(digits, '0') == digits.size;
}

static void append_spelling(buffer *out, const spelling *s, bool is_whole) {
    if (s->is_negative) buffer_append_char(out, '-');
    for (size_t i = 0; i < s->whole.size; i++)
        if (is_digit(s->whole.data[i])) buffer_append_char(out, s->whole.data[i]);
    if (s->whole.size == 0) buffer_append_char(out, '0');
    if (s->fraction.size > 0 && !(is_whole && is_zeros(s->fraction))) {
        buffer_append_char(out, '.');
        buffer_append(out, s->fraction);
    }
    buffer_append(out, s->exponent);
}

/* Of a number that can be read under either mark. NULL if it is in doubt. */
static const spelling *choose(const spelling *pointed, const spelling *commaed, decimal_mark mark,
                              bool is_whole) {
    const spelling *with_fraction = pointed->fraction.size ? pointed : commaed;
    const spelling *grouped = with_fraction == pointed ? commaed : pointed;
    if (with_fraction->fraction.size == 0) return pointed;
    if (!is_whole) return mark == MARK_LIKELY_POINT && with_fraction == pointed ? pointed : NULL;
    if (mark == MARK_LIKELY_POINT) return grouped == pointed ? pointed : NULL;
    return is_zeros(with_fraction->fraction) ? NULL : grouped;
}

number_reading field_respell_number(slice text, decimal_mark mark, bool is_whole, buffer *out) {
    spelling pointed, commaed;
    bool takes_point = mark != MARK_COMMA && spell(text, '.', &pointed);
    bool takes_comma = mark != MARK_POINT && spell(text, ',', &commaed);
    if (!takes_point && (!takes_comma || mark == MARK_LIKELY_POINT)) return NUMBER_MALFORMED;
    const spelling *chosen = takes_point ? &pointed : &commaed;
    if (takes_point && takes_comma) chosen = choose(&pointed, &commaed, mark, is_whole);
    if (!chosen) return NUMBER_AMBIGUOUS;
    append_spelling(out, chosen, is_whole);
    return NUMBER_READ;
}

decimal_mark field_shown_mark(slice text) {
    spelling pointed, commaed;
    bool takes_point = spell(text, '.', &pointed), takes_comma = spell(text, ',', &commaed);
    if (takes_point && !takes_comma && pointed.fraction.size > 0) return MARK_POINT;
    if (takes_comma && !takes_point && commaed.fraction.size > 0) return MARK_COMMA;
    return MARK_UNKNOWN;
}
