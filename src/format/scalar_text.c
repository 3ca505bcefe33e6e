/* scalar_text.c - The text of temporals, and of the scalars that can be of any length. */
#include "format/scalar_text.h"

#include "base/base64.h"
#include "base/calendar.h"
#include "data/decimal.h"

_Static_assert(SCALAR_TEXT_BYTES >= MAX((int)NUMBER_TEXT_BYTES, TIME_TEXT_BYTES + 1),
               "a number, or a timestamp and its Z, must fit");

/* It has no milliseconds, and no seconds if they are zero. */
static char *write_short_time(char *out, int64_t ms_of_day) {
    bool has_seconds = ms_of_day % MS_PER_MINUTE >= MS_PER_SECOND;
    return write_iso_time(out, ms_of_day) - strlen(has_seconds ? ".000" : ":00.000");
}

char *write_temporal(char *out, value v, time_notation times) {
    if (v.kind == TYPE_DATE) return write_iso_date(out, v.integer);
    if (v.kind == TYPE_TIME)
        return (times == TIMES_AS_ISO ? write_iso_time : write_short_time)(out, v.integer);
    out = write_iso_timestamp(out, v.integer);
    if (times == TIMES_AS_ISO) *out++ = 'Z';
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
