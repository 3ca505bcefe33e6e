/* scalar_text.c - The text of temporals, and of the scalars that can be of any length. */
#include "format/scalar_text.h"

#include "base/base64.h"
#include "base/calendar.h"
#include "data/decimal.h"

_Static_assert(SCALAR_TEXT_BYTES >= MAX((int)NUMBER_TEXT_BYTES, TIME_TEXT_BYTES + 1),
               "a number, or a timestamp and its Z, must fit");

char *write_temporal(char *out, value v) {
    if (v.kind == TYPE_DATE) return write_iso_date(out, v.integer);
    if (v.kind == TYPE_TIME) return write_iso_time(out, v.integer);
    out = write_iso_timestamp(out, v.integer);
    *out++ = 'Z';
    return out;
}

static void append_bounded(buffer *out, value v, time_notation times) {
    char text[SCALAR_TEXT_BYTES];
    const char *end = write_scalar(text, v, times);
    if (end) buffer_append(out, slice_between(text, end));
}

void append_scalar(buffer *out, value v, time_notation times) {
    switch (v.kind) {
    case TYPE_STRING: buffer_append(out, value_slice(v)); break;
    case TYPE_BYTES: base64_encode(out, value_slice(v)); break;
    case TYPE_DECIMAL: decimal_append(out, v); break;
    default: append_bounded(out, v, times); break;
    }
}
