/* time_marks.h - How stream time travels through a task without a record.
 *
 * A time mark is a place in a batch with ROW_TIME_MARK. It keeps its order among the rows, so what
 * it closes does not depend on batch size. Marks come from three places:
 *
 *   - the runtime, by task_advance_time, when a source is idle or another stage has got further;
 *   - an operator that removes a record, under IDLE_TIMEOUT, which leaves a mark in its place;
 *   - an aggregate, whose marks say which of its windows have closed: see window_promise_ms.
 *
 * Every operator passes them on, and the task takes them out of its output. Among the rows of a
 * windowed table, time is measured by WINDOWSTART. */
#pragma once

#include "exec/event_time.h"
#include "exec/op.h"

enum { TIME_MARK_FLAGS = ROW_TIME_MARK | ROW_DELETED };

/* A window's bound as a time. A calendar's may be before 0, and a foreign key's anything. */
static inline int64_t time_of_bound(value bound) {
    return MIN(MAX(bound.integer, 0), EVENT_TIME_MAX_MS);
}

/* `kept` is a view of some rows of `in`. Adds the marks of `in` to it. With `keeps_time` the other
 * rows become marks too, at the time in `start_column` or, for NO_COLUMN, at their own. */
oriel_status time_marks_weave(op *self, const batch *in, bool keeps_time, size_t start_column,
                              batch *kept, oriel_error *err);
