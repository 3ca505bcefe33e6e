/* window.h - A query's windows: where they lie, and when they close. */
#pragma once

#include "plan/catalog.h"

enum { MAX_WINDOWS_PER_RECORD = 1000000 };

typedef struct window_plan {
    window_kind kind;
    int64_t size_ms; /* For sessions, the gap. With a calendar, this and the next are nominal. */
    int64_t advance_ms, grace_ms, retention_ms;
    const window_calendar *calendar; /* Or NULL. */
    bool is_final;
} window_plan;

/* The least stream time at which a window with that end is closed. */
static inline int64_t window_closing_ms(const window_plan *w, int64_t end_ms) {
    if (window_has_grid(w->kind)) return end_ms + w->grace_ms;
    return end_ms + (w->kind == WINDOW_SESSION ? w->size_ms : 0) + w->grace_ms + 1;
}

static inline int64_t window_least_retention_ms(const window_plan *w) {
    return w->size_ms * (w->kind == WINDOW_SLIDING ? 2 : 1) + w->grace_ms;
}

/* The next five are for windows on a grid. Without a calendar, none starts before 0. */

/* Of the oldest window that holds a time. */
static inline int64_t window_first_start_ms(const window_plan *w, int64_t time_ms) {
    if (UNLIKELY(w->calendar)) return calendar_first_start_ms(w->calendar, time_ms);
    if (time_ms < w->size_ms) return 0;
    return ((time_ms - w->size_ms) / w->advance_ms + 1) * w->advance_ms;
}

static inline int64_t window_last_start_ms(const window_plan *w, int64_t time_ms) {
    if (UNLIKELY(w->calendar)) return calendar_last_start_ms(w->calendar, time_ms);
    return time_ms - time_ms % w->advance_ms;
}

static inline int64_t window_next_start_ms(const window_plan *w, int64_t start_ms) {
    if (UNLIKELY(w->calendar)) return calendar_next_start_ms(w->calendar, start_ms);
    return start_ms + w->advance_ms;
}

static inline int64_t window_end_ms(const window_plan *w, int64_t start_ms) {
    return UNLIKELY(w->calendar) ? calendar_end_ms(w->calendar, start_ms) : start_ms + w->size_ms;
}

/* The stretch around a time in which no window starts or ends. Where the advance does not divide
 * the size, windows end inside each step, and split it. */
static inline window_bounds window_pane(const window_plan *w, int64_t time_ms) {
    if (UNLIKELY(w->calendar)) return calendar_pane(w->calendar, time_ms);
    int64_t step_ms = time_ms - time_ms % w->advance_ms;
    int64_t cut_ms = step_ms + w->size_ms % w->advance_ms;
    return time_ms < cut_ms ? (window_bounds){step_ms, cut_ms}
                            : (window_bounds){cut_ms, step_ms + w->advance_ms};
}

/* Of all the windows that a record could enter, the one that closes last. For a session, that is
 * the one that it would start: it may also join a later one. */
static inline window_bounds window_last_chance(const window_plan *w, int64_t time_ms) {
    if (w->kind == WINDOW_SESSION) return (window_bounds){time_ms, time_ms};
    if (w->kind == WINDOW_SLIDING) return (window_bounds){time_ms, time_ms + w->size_ms};
    int64_t start_ms = window_last_start_ms(w, time_ms);
    return (window_bounds){start_ms, window_end_ms(w, start_ms)};
}

/* How the rows of such windows come. */
window_timing window_timing_of(const window_plan *w);

/* What stream time means for a query that reads those rows, whose own time is their greatest
 * WINDOWSTART: no row that is still to come starts more than their disorder before this. */
int64_t window_promise_ms(const window_plan *w, int64_t stream_time_ms);

/* The same for a reader that goes by the rows' timestamps: its time may be this. */
int64_t window_row_promise_ms(const window_plan *w, int64_t stream_time_ms);
