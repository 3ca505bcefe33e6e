/* window.c - What a query's windows promise to the queries that read their rows. */
#include "plan/window.h"

#include "base/calendar.h"

#define LONGEST_CLOCK_CHANGE_MS (2 * MS_PER_HOUR)

/* Final rows come in order. A window can change for its size and grace, and all that start
 * meanwhile may have given a row. */
static int64_t disorder_ms(const window_plan *w) {
    if (w->is_final || w->kind == WINDOW_SESSION) return 0;
    int64_t open_ms = w->size_ms + w->grace_ms;
    if (w->kind == WINDOW_SLIDING) return open_ms;
    if (w->kind == WINDOW_TUMBLING && w->grace_ms == 0) return 0;
    if (w->calendar && w->calendar->zone) return open_ms + LONGEST_CLOCK_CHANGE_MS;
    if (w->calendar && w->calendar->counts_months) return open_ms;
    return (open_ms - 1) / w->advance_ms * w->advance_ms;
}

window_timing window_timing_of(const window_plan *w) {
    if (w->kind == WINDOW_NONE) return (window_timing){0};
    return (window_timing){.is_known = true,
                           .is_final = w->is_final,
                           .disorder_ms = disorder_ms(w),
                           .settle_ms = window_closing_ms(w, 0)};
}

int64_t window_promise_ms(const window_plan *w, int64_t stream_time_ms) {
    if (w->kind == WINDOW_SESSION) return stream_time_ms;
    int64_t closed_ms = stream_time_ms - w->grace_ms;
    int64_t first_open_ms =
        w->kind == WINDOW_SLIDING ? closed_ms - w->size_ms : window_first_start_ms(w, closed_ms);
    return first_open_ms + disorder_ms(w);
}

/* A change comes with its record. A final row is no older than its window's start, or its session's
 * end. */
int64_t window_row_promise_ms(const window_plan *w, int64_t stream_time_ms) {
    if (!w->is_final) return stream_time_ms;
    if (w->kind == WINDOW_SESSION) return stream_time_ms - w->size_ms - w->grace_ms;
    return window_promise_ms(w, stream_time_ms);
}
