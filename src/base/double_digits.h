/* double_digits.h - Exact conversion between doubles and digits, for number.c alone. */
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes the shortest text that reads back as `number`, in the form 1.25e+02. Returns its end. */
char *double_digits_write(char *out, char *limit, double number);

/* Reads a valid numeral that has no sign. False if it overflows, or underflows to zero. */
bool double_digits_read(const char *start, const char *end, double *out);

#ifdef __cplusplus
}
#endif
