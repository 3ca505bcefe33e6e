/* time_labels.h - Times as briefly as a picture allows, and as --from and --to take them. */
#pragma once

#include "base/buffer.h"
#include "data/window_calendar.h"

typedef struct time_labels {
    bool are_numbers;      /* Milliseconds, as in an example that begins near 0. */
    const time_zone *zone; /* Never NULL. */
    int64_t home_day;      /* Local. Its year goes without saying, */
    bool spans_days;       /* and unless this is set, so does the day. */
} time_labels;

/* For records with times in that range. `zone` may be NULL for UTC. */
time_labels time_labels_for(int64_t earliest_ms, int64_t latest_ms, const time_zone *zone);

/* "Times are in UTC, on 2031-04-05." */
void append_time_convention(buffer *out, const time_labels *labels);

/* The longest of a minute, a second and a millisecond that a time is a multiple of. */
int64_t time_precision_ms(int64_t time_ms);

/* "9000", "14:01", "14:01:42" or "Apr 6 14:01:42.500" */
void append_time(buffer *out, const time_labels *labels, int64_t time_ms);
/* The same, with the digits of `precision_ms` even if they are zeros. */
void append_time_to(buffer *out, const time_labels *labels, int64_t time_ms, int64_t precision_ms);
/* "14:00-14:01" or "Apr 5 00:00 to Apr 6 00:00" */
void append_bounds(buffer *out, const time_labels *labels, window_bounds bounds);
/* For an axis: the date at midnight, and else the time of day. */
void append_tick_label(buffer *out, const time_labels *labels, int64_t time_ms,
                       int64_t precision_ms);

/* Milliseconds since 1970, or ISO 8601. That is in `zone`, if not NULL, unless it has an offset. */
bool parse_time_option(const char *text, const time_zone *zone, int64_t *time_ms);
/* A text that it takes for that time. */
void append_time_option(buffer *out, const time_labels *labels, int64_t time_ms);
