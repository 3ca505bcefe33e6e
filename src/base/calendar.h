/* calendar.h - The proleptic Gregorian calendar in UTC, and ISO 8601 text. */
#pragma once

#include <stdint.h>

#include "base/slice.h"

#define MS_PER_SECOND INT64_C(1000)
#define MS_PER_MINUTE (60 * MS_PER_SECOND)
#define MS_PER_HOUR (60 * MS_PER_MINUTE)
#define MS_PER_DAY (24 * MS_PER_HOUR)

enum { NANOSECOND_DIGITS = 9 };

/* Division and remainder that round towards negative infinity. `divisor` is positive. */
static inline int64_t floor_div(int64_t n, int64_t divisor) {
    return n / divisor - (n % divisor < 0);
}

static inline int64_t floor_mod(int64_t n, int64_t divisor) {
    return n % divisor + (n % divisor < 0 ? divisor : 0);
}

typedef struct civil_date {
    int64_t year;
    int month, day; /* From 1. */
} civil_date;

/* A day past the end of the month runs on into the next. A result beyond 64 bits wraps. */
int64_t days_from_civil(civil_date date);
civil_date civil_from_days(int64_t days);
int days_in_month(int64_t year, int month);
/* 0 for Sunday to 6 for Saturday. */
int weekday_from_days(int64_t days);
/* The instant `ms` after the start of a day. False if it is beyond 64 bits. */
bool epoch_ms_from_days(int64_t days, int64_t ms, int64_t *epoch_ms);

/* The room that a write_ function needs. Each returns the end of what it wrote, with no NUL. */
enum { TIME_TEXT_BYTES = 40 };
char *write_iso_date(char *out, int64_t days);          /* 2031-04-05 */
char *write_iso_time(char *out, int64_t ms_of_day);     /* 06:07:08.090 */
char *write_iso_timestamp(char *out, int64_t epoch_ms); /* 2031-04-05T06:07:08.090, no Z */

/* What CAST takes. Each returns false for anything else. */
bool parse_sql_date(slice text, int64_t *days);          /* yyyy[-MM[-dd]] */
bool parse_sql_time(slice text, int64_t *ms_of_day);     /* HH:mm[:ss[.f]] */
bool parse_sql_timestamp(slice text, int64_t *epoch_ms); /* Any prefix of a timestamp; offset. */

/* What files hold: a whole date, then optionally T or a space, a time with any fraction, and Z or
 * an offset. Without one it is UTC. */
bool parse_iso_timestamp(slice text, int64_t *epoch_ms);

#define MAX_UTC_OFFSET_MS (18 * MS_PER_HOUR)

/* Z, or a sign and one of h, hh, hhmm, hh:mm, hhmmss and hh:mm:ss. */
bool parse_utc_offset(slice text, int64_t *offset_ms);
