/* number.h - Integers and doubles to and from text, as Java reads and writes them. No function
 * here depends on the locale or allocates. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

/* The room that a write_ function needs. It may scribble on all of it. */
enum { NUMBER_TEXT_BYTES = 32 };

enum {
    INT64_SAFE_DIGITS = 18,  /* Any number of so many digits fits in an int64_t. */
    DOUBLE_SAFE_DIGITS = 15, /* No two numbers of so many digits round to the same double. */
};

extern HIDDEN const int64_t powers_of_ten[INT64_SAFE_DIGITS + 1];

/* The absolute value, which exists for INT64_MIN too. */
static inline uint64_t int64_magnitude(int64_t number) {
    return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

/* The text of a number, taken apart: -12.50e3. */
typedef struct numeral {
    bool is_negative;
    slice whole, fraction; /* Digits; either may be empty. `whole` has no leading zeros. */
    int64_t exponent;      /* Stops growing once it is beyond the length of any text. */
} numeral;

/* Digits with an optional sign, point and exponent, nothing else. False if malformed. */
bool parse_numeral(slice text, numeral *out);
/* The digits without sign, point or exponent. False if there are more than INT64_SAFE_DIGITS. */
bool numeral_digits(const numeral *n, int64_t *out);

/* The double nearest to digits * 10^exponent. False unless a single operation gives it. */
bool double_from_digits(int64_t digits, int64_t exponent, double *out);

/* An optional sign and digits, nothing else. False if malformed or out of range. */
bool parse_int64(slice text, int64_t *out);
/* Java's Double.parseDouble: trims, and takes NaN and Infinity, but not hexadecimal. Correctly
 * rounded. */
bool parse_double(slice text, double *out);

/* Each returns the end of what it wrote, and adds no NUL. */
char *write_int64(char *out, int64_t number);
/* The shortest digits that read back the same, laid out as Java does: 100.0, 1.0E7, NaN. */
char *write_double(char *out, double number);

void append_int64(buffer *out, int64_t number);
void append_double(buffer *out, double number);
