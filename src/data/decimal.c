/* decimal.c - Rounding and arithmetic of decimals.
 *
 * Each operation has two forms. When the operands are in `integer` and the scales are close, it
 * runs in 128 bits, where nothing can overflow. A function named _big does the same for any
 * operands; it is never inlined, as its bignums take much of the stack. */
#include "data/decimal.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/number.h"
#include "data/bignum.h"

typedef __int128 int128;

enum { MANTISSA_BITS = 53 };

#define DIVISION_BY_ZERO value_error("division by zero")

static value too_large(arena *a, const sql_type *type) {
    return value_errorf(a, "the number is too large for DECIMAL(%d, %d)", type->precision,
                        type->scale);
}

static value inexact(arena *a, const sql_type *type) {
    return value_errorf(a, "the number does not fit DECIMAL(%d, %d) without rounding",
                        type->precision, type->scale);
}

static bool is_zero(value d) {
    return d.size == 0 && d.integer == 0;
}

static bool is_small_shift(int digit_count) {
    return digit_count >= 0 && digit_count <= INT64_SAFE_DIGITS;
}

static bool are_small(value left, value right) {
    return (left.size | right.size) == 0 && is_small_shift(abs(left.scale - right.scale));
}

static int128 small_at_scale(value d, int scale) {
    return (int128)d.integer * powers_of_ten[scale - d.scale];
}

static void load_at_scale(bignum *n, value d, int scale) {
    bignum_from_decimal(n, d);
    bignum_multiply_power(n, 10, scale - d.scale);
}

/* Whether a number that lost digits other than 0 moves away from zero. `against_half` compares
 * what was lost with half a unit. */
static bool rounds_away(rounding mode, bool is_negative, int against_half) {
    switch (mode) {
    case ROUND_HALF_AWAY_FROM_ZERO: return against_half >= 0;
    case ROUND_HALF_TO_CEILING: return is_negative ? against_half > 0 : against_half >= 0;
    case ROUND_TO_FLOOR: return is_negative;
    case ROUND_TO_CEILING: return !is_negative;
    default: return false;
    }
}

/* Takes `count` digits off the end. False if the mode forbids that. */
static bool drop_digits(int64_t *n, int count, rounding mode) {
    int64_t unit = powers_of_ten[count], lost = *n % unit;
    *n /= unit;
    if (lost == 0) return true;
    if (rounds_away(mode, lost < 0, COMPARE(2 * llabs(lost), unit))) *n += lost < 0 ? -1 : 1;
    return mode != ROUND_NEVER;
}

static NEVER_INLINE bool drop_digits_big(bignum *n, int count, rounding mode) {
    if (count <= 0) return true;
    bignum unit, kept, lost;
    bignum_set(&unit, 1);
    bignum_multiply_power(&unit, 10, count);
    bignum_divide(&kept, &lost, n, &unit);
    bignum_set(n, 0);
    bignum_add(n, &kept);
    if (lost.size == 0) return true;
    n->is_negative = lost.is_negative;
    bignum_multiply_power(&lost, 2, 1);
    if (rounds_away(mode, n->is_negative, bignum_compare_magnitudes(&lost, &unit)))
        bignum_increment(n);
    return mode != ROUND_NEVER;
}

static value fit_big(arena *a, bignum *n, int scale, const sql_type *type, rounding mode) {
    if (type->scale > DECIMAL_MAX_PRECISION) return too_large(a, type);
    if (!drop_digits_big(n, scale - type->scale, mode)) return inexact(a, type);
    bignum_multiply_power(n, 10, type->scale - scale);
    if (bignum_digit_count(n) > MIN(type->precision, DECIMAL_MAX_PRECISION))
        return too_large(a, type);
    return bignum_to_decimal(a, n, type->scale);
}

static NEVER_INLINE value fit_value_big(arena *a, value d, const sql_type *type, rounding mode) {
    bignum n;
    bignum_from_decimal(&n, d);
    return fit_big(a, &n, d.scale, type, mode);
}

/* Whether an integer at the type's scale is a value of the type that needs no limbs. */
static bool fits_small(int128 n, const sql_type *type) {
    if (n != (int64_t)n || type->scale > DECIMAL_MAX_PRECISION) return false;
    return type->precision > INT64_SAFE_DIGITS ||
           int64_magnitude((int64_t)n) < (uint64_t)powers_of_ten[type->precision];
}

