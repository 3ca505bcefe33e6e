/* time_unit.h - The units in which a number counts time since 1970. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

typedef enum time_unit {
    TIME_UNIT_NONE,
    TIME_UNIT_SECONDS,
    TIME_UNIT_MILLISECONDS,
    TIME_UNIT_MICROSECONDS,
    TIME_UNIT_NANOSECONDS,
} time_unit;

/* As TIMESTAMP_UNIT spells it: SECONDS. */
const char *time_unit_name(time_unit unit);
/* By that name in any case, with or without its S. TIME_UNIT_NONE for anything else. */
time_unit time_unit_find(slice name);

/* These two are exact, and round down to a millisecond. False if that is beyond 64 bits, or if the
 * text is not digits with an optional sign, point and exponent. */
bool time_unit_count_to_ms(time_unit unit, int64_t count, int64_t *ms);
bool time_unit_text_to_ms(time_unit unit, slice text, int64_t *ms);

/* Appends the exact number of units in `ms`. */
void time_unit_append(buffer *out, time_unit unit, int64_t ms);
