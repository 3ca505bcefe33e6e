/* window_tables.c - Tumbling windows, and hopping windows under EMIT CHANGES: a hash table of
 * accumulators for each open window, dropped whole when the window closes.
 *
 * A window [start, end) is closed once stream time >= end + grace. A record goes to each open
 * window that holds it, oldest first. For hopping windows that work is owed anyway, since each
 * gives a row; under EMIT FINAL it is not, and hopping_final.c avoids it. */
#include <stdlib.h>

#include "exec/aggregator.h"
#include "state/timeline.h"

typedef struct open_window {
    int64_t start_ms;
    key_table groups; /* Of accumulators. */
} open_window;

typedef struct window_tables {
    aggregator base;
    timeline windows;    /* Of open_window. */
    open_window *recent; /* The last one used, or NULL. */
} window_tables;

static window_bounds bounds_of(const aggregator *a, const open_window *window) {
    return (window_bounds){window->start_ms, window->start_ms + a->window.size_ms};
}

static int64_t closing_ms(const aggregator *a, int64_t start_ms) {
    return start_ms + a->window.size_ms + a->window.grace_ms;
}

static ALWAYS_INLINE oriel_status add_to_window(aggregator *a, open_window *window,
                                                const keyed_row *event, oriel_error *err) {
    size_t count_before = window->groups.count;
    accumulator *acc = key_table_find_or_add(&window->groups, event->key, a->layout.size);
    if (!acc) return fail_nomem(err);
    if (a->window.is_final) return accumulator_add(&a->layout, acc, &event->row, err);
    return aggregator_update(a, event, bounds_of(a, window), acc,
                             window->groups.count > count_before, err);
}

static NEVER_INLINE oriel_status add_to_open_windows(window_tables *w, const keyed_row *event,
                                                     oriel_error *err) {
    aggregator *a = &w->base;
    int64_t time_ms = event->row.time_ms;
    int64_t start_ms =
        window_first_start_ms(&a->window, MAX(time_ms, a->stream_ms - a->window.grace_ms));
    if (start_ms > time_ms) return aggregator_count_late(a);
    a->next_close_ms = MIN(a->next_close_ms, closing_ms(a, start_ms));
    for (; start_ms <= time_ms; start_ms += a->window.advance_ms) {
        w->recent = timeline_find_or_add(&w->windows, start_ms, sizeof(open_window), NULL);
        if (!w->recent) return fail_nomem(err);
        TRY(add_to_window(a, w->recent, event, err));
    }
    return ORIEL_OK;
}

static inline oriel_status accept(aggregator *a, const keyed_row *event, oriel_error *err) {
    window_tables *w = (window_tables *)a;
    bool tumbles = a->window.advance_ms == a->window.size_ms;
    if (tumbles && w->recent &&
        (uint64_t)(event->row.time_ms - w->recent->start_ms) < (uint64_t)a->window.size_ms)
        return add_to_window(a, w->recent, event, err);
    return add_to_open_windows(w, event, err);
}

static oriel_status emit_window(aggregator *a, const open_window *window, oriel_error *err) {
    key_slot *sorted;
    TRY(key_table_sort(&window->groups, &sorted, err));
    oriel_status status = ORIEL_OK;
    for (size_t i = 0; status == ORIEL_OK && i < window->groups.count; i++) {
        const accumulator *acc = sorted[i].payload;
        status = aggregator_emit(a, key_of(acc).bytes, bounds_of(a, window), acc, 0, err);
    }
    free(sorted);
    return status;
}

static oriel_status close_due(aggregator *a, oriel_error *err) {
    window_tables *w = (window_tables *)a;
    w->recent = NULL;
    open_window *oldest;
    while ((oldest = timeline_first(&w->windows)) &&
           closing_ms(a, oldest->start_ms) <= a->stream_ms) {
        if (a->window.is_final) TRY(emit_window(a, oldest, err));
        aggregator_release_groups(a, &oldest->groups);
        timeline_remove_first(&w->windows);
    }
    a->next_close_ms = oldest ? closing_ms(a, oldest->start_ms) : INT64_MAX;
    return ORIEL_OK;
}

static oriel_status window_tables_push(op *self, const batch *in, oriel_error *err) {
    return aggregator_push(self, in, accept, close_due, NULL, err);
}

static oriel_status window_tables_finish(op *self, uint64_t cause, oriel_error *err) {
    return aggregator_finish(self, cause, close_due, err);
}

static void window_tables_release(op *self) {
    window_tables *w = (window_tables *)self;
    open_window *window;
    FOR_EACH_ENTRY_FROM (&w->windows, TIMELINE_START, window)
        aggregator_release_groups(&w->base, &window->groups);
    timeline_release(&w->windows);
    aggregator_release(&w->base);
}

const op_class window_tables_class = {
    .size = sizeof(window_tables),
    .push = window_tables_push,
    .open = aggregator_open,
    .finish = window_tables_finish,
    .release = window_tables_release,
};
