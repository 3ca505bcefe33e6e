/* spans.h - Lengths of time in short units: ms, s, min, h and d. */
#pragma once

#include "base/buffer.h"
#include "base/calendar.h"

#define SECONDS(n) ((n)*MS_PER_SECOND)
#define MINUTES(n) ((n)*MS_PER_MINUTE)
#define HOURS(n) ((n)*MS_PER_HOUR)
#define DAYS(n) ((n)*MS_PER_DAY)

/* Takes what append_exact_span writes, SQL's units too, with or without spaces: 90s, 1 h 30 min,
 * 2 DAYS. Only 0 needs no unit. False for anything else, or for more than SQL can state. */
bool parse_short_span(slice text, int64_t *ms);

/* "15 min", "6 h 1 ms" */
void append_exact_span(buffer *out, int64_t ms);
/* In one unit, and whole if that is short: "210 min", "8.7 h". */
void append_rough_span(buffer *out, int64_t ms);
