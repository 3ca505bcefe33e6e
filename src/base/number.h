/* number.h - Integers and doubles to and from text, as Java reads and writes them. No function
 * here depends on the locale or allocates. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

/* The room that a write_ function needs. It may scribble on all of it. */
enum { NUMBER_TEXT_BYTES = 32 };

/* An optional sign and digits, nothing else. False if malformed or out of range. */
bool parse_int64(slice text, int64_t *out);
/* Java's Double.parseDouble: trims, and takes NaN and Infinity. Correctly rounded. */
bool parse_double(slice text, double *out);

/* Each returns the end of what it wrote, and adds no NUL. */
char *write_int64(char *out, int64_t number);
/* The shortest digits that read back the same, laid out as Java does: 100.0, 1.0E7, NaN. */
char *write_double(char *out, double number);

void append_int64(buffer *out, int64_t number);
void append_double(buffer *out, double number);