value decimal_fit(arena *a, value d, const sql_type *type, rounding mode) {
    int shift = type->scale - d.scale;
    if (d.size == 0 && is_small_shift(abs(shift))) {
        int64_t kept = d.integer;
        if (shift < 0 && !drop_digits(&kept, -shift, mode)) return inexact(a, type);
        int128 n = (int128)kept * powers_of_ten[MAX(shift, 0)];
        if (fits_small(n, type)) return decimal_of((int64_t)n, type->scale);
    }
    return fit_value_big(a, d, type, mode);
}

static NEVER_INLINE value round_big(arena *a, value d, int count, rounding mode) {
    const sql_type widest = {
        .kind = TYPE_DECIMAL, .precision = DECIMAL_MAX_PRECISION, .scale = d.scale};
    bignum n;
    bignum_from_decimal(&n, d);
    if (!drop_digits_big(&n, count, mode)) return inexact(a, &widest);
    return fit_big(a, &n, d.scale - count, &widest, ROUND_NEVER);
}

value decimal_round(arena *a, value d, int places, rounding mode) {
    if (places >= d.scale) return d;
    /* No number reaches further left, so the result is the same for any lower place. */
    int count = d.scale - MAX(places, -DECIMAL_MAX_PRECISION - 1);
    int64_t n = d.integer;
    if (d.size == 0 && is_small_shift(count) && drop_digits(&n, count, mode) &&
        !__builtin_mul_overflow(n, powers_of_ten[count], &n))
        return decimal_of(n, d.scale);
    return round_big(a, d, count, mode);
}

static NEVER_INLINE value from_double_big(arena *a, double number, const sql_type *type) {
    int exponent;
    bignum n;
    bignum_set(&n, (int64_t)ldexp(frexp(number, &exponent), MANTISSA_BITS));
    exponent -= MANTISSA_BITS;
    int scale = MAX(-exponent, 0); /* 2^-k is 5^k / 10^k. */
    bignum_multiply_power(&n, 2, exponent);
    bignum_multiply_power(&n, 5, scale);

    int excess = MAX(bignum_digit_count(&n) - type->precision, 0);
    drop_digits_big(&n, excess, ROUND_HALF_AWAY_FROM_ZERO);
    return fit_big(a, &n, scale - excess, type, ROUND_HALF_AWAY_FROM_ZERO);
}

value decimal_from_double(arena *a, double number, const sql_type *type) {
    if (!isfinite(number)) return value_error("a DECIMAL cannot be NaN or infinite");
    if (type->precision <= DOUBLE_SAFE_DIGITS) {
        double unit = (double)powers_of_ten[type->scale], n = rint(number * unit);
        if (fabs(n) < (double)powers_of_ten[type->precision] && n / unit == number)
            return decimal_of((int64_t)n, type->scale);
    }
    return from_double_big(a, number, type);
}

static NEVER_INLINE uint64_t low_bits_big(value d) {
    bignum n;
    bignum_from_decimal(&n, d);
    drop_digits_big(&n, d.scale, ROUND_TO_ZERO);
    if (n.size == 0) return 0;
    return n.is_negative ? -n.limbs[0] : n.limbs[0];
}

uint64_t decimal_low_bits(value d) {
    if (d.size || !is_small_shift(d.scale)) return low_bits_big(d);
    return (uint64_t)(d.integer / powers_of_ten[d.scale]);
}

const sql_type *decimal_literal_type(arena *a, value d) {
    bignum n;
    bignum_from_decimal(&n, d);
    int digit_count = bignum_digit_count(&n);
    return type_decimal(a, MAX(digit_count, d.scale + 1), d.scale);
}

static NEVER_INLINE int compare_big(value left, value right, int scale) {
    bool is_negative = decimal_is_negative(left);
    if (is_negative != decimal_is_negative(right)) return is_negative ? -1 : 1;
    bignum l, r;
    load_at_scale(&l, left, scale);
    load_at_scale(&r, right, scale);
    int order = bignum_compare_magnitudes(&l, &r);
    return is_negative ? -order : order;
}

int decimal_compare(value left, value right) {
    int scale = MAX(left.scale, right.scale);
    if (!are_small(left, right)) return compare_big(left, right, scale);
    int128 l = small_at_scale(left, scale), r = small_at_scale(right, scale);
    return COMPARE(l, r);
}

uint64_t decimal_hash(value d, uint64_t seed) {
    bignum n;
    bignum_from_decimal(&n, d);
    int scale = d.scale - bignum_strip_zeros(&n, d.scale);
    slice digits = {(const char *)n.limbs, (size_t)n.size * sizeof *n.limbs};
    return hash_bytes(digits, seed + (uint64_t)scale) + n.is_negative;
}

