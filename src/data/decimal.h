/* decimal.h - Exact DECIMAL numbers of any size.
 *
 * A decimal is an unscaled integer over 10^scale. The integer is in `integer` whenever it fits
 * there, and only otherwise in `limbs`, lowest first, with `is_negative` as its sign. A value in a
 * column has its type's scale, but GREATEST and LEAST can give a smaller one. Neither the digits
 * nor the scale ever exceed DECIMAL_MAX_PRECISION. Results go in the arena; a failure is an error
 * value. */
#pragma once

#include "data/value.h"

enum { DECIMAL_MOST_LIMBS = DECIMAL_MAX_PRECISION / 19 + 1 };

typedef enum rounding {
    ROUND_NEVER, /* Losing a digit other than 0 is an error. */
    ROUND_HALF_AWAY_FROM_ZERO,
    ROUND_HALF_TO_CEILING,
    ROUND_TO_ZERO,
    ROUND_TO_FLOOR,
    ROUND_TO_CEILING,
} rounding;

static inline value decimal_of(int64_t unscaled, int scale) {
    return (value){.integer = unscaled, .scale = (int16_t)scale, .kind = TYPE_DECIMAL};
}

static inline bool decimal_is_negative(value d) {
    return d.size ? d.is_negative : d.integer < 0;
}

/* Digits with an optional sign, point and exponent. The scale is as written, but at least 0. */
value decimal_parse(arena *a, slice text);
/* Plain digits with the full scale. */
void decimal_append(buffer *out, value d);
double decimal_to_double(value d);
/* As CAST does it: the exact value, rounded to the type's precision and then to its scale. */
value decimal_from_double(arena *a, double number, const sql_type *type);
/* The low 64 bits of the whole part, in two's complement. */
uint64_t decimal_low_bits(value d);

/* The type of a literal: 2.50 is DECIMAL(3, 2) and 0.05 is DECIMAL(3, 2). */
const sql_type *decimal_literal_type(arena *a, value d);
/* Gives `d` the type's scale. An error if it then has more digits than the type's precision. */
value decimal_fit(arena *a, value d, const sql_type *type, rounding mode);
/* decimal_parse, and then decimal_fit. */
value decimal_parse_as(arena *a, slice text, const sql_type *type, rounding mode);
/* Keeps the scale, and leaves only zeros beyond `places` after the point. It may be negative. */
value decimal_round(arena *a, value d, int places, rounding mode);

/* By value: the scales may differ. */
int decimal_compare(value left, value right);
/* Of all the digits, and alike for decimals that compare equal. */
uint64_t decimal_hash(value d, uint64_t seed);
value decimal_negate(arena *a, value d);

/* Each gives the exact result as `type`, or an error if it does not fit without rounding. */
value decimal_add(arena *a, value left, value right, const sql_type *type);
value decimal_subtract(arena *a, value left, value right, const sql_type *type);
value decimal_multiply(arena *a, value left, value right, const sql_type *type);
value decimal_divide(arena *a, value left, value right, const sql_type *type);
value decimal_remainder(arena *a, value left, value right, const sql_type *type);
