/* bignum.h - Large integers for DECIMAL, on GMP's lowest layer.
 *
 * A bignum has a fixed size and lives on the stack, because GMP's own integers call malloc and
 * abort when it fails. The caller keeps every result within BIGNUM_MAX_DIGITS. */
#pragma once

#include <gmp.h>

#include "data/value.h"

enum {
    /* The longest is a dividend, which is scaled by the scales of both divisor and quotient. */
    BIGNUM_MAX_DIGITS = 3 * DECIMAL_MAX_PRECISION,
    BIGNUM_MAX_LIMBS = BIGNUM_MAX_DIGITS / 19 + 4,
    BIGNUM_TEXT_BYTES = BIGNUM_MAX_LIMBS * 20,
};

typedef struct bignum {
    bool is_negative; /* Means nothing for zero. */
    mp_size_t size;   /* The highest limb is not 0, so zero has none. */
    mp_limb_t limbs[BIGNUM_MAX_LIMBS];
} bignum;

void bignum_set(bignum *n, int64_t integer);
/* The unscaled integer of a decimal, and back. */
void bignum_from_decimal(bignum *n, value d);
value bignum_to_decimal(arena *a, const bignum *n, int scale);

/* These change the magnitude: they add digits to its end, or multiply it by base^exponent. */
void bignum_push_digits(bignum *n, slice digits);
void bignum_multiply_power(bignum *n, unsigned base, int exponent);
void bignum_increment(bignum *n);
/* Takes up to `most` zeros off the end of the digits, and returns how many. */
int bignum_strip_zeros(bignum *n, int most);

void bignum_add(bignum *n, const bignum *addend);
/* The results must be other objects than the operands. Division truncates. */
void bignum_multiply(bignum *product, const bignum *left, const bignum *right);
void bignum_divide(bignum *quotient, bignum *remainder, const bignum *dividend,
                   const bignum *divisor);

int bignum_compare_magnitudes(const bignum *left, const bignum *right);
/* Zero has no digits. */
int bignum_digit_count(const bignum *n);
/* The digits of the magnitude, somewhere in `text`. This destroys `n`, which must not be zero. */
slice bignum_take_digits(bignum *n, char text[BIGNUM_TEXT_BYTES]);
