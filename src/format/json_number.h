/* json_number.h - What a number in JSON's spelling is worth. */
#pragma once

#include "base/json_scan.h"
#include "base/number.h"
#include "data/decimal.h"

/* The low 64 bits of its whole part, as Java narrows a BigDecimal. */
uint64_t json_number_low_bits(slice source);
/* Appends it as Java prints a BigDecimal: 1.50 stays, 15e2 is 1.5E+3. */
void json_number_append_as_java(buffer *out, slice source);

/* The shortcuts below take the numbers that data mostly holds, and return false for the rest. */

static ALWAYS_INLINE int64_t json_number_signed(const json_number *n, int64_t magnitude) {
    return n->is_negative ? -magnitude : magnitude;
}

/* Its digits, without the point. There are at most INT64_SAFE_DIGITS. */
static ALWAYS_INLINE int64_t json_number_digits(const json_number *n) {
    if (n->fraction.size > 0 && n->whole.size + n->fraction.size <= WORD_BYTES)
        return (int64_t)scan_joined_digits_value(n->whole, n->fraction);
    int64_t whole = (int64_t)scan_digits_value(n->whole);
    if (n->fraction.size == 0) return whole;
    return whole * powers_of_ten[n->fraction.size] + (int64_t)scan_digits_value(n->fraction);
}

static ALWAYS_INLINE bool json_number_to_integer(const json_number *n, type_kind kind, value *out) {
    /* No magnitude is below 0, so the other kinds never pass. */
    static const uint64_t limits[TYPE_ERROR] = {
        [TYPE_INT] = INT32_MAX,
        [TYPE_BIGINT] = INT64_MAX,
        [TYPE_DATE] = INT32_MAX,
        [TYPE_TIMESTAMP] = INT64_MAX,
    };
    if (n->fraction.size > 0 || n->whole.size > INT64_SAFE_DIGITS + 1) return false;
    uint64_t magnitude = scan_digits_value(n->whole);
    if (magnitude >= limits[kind]) return false;
    *out = value_integer(kind, json_number_signed(n, (int64_t)magnitude));
    return true;
}

/* When the digits and the power of ten are both exact as doubles, one division rounds correctly. */
static ALWAYS_INLINE bool json_number_to_double(const json_number *n, value *out) {
    if (n->whole.size + n->fraction.size > INT64_SAFE_DIGITS) return false;
    int64_t digits = json_number_digits(n);
    bool is_negative_zero = n->is_negative & (digits == 0); /* Formats disagree about it. */
    if (digits > INT64_C(1) << 53 || is_negative_zero) return false;
    double divisor = (double)powers_of_ten[n->fraction.size];
    *out = value_double((double)json_number_signed(n, digits) / divisor);
    return true;
}

static ALWAYS_INLINE bool json_number_to_decimal(const json_number *n, const sql_type *type,
                                                 value *out) {
    size_t scale = (size_t)type->scale, precision = (size_t)MIN(type->precision, INT64_SAFE_DIGITS);
    if (n->fraction.size > scale || n->whole.size + scale > precision) return false;
    int64_t unscaled = json_number_digits(n) * powers_of_ten[scale - n->fraction.size];
    *out = decimal_of(json_number_signed(n, unscaled), type->scale);
    return true;
}

static ALWAYS_INLINE bool json_number_to_value(const json_number *n, const sql_type *type,
                                               value *out) {
    if (n->has_exponent) return false;
    if (type->kind == TYPE_DOUBLE) return json_number_to_double(n, out);
    if (type->kind == TYPE_DECIMAL) return json_number_to_decimal(n, type, out);
    return json_number_to_integer(n, type->kind, out);
}
