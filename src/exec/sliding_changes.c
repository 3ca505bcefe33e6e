/* sliding_changes.c - Sliding windows under EMIT CHANGES: an accumulator for each open window.
 *
 * A record at t defines its left window, which ends at t (or starts at 0), and its right window,
 * which starts at t + 1 and exists only once it holds a record. A new window must hold the records
 * that came before it, so each key also keeps a partial aggregate for each timestamp. Rows come in
 * the order in which Kafka Streams gives them. */
#include "exec/timed_keys.h"
#include "state/timeline.h"

typedef struct sliding_key {
    timer timer;
    timeline records; /* Of timed_accumulator, by timestamp. */
    timeline windows; /* Of timed_accumulator, by start. */
} sliding_key;

/* One record on its way through the windows of its key. */
typedef struct arrival {
    aggregator *aggregator;
    sliding_key *state;
    const keyed_row *event;
    oriel_error *err;
} arrival;

static int64_t first_open_start_ms(const aggregator *a) {
    return a->stream_ms - a->window.grace_ms - a->window.size_ms;
}

static window_bounds bounds_of(const aggregator *a, int64_t start_ms) {
    return (window_bounds){start_ms, start_ms + a->window.size_ms};
}

/* A record is needed until its right window closes. */
static int64_t expiry_ms(const aggregator *a, int64_t time_ms) {
    return time_ms + 1 + a->window.size_ms + a->window.grace_ms + 1;
}

static void drop_before(const aggregator *a, timeline *entries, int64_t time_ms) {
    timed_accumulator *first;
    while ((first = timeline_first(entries)) && first->time_ms < time_ms) {
        accumulator_release(&a->layout, &first->acc);
        timeline_remove_first(entries);
    }
}

static oriel_status update(const arrival *r, timed_accumulator *window) {
    return aggregator_update(r->aggregator, r->event, bounds_of(r->aggregator, window->time_ms),
                             &window->acc, false, r->err);
}

static oriel_status update_newest_first(const arrival *r, int64_t time_ms) {
    const timeline *windows = &r->state->windows;
    for (timeline_cursor at = timeline_seek(windows, time_ms + 1); timeline_back(windows, &at);) {
        timed_accumulator *window = timeline_at(windows, at);
        if (window->time_ms + r->aggregator->window.size_ms < time_ms) break;
        TRY(update(r, window));
    }
    return ORIEL_OK;
}

static oriel_status update_oldest_first(const arrival *r, int64_t first_start_ms,
                                        int64_t last_start_ms) {
    const timeline *windows = &r->state->windows;
    timed_accumulator *window;
    FOR_EACH_ENTRY_FROM (windows, timeline_seek(windows, first_start_ms), window) {
        if (window->time_ms > last_start_ms) break;
        TRY(update(r, window));
    }
    return ORIEL_OK;
}

/* Creates a window and gives its row, unless it is closed, is empty or exists. */
static oriel_status create(const arrival *r, int64_t start_ms) {
    aggregator *a = r->aggregator;
    const timeline *records = &r->state->records;
    window_bounds bounds = bounds_of(a, start_ms);
    timeline_cursor first = timeline_seek(records, start_ms);
    const timed_accumulator *partial = timeline_at(records, first);
    if (start_ms < first_open_start_ms(a) || !partial || partial->time_ms > bounds.end_ms)
        return ORIEL_OK;

    bool is_new;
    timed_accumulator *window = timeline_find_or_add(
        &r->state->windows, start_ms, SIZE_WITH_STATES(timed_accumulator, &a->layout), &is_new);
    if (!window) return fail_nomem(r->err);
    if (!is_new) return ORIEL_OK;
    FOR_EACH_ENTRY_FROM (records, first, partial) {
        if (partial->time_ms > bounds.end_ms) break;
        TRY(accumulator_merge(&a->layout, &window->acc, &partial->acc, r->err));
    }
    return aggregator_emit(a, r->event->key.bytes, bounds, &window->acc, 0, r->err);
}

static oriel_status create_right_of_previous(const arrival *r, int64_t time_ms) {
    timeline_cursor at = timeline_seek(&r->state->records, time_ms);
    if (!timeline_back(&r->state->records, &at)) return ORIEL_OK;
    const timed_accumulator *previous = timeline_at(&r->state->records, at);
    return create(r, previous->time_ms + 1);
}

static oriel_status visit_windows(const arrival *r, int64_t time_ms) {
    TRY(update_newest_first(r, time_ms));
    TRY(create_right_of_previous(r, time_ms));
    TRY(create(r, time_ms - r->aggregator->window.size_ms));
    return create(r, time_ms + 1);
}

/* Records before `size` share the window that starts at 0, and it comes last. */
static oriel_status visit_early_windows(const arrival *r, int64_t time_ms) {
    TRY(update_oldest_first(r, 1, time_ms));
    TRY(create(r, time_ms + 1));
    TRY(create_right_of_previous(r, time_ms));
    TRY(update_oldest_first(r, 0, 0));
    return create(r, 0);
}

static oriel_status accept(aggregator *a, const keyed_row *event, oriel_error *err) {
    timed_keys *k = (timed_keys *)a;
    int64_t time_ms = event->row.time_ms;
    if (time_ms < first_open_start_ms(a)) return aggregator_count_late(a);

    sliding_key *state = key_table_find_or_add(&k->states, event->key, sizeof *state);
    if (!state) return fail_nomem(err);
    TRY(timed_keys_hasten(k, &state->timer, expiry_ms(a, time_ms), err));
    drop_before(a, &state->windows, first_open_start_ms(a));
    timed_accumulator *partial = timeline_find_or_add(
        &state->records, time_ms, SIZE_WITH_STATES(timed_accumulator, &a->layout), NULL);
    if (!partial) return fail_nomem(err);
    TRY(accumulator_add(&a->layout, &partial->acc, &event->row, err));

    arrival r = {a, state, event, err};
    return time_ms < a->window.size_ms ? visit_early_windows(&r, time_ms)
                                       : visit_windows(&r, time_ms);
}

static oriel_status expire(timed_keys *k, timer *due, UNUSED int64_t due_ms, oriel_error *err) {
    aggregator *a = &k->base;
    sliding_key *state = (sliding_key *)due;
    drop_before(a, &state->windows, first_open_start_ms(a));
    drop_before(a, &state->records, first_open_start_ms(a) - 1);
    const timed_accumulator *oldest = timeline_first(&state->records);
    return oldest ? timed_keys_set(k, due, expiry_ms(a, oldest->time_ms), err)
                  : timed_keys_remove(k, due);
}

static void release_key(const timed_keys *k, timer *key) {
    sliding_key *state = (sliding_key *)key;
    drop_before(&k->base, &state->windows, INT64_MAX);
    drop_before(&k->base, &state->records, INT64_MAX);
    timeline_release(&state->windows);
    timeline_release(&state->records);
}

static oriel_status sliding_changes_open(op *self, oriel_error *err) {
    static const timed_keys_class class = {expire, release_key};
    return timed_keys_open(self, &class, err);
}

static oriel_status sliding_changes_push(op *self, const batch *in, oriel_error *err) {
    return aggregator_push(self, in, accept, timed_keys_close, NULL, err);
}

const op_class sliding_changes_class = {
    .size = sizeof(timed_keys),
    .push = sliding_changes_push,
    .open = sliding_changes_open,
    .release = timed_keys_release,
};
