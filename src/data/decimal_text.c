/* decimal_text.c - Decimals to and from text, and through it to the nearest double. The size of a
 * number is checked before any of it is built, so 1e999999999 costs no more than its text. */
#include "data/decimal.h"

#include "base/number.h"
#include "base/text.h"
#include "data/bignum.h"

/* `scale` may be negative, and then stands for zeros at the end. */
static NEVER_INLINE value parse_big(arena *a, const numeral *n, int64_t scale) {
    slice fraction = n->fraction;
    while (n->whole.size == 0 && slice_starts_with(fraction, "0"))
        fraction = slice_skip(fraction, 1);
    int64_t digit_count = (int64_t)(n->whole.size + fraction.size);
    int64_t zero_count = digit_count ? MAX(-scale, 0) : 0;
    if (digit_count + zero_count > DECIMAL_MAX_PRECISION || scale > DECIMAL_MAX_PRECISION)
        return value_errorf(a, "the number has more than %d digits", DECIMAL_MAX_PRECISION);

    bignum unscaled;
    bignum_set(&unscaled, 0);
    bignum_push_digits(&unscaled, n->whole);
    bignum_push_digits(&unscaled, fraction);
    bignum_multiply_power(&unscaled, 10, (int)zero_count);
    unscaled.is_negative = n->is_negative;
    return bignum_to_decimal(a, &unscaled, (int)MAX(scale, 0));
}

value decimal_parse(arena *a, slice text) {
    numeral n;
    if (!parse_numeral(text, &n))
        return value_errorf(a, "'%.*s' is not a number", SLICE_ARGS(text_excerpt(text)));
    int64_t scale = (int64_t)n.fraction.size - n.exponent, digits;
    if (scale >= 0 && scale <= DECIMAL_MAX_PRECISION && numeral_digits(&n, &digits))
        return decimal_of(n.is_negative ? -digits : digits, (int)scale);
    return parse_big(a, &n, scale);
}

value decimal_parse_as(arena *a, slice text, const sql_type *type, rounding mode) {
    value exact = decimal_parse(a, text);
    return value_is_error(exact) ? exact : decimal_fit(a, exact, type, mode);
}

/* The digits of the unscaled integer, with no sign, somewhere in `text`. */
static slice small_digits(value d, char text[NUMBER_TEXT_BYTES]) {
    return slice_between(text + (d.integer < 0), write_int64(text, d.integer));
}

static slice any_digits(value d, char text[BIGNUM_TEXT_BYTES]) {
    if (d.size == 0) return small_digits(d, text);
    bignum n;
    bignum_from_decimal(&n, d);
    return bignum_take_digits(&n, text);
}

static void append_with_point(buffer *out, slice digits, size_t scale) {
    size_t fraction_size = MIN(digits.size, scale), whole_size = digits.size - fraction_size;
    buffer_append(out, whole_size ? (slice){digits.data, whole_size} : slice_of("0"));
    if (scale == 0) return;
    buffer_append_char(out, '.');
    if (scale > fraction_size) buffer_repeat(out, '0', scale - fraction_size);
    buffer_append(out, slice_skip(digits, whole_size));
}

static NEVER_INLINE void append_big(buffer *out, value d) {
    char text[BIGNUM_TEXT_BYTES];
    append_with_point(out, any_digits(d, text), (size_t)d.scale);
}

void decimal_append(buffer *out, value d) {
    char text[NUMBER_TEXT_BYTES];
    if (decimal_is_negative(d)) buffer_append_char(out, '-');
    if (d.size)
        append_big(out, d);
    else
        append_with_point(out, small_digits(d, text), (size_t)d.scale);
}

static NEVER_INLINE double to_double_big(value d) {
    char text[BIGNUM_TEXT_BYTES];
    slice digits = any_digits(d, text);
    char *end = text + (digits.data - text) + digits.size;
    *end++ = 'e';
    end = write_int64(end, -d.scale);
    double magnitude = 0;
    parse_double(slice_between(digits.data, end), &magnitude);
    return decimal_is_negative(d) ? -magnitude : magnitude;
}

double decimal_to_double(value d) {
    double number;
    if (d.size == 0 && double_from_digits(d.integer, -d.scale, &number)) return number;
    return to_double_big(d);
}
