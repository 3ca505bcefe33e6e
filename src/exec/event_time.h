/* event_time.h - Gives rows the time that their TIMESTAMP column says. */
#pragma once

#include "plan/catalog.h"

/* Far beyond any real date, and low enough that adding a window and its grace cannot overflow. */
#define EVENT_TIME_MAX_MS (INT64_C(1) << 62)

/* Sets the time of each row from the source's time column, if it has one. A deleted row that lacks
 * the column keeps its time. A row whose time is missing, unreadable or out of range is removed,
 * and gets a problem, in `a`. So does one that is too far ahead of `now_ms`. */
void event_time_assign(const source_def *source, int64_t now_ms, decoded *in, arena *a);

/* The same for the rows of a query that writes to `sink`. The result is a view of them in `a`. */
oriel_status event_time_reassign(const source_def *sink, const batch *in, arena *a, decoded *out,
                                 oriel_error *err);

/* Whether a problem is one that event_time_assign found. */
static inline bool is_time_problem(const char *problem) {
    return slice_starts_with(slice_of(problem), "the time");
}

#define AHEAD_PROBLEM_END ", which is more than TIMESTAMP_MAX_AHEAD allows"

/* Whether the record was readable, but is set aside for being too far ahead. */
static inline bool is_ahead_problem(const char *problem) {
    return slice_ends_with(slice_of(problem), AHEAD_PROBLEM_END);
}
