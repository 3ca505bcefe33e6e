/* sliding_changes.c - Sliding windows under EMIT CHANGES: an accumulator for each open window.
 *
 * A record at t defines its left window, which ends at t (or starts at 0), and its right window,
 * which starts at t + 1 and exists only once it holds a record. A new window must hold the records
 * that came before it, so each key also keeps a partial aggregate for each timestamp. Rows come in
 * the order in which Kafka Streams gives them. */
#include "exec/timed_keys.h"
#include "state/partials.h"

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
    return a->clock.now_ms - a->window.grace_ms - a->window.size_ms;
}

static window_bounds bounds_of(const aggregator *a, int64_t start_ms) {
    return (window_bounds){start_ms, start_ms + a->window.size_ms};
}

/* A record is needed until its right window closes. */
static int64_t expiry_ms(const aggregator *a, int64_t time_ms) {
    return time_ms + 1 + a->window.size_ms + a->window.grace_ms + 1;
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

static oriel_status expire_with(timed_keys *k, sliding_key *state, int64_t time_ms,
                                oriel_error *err) {
    deadline due = {expiry_ms(&k->base, time_ms), key_prefix(key_of(state).bytes)};
    return timed_keys_set(k, state, due, err);
}

static oriel_status accept(aggregator *a, const keyed_row *event, oriel_error *err) {
    timed_keys *k = (timed_keys *)a;
    int64_t time_ms = event->row.time_ms;
    if (time_ms < first_open_start_ms(a)) return aggregator_turn_away(a, event, err);

    shelf_claim claim;
    TRY(shelf_change(&k->states.keys, NULL, event->key, &claim, err));
    sliding_key *state = claim.payload;
    if (expiry_ms(a, time_ms) < timer_due_ms(&k->states.timers, &state->timer))
        TRY(expire_with(k, state, time_ms, err));
    partials_drop_before(&state->windows, &a->layout, first_open_start_ms(a));
    timed_accumulator *partial = timeline_find_or_add(
        &state->records, time_ms, SIZE_WITH_STATES(timed_accumulator, &a->layout), NULL);
    if (!partial) return fail_nomem(err);
    TRY(accumulator_add(&a->layout, &partial->acc, &event->row, err));

    arrival r = {a, state, event, err};
    return time_ms < a->window.size_ms ? visit_early_windows(&r, time_ms)
                                       : visit_windows(&r, time_ms);
}

static oriel_status expire(timed_keys *k, void *due, UNUSED int64_t due_ms, oriel_error *err) {
    aggregator *a = &k->base;
    sliding_key *state = due;
    partials_drop_before(&state->windows, &a->layout, first_open_start_ms(a));
    partials_drop_before(&state->records, &a->layout, first_open_start_ms(a) - 1);
    const timed_accumulator *oldest = timeline_first(&state->records);
    return oldest ? expire_with(k, state, oldest->time_ms, err)
                  : timer_shelf_remove(&k->states, state, err);
}

static void save_key(const shelf *s, const void *payload, buffer *out) {
    const sliding_key *state = payload;
    partials_save(&state->records, timed_keys_layout(s), out);
    partials_save(&state->windows, timed_keys_layout(s), out);
}

static oriel_status load_key(shelf *s, void *payload, deadline due, wire_reader *in,
                             oriel_error *err) {
    sliding_key *state = payload;
    TRY(partials_load(&state->records, timed_keys_layout(s), in, &s->keeper->scratch, err));
    TRY(partials_load(&state->windows, timed_keys_layout(s), in, &s->keeper->scratch, err));
    return timer_shelf_set((timer_shelf *)s, state, due, err);
}

static void release_key(const shelf *s, void *payload) {
    sliding_key *state = payload;
    partials_release(&state->records, timed_keys_layout(s));
    partials_release(&state->windows, timed_keys_layout(s));
}

/* Those that have closed stay until the key is next visited. */
static size_t count_windows(const shelf *s, const void *payload) {
    const aggregator *a = &CONTAINER_OF(s, const timed_keys, states)->base;
    const timeline *windows = &((const sliding_key *)payload)->windows;
    return timeline_count_from(windows, timeline_seek(windows, first_open_start_ms(a)));
}

static oriel_status sliding_changes_open(op *self, oriel_error *err) {
    static const shelf_class class = {
        .save = save_key,
        .load = load_key,
        .release = release_key,
        .deadline_of = timer_shelf_deadline_of,
        .forget_deadlines = timer_shelf_forget_deadlines,
        .count_windows = count_windows,
    };
    return timed_keys_open(self, expire, &class, sizeof(sliding_key), err);
}

static oriel_status sliding_changes_push(op *self, const batch *in, oriel_error *err) {
    return aggregator_push(self, in, (intake){.accept = accept}, err);
}

const op_class sliding_changes_class = {
    .size = sizeof(timed_keys),
    .push = sliding_changes_push,
    .open = sliding_changes_open,
    AGGREGATOR_METHODS,
};
