/* scalar_text.h - The bare text of a scalar, which every text format then quotes in its own way. */
#pragma once

#include "base/number.h"
#include "data/value.h"

typedef enum time_notation {
    TIMES_AS_NUMBERS, /* Days or milliseconds, as in a topic. */
    TIMES_AS_ISO,     /* ISO 8601, as in a file. */
    TIMES_AS_IN_REST, /* As ksqlDB's API has it: with no Z, and numbers inside a STRUCT. */
} time_notation;

/* The room that write_scalar needs. */
enum { SCALAR_TEXT_BYTES = 48 };

/* Writes a DATE, TIME or TIMESTAMP in ISO 8601, and returns the end. */
char *write_temporal(char *out, value v, time_notation times);

/* Copies a short literal, and returns the end. */
static inline char *write_text(char *out, slice text) {
    memcpy(out, text.data, text.size);
    return out + text.size;
}

/* Writes a scalar whose text has a bounded size, and returns the end. Returns NULL for any other
 * value: NULL, DECIMAL, STRING, BYTES and the nested kinds. */
static inline char *write_scalar(char *out, value v, time_notation times) {
    if (LIKELY(kind_is_integer(v.kind))) return write_int64(out, v.integer);
    if (v.kind == TYPE_DOUBLE) return write_double(out, v.real);
    if (v.kind == TYPE_BOOLEAN) return write_text(out, slice_of(v.integer ? "true" : "false"));
    if (!kind_is_temporal(v.kind)) return NULL;
    return times == TIMES_AS_NUMBERS ? write_int64(out, v.integer) : write_temporal(out, v, times);
}

/* Appends any scalar but NULL. BYTES are base64. */
void append_scalar(buffer *out, value v, time_notation times);
