/* strict_types.c - Tells a number from a code, and a value that fits from one that would bend. */
#include "format/strict_types.h"

#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "base/text.h"

enum { SHORTEST_PHONE_NUMBER = 8, DOUBLE_MAX_DIGITS = 309 };

static size_t count_digits(slice text) {
    size_t count = 0;
    while (count < text.size && is_digit(text.data[count])) count++;
    return count;
}

static slice without_sign(slice text) {
    return slice_skip(text, slice_starts_with(text, "-") || slice_starts_with(text, "+"));
}

static bool is_digits(slice text) {
    return text.size > 0 && count_digits(text) == text.size;
}

static const char *object_to_code(slice text) {
    slice digits = without_sign(text);
    if (count_digits(digits) > 1 && digits.data[0] == '0') return "its leading zero would be lost";
    if (slice_starts_with(text, "+") && is_digits(digits) && digits.size >= SHORTEST_PHONE_NUMBER)
        return "its + would be lost";
    return NULL;
}

static void drop_zero_fraction(slice *text) {
    slice whole = *text;
    while (slice_ends_with(whole, "0")) whole.size--;
    if (slice_ends_with(whole, ".")) text->size = whole.size - 1;
}

/* A fraction is expected to be rounded, but a whole number may be somebody's id. */
static const char *object_to_double(slice text) {
    double real;
    numeral n;
    if (!parse_double(text, &real)) return NULL;
    if (!parse_numeral(text, &n)) /* Java would also read 12F and 3d. */
        return isfinite(real) ? "it is not a number" : NULL;
    if (isinf(real)) return "it is out of range";
    slice digits = without_sign(text);
    if (!is_digits(digits) || digits.size <= DOUBLE_SAFE_DIGITS) return NULL;
    char exact[DOUBLE_MAX_DIGITS + 1];
    snprintf(exact, sizeof exact, "%.0f", fabs(real));
    return slice_equal(digits, slice_of(exact)) ? NULL : "it would be rounded";
}

const char *strict_objection(slice *text, type_kind kind) {
    slice trimmed = text_trim(*text);
    if (kind == TYPE_BOOLEAN)
        return text_is(*text, "true") || text_is(*text, "false") ? NULL
                                                                 : "it is neither true nor false";
    if (kind == TYPE_DATE && text->size < strlen("2030-01-01")) return "it is not a whole date";
    if (kind_is_temporal(kind))
        return is_digits(without_sign(trimmed)) ? "it is a number, and not ISO 8601" : NULL;
    if (!kind_is_number(kind)) return NULL;
    const char *objection = object_to_code(trimmed);
    if (objection) return objection;
    if (kind_is_integer(kind)) drop_zero_fraction(text);
    return kind == TYPE_DOUBLE ? object_to_double(trimmed) : NULL;
}
