/* window_calendar.h - Where tumbling and hopping windows lie, if not at multiples of a fixed span
 * since 1970: in local time, by the month, or with an offset.
 *
 * Window k runs from position k * advance to k * advance + size, on an axis of local months or
 * milliseconds. A position stands for the first instant at which the zone's clocks show it or have
 * jumped past it. So a local day may have 23 or 25 hours, and windows never leave a gap. */
#pragma once

#include <stdbool.h>

#include "base/time_zone.h"

/* The functions here take times at most about this far from 1970. */
#define CALENDAR_MAX_MS (INT64_C(1) << 62)

/* The start and end that are reported with a result. */
typedef struct window_bounds {
    int64_t start_ms, end_ms;
} window_bounds;

typedef struct window_calendar {
    bool counts_months;
    int64_t size, advance;
    int64_t origin_months, origin_ms; /* Position 0 is that long after local 1970 began. */
    const time_zone *zone;            /* NULL for UTC. */
    const char *text;                 /* As SQL: SIZE 1 DAY, TIME ZONE 'Asia/Seoul' */
} window_calendar;

/* The starts of the oldest and the newest window that hold a time. */
int64_t calendar_first_start_ms(const window_calendar *c, int64_t time_ms);
int64_t calendar_last_start_ms(const window_calendar *c, int64_t time_ms);

int64_t calendar_next_start_ms(const window_calendar *c, int64_t start_ms);
int64_t calendar_end_ms(const window_calendar *c, int64_t start_ms);

/* The stretch around a time in which no window starts or ends. */
window_bounds calendar_pane(const window_calendar *c, int64_t time_ms);
