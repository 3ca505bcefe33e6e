/* posix_tz.h - A zone's yearly rule, written as for the TZ variable: CET-1CEST,M3.5.0,M10.5.0/3. */
#pragma once

#include <stdint.h>

#include "base/slice.h"

enum { LOCAL_TIME_NAME_BYTES = 16, LOCAL_TIME_MAX_OFFSET_SECONDS = 26 * 60 * 60 };

/* One of the times that a zone keeps, such as its summer time. */
typedef struct local_time {
    int32_t offset_seconds; /* East of UTC. */
    char abbreviation[LOCAL_TIME_NAME_BYTES];
} local_time;

typedef enum change_day {
    CHANGE_ON_WEEKDAY,    /* Mm.w.d: weekday d in week w of month m, where week 5 is the last. */
    CHANGE_ON_JULIAN_DAY, /* Jn: from 1, never counting 29 February. */
    CHANGE_ON_YEAR_DAY,   /* n: from 0. */
} change_day;

/* When in each year the clocks change. */
typedef struct clock_change {
    change_day kind;
    int month, week, day;
    int32_t seconds; /* After midnight, by the clock before the change. May span days. */
} clock_change;

typedef struct posix_tz {
    local_time standard, summer;
    bool has_summer;
    clock_change summer_start, summer_end;
} posix_tz;

/* False if malformed, or if it names a summer time without saying when that is. */
bool posix_tz_parse(slice text, posix_tz *out);

/* `epoch_seconds` may be anything that a count of milliseconds can reach. */
const local_time *posix_tz_at(const posix_tz *rule, int64_t epoch_seconds);
