/* axis.h - Round times to mark along a stretch of time. */
#pragma once

#include "cli/inspect/time_labels.h"

enum { MOST_TICKS = 12 };

typedef struct tick {
    int64_t time_ms;
    const char *label;
} tick;

typedef struct axis {
    window_bounds range; /* Both ends are on it, and they differ. */
    tick ticks[MOST_TICKS];
    size_t tick_count;
    int64_t step_ms; /* Nominal, if the ticks are days or months. */
} axis;

/* As many ticks as have room for their labels in that many columns. Steps that fit the windows'
 * `grid_ms` are preferred, unless that is 0. The labels are in `a`. */
axis axis_over(window_bounds range, const time_labels *labels, int64_t grid_ms, size_t columns,
               arena *a);
