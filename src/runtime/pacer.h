/* pacer.h - Says when the clock is to act on a query: when its input has been quiet for long enough
 * that stream time moves on, and when the changes that it holds are due.
 *
 * A `clock_ms` is on a clock that never jumps, so setting the system's closes no window. */
#pragma once

#include "plan/plan.h"

typedef struct pacer {
    int64_t heard_ms; /* The latest time of the input, or -1. Quiet moves it on. */
    bool is_quiet;
    int64_t quiet_since_ms, heard_before_quiet_ms;
    int64_t next_release_ms; /* 0 before the first look. */
} pacer;

#define PACER_START ((pacer){.heard_ms = -1})

/* For records that have been taken. `source` is NULL if they are rows of another stage. */
void pacer_hear(pacer *p, const source_def *source, const batch *rows);

/* Whether the input has been caught up and quiet for the timeout. If so, `heard_ms` is now the time
 * of the last record plus all the time since. */
bool pacer_is_idle(pacer *p, int64_t timeout_ms, bool is_caught_up, int64_t clock_ms);

/* True once in each interval. */
bool pacer_is_due(pacer *p, int64_t every_ms, int64_t clock_ms);