static NEVER_INLINE value negate_big(arena *a, value d) {
    bignum n;
    bignum_from_decimal(&n, d);
    n.is_negative = !n.is_negative;
    return bignum_to_decimal(a, &n, d.scale);
}

value decimal_negate(arena *a, value d) {
    if (d.size || d.integer == INT64_MIN) return negate_big(a, d);
    return decimal_of(-d.integer, d.scale);
}

/* Whether an exact result at `scale` is a value of the type as it stands. */
static bool is_small_result(int128 n, int scale, const sql_type *type) {
    return scale == type->scale && fits_small(n, type);
}

static NEVER_INLINE value add_big(arena *a, value left, value right, const sql_type *type) {
    int scale = MAX(left.scale, right.scale);
    bignum sum, addend;
    load_at_scale(&sum, left, scale);
    load_at_scale(&addend, right, scale);
    bignum_add(&sum, &addend);
    return fit_big(a, &sum, scale, type, ROUND_NEVER);
}

value decimal_add(arena *a, value left, value right, const sql_type *type) {
    if (are_small(left, right)) {
        int scale = MAX(left.scale, right.scale);
        int128 sum = small_at_scale(left, scale) + small_at_scale(right, scale);
        if (is_small_result(sum, scale, type)) return decimal_of((int64_t)sum, scale);
    }
    return add_big(a, left, right, type);
}

value decimal_subtract(arena *a, value left, value right, const sql_type *type) {
    value negated = decimal_negate(a, right);
    return value_is_error(negated) ? negated : decimal_add(a, left, negated, type);
}

static NEVER_INLINE value multiply_big(arena *a, value left, value right, const sql_type *type) {
    bignum l, r, product;
    bignum_from_decimal(&l, left);
    bignum_from_decimal(&r, right);
    bignum_multiply(&product, &l, &r);
    return fit_big(a, &product, left.scale + right.scale, type, ROUND_NEVER);
}

value decimal_multiply(arena *a, value left, value right, const sql_type *type) {
    if ((left.size | right.size) == 0) {
        int scale = left.scale + right.scale;
        int128 product = (int128)left.integer * right.integer;
        if (is_small_result(product, scale, type)) return decimal_of((int64_t)product, scale);
    }
    return multiply_big(a, left, right, type);
}

/* Divides so that the quotient has `scale`. Returns the scale of the remainder. */
static NEVER_INLINE int divide_at_scale(bignum *quotient, bignum *remainder, value left,
                                        value right, int scale) {
    int dividend_scale = MAX(left.scale, right.scale + scale);
    bignum dividend, divisor;
    load_at_scale(&dividend, left, dividend_scale);
    load_at_scale(&divisor, right, dividend_scale - scale);
    bignum_divide(quotient, remainder, &dividend, &divisor);
    return dividend_scale;
}

static NEVER_INLINE value divide_big(arena *a, value left, value right, const sql_type *type) {
    if (type->scale > DECIMAL_MAX_PRECISION) return too_large(a, type);
    bignum quotient, remainder;
    divide_at_scale(&quotient, &remainder, left, right, type->scale);
    if (remainder.size) return inexact(a, type);
    return fit_big(a, &quotient, type->scale, type, ROUND_NEVER);
}

value decimal_divide(arena *a, value left, value right, const sql_type *type) {
    if (is_zero(right)) return DIVISION_BY_ZERO;
    int dividend_scale = right.scale + type->scale;
    if ((left.size | right.size) == 0 && is_small_shift(dividend_scale - left.scale)) {
        int128 dividend = small_at_scale(left, dividend_scale), quotient = dividend / right.integer;
        if (quotient * right.integer != dividend) return inexact(a, type);
        if (fits_small(quotient, type)) return decimal_of((int64_t)quotient, type->scale);
    }
    return divide_big(a, left, right, type);
}

static NEVER_INLINE value remainder_big(arena *a, value left, value right, const sql_type *type) {
    bignum quotient, remainder;
    int scale = divide_at_scale(&quotient, &remainder, left, right, 0);
    return fit_big(a, &remainder, scale, type, ROUND_NEVER);
}

value decimal_remainder(arena *a, value left, value right, const sql_type *type) {
    if (is_zero(right)) return DIVISION_BY_ZERO;
    if (are_small(left, right)) {
        int scale = MAX(left.scale, right.scale);
        int128 remainder = small_at_scale(left, scale) % small_at_scale(right, scale);
        if (is_small_result(remainder, scale, type)) return decimal_of((int64_t)remainder, scale);
    }
    return remainder_big(a, left, right, type);
}
