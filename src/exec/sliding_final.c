/* sliding_final.c - Sliding windows under EMIT FINAL, in constant time per record and per row.
 *
 * A window [end - size, end] is closed once stream time > end + grace. It exists if
 *   - a record at `end` arrived while it was open (any record up to `size`, if it starts at 0), or
 *   - a record lies just before its start, and it is not empty.
 * So there is a window each time a record enters or leaves the key's rolling range, unless that
 * record came too late for its own. Such a record is put straight into the range, as a straggler,
 * and so never enters. */
#include "exec/rolling_keys.h"

enum { ENTERING_AGENDA, LEAVING_AGENDA };

static int64_t closing_ms(const window_plan *window, int64_t end_ms) {
    return end_ms + window->grace_ms + 1;
}

static int64_t entering_ms(const window_plan *window, int64_t time_ms) {
    return closing_ms(window, MAX(time_ms, window->size_ms));
}

static int64_t leaving_ms(const window_plan *window, int64_t time_ms) {
    return closing_ms(window, time_ms + 1 + window->size_ms);
}

static ALWAYS_INLINE oriel_status book_entry(rolling_keys *k, rolling_key *state, int64_t time_ms,
                                             oriel_error *err) {
    const window_plan *window = &k->base.window;
    if (time_ms >= state->range.frontier_ms)
        TRY(rolling_key_book(k, ENTERING_AGENDA, state, entering_ms(window, time_ms), err));
    return rolling_key_book(k, LEAVING_AGENDA, state, leaving_ms(window, time_ms), err);
}

static inline oriel_status accept(aggregator *a, const keyed_row *event, oriel_error *err) {
    rolling_keys *k = (rolling_keys *)a;
    const window_plan *window = &a->window;
    int64_t time_ms = event->row.time_ms, first_open_end_ms = a->clock.now_ms - window->grace_ms;
    if (time_ms + window->size_ms < first_open_end_ms) return aggregator_turn_away(a, event, err);

    rolling_key *state;
    TRY(rolling_key_of(k, event->key, &state, err));
    if (MAX(time_ms, window->size_ms) < first_open_end_ms)
        TRY(rolling_extend(&state->range, &a->layout, first_open_end_ms, err));
    bool is_new;
    accumulator *acc = rolling_place(&state->range, &a->layout, time_ms, &is_new);
    if (!acc) return fail_nomem(err);
    TRY(accumulator_add(&a->layout, acc, &event->row, err));
    return is_new ? book_entry(k, state, time_ms, err) : ORIEL_OK;
}

static oriel_status close_window(rolling_keys *k, rolling_key *state, int64_t due_ms,
                                 oriel_error *err) {
    const window_plan *window = &k->base.window;
    int64_t end_ms = due_ms - window->grace_ms - 1, start_ms = end_ms - window->size_ms;
    TRY(rolling_extend(&state->range, &k->base.layout, end_ms + 1, err));
    TRY(rolling_drop_before(&state->range, &k->base.layout, start_ms, err));
    if (!rolling_has_range(&state->range)) return ORIEL_OK;
    return rolling_key_emit(k, state, (window_bounds){start_ms, end_ms}, err);
}

static int64_t first_due_ms(const rolling_keys *k, const rolling_key *state) {
    const rolling *range = &state->range;
    int64_t due_ms = INT64_MAX;
    if (!timeline_is_empty(&range->pending))
        due_ms = entering_ms(&k->base.window, rolling_first_pending_ms(range));
    if (!rolling_has_range(range)) return due_ms;
    return MIN(due_ms, leaving_ms(&k->base.window, rolling_oldest_ms(range, &k->base.layout)));
}

static oriel_status book_again(rolling_keys *k, rolling_key *state, UNUSED int64_t due_ms,
                               oriel_error *err) {
    const rolling *range = &state->range;
    const accumulator_layout *layout = &k->base.layout;
    for (size_t i = 0; i < range->stragglers.count; i++)
        TRY(book_entry(k, state, stragglers_at(&range->stragglers, layout, i)->time_ms, err));
    for (size_t i = range->head; i < range->count; i++)
        TRY(book_entry(k, state, rolling_taken(range, layout, i)->time_ms, err));
    const timed_accumulator *entry;
    FOR_EACH_ENTRY_FROM (&range->pending, TIMELINE_START, entry)
        TRY(book_entry(k, state, entry->time_ms, err));
    return ORIEL_OK;
}

static oriel_status sliding_final_open(op *self, oriel_error *err) {
    static const rolling_kind kind = {close_window, first_due_ms, book_again};
    return rolling_keys_open(self, &kind, err);
}

static oriel_status sliding_final_push(op *self, const batch *in, oriel_error *err) {
    return aggregator_push(self, in, (intake){.accept = accept, .prefetch = rolling_keys_prefetch},
                           err);
}

const op_class sliding_final_class = {
    .size = sizeof(rolling_keys),
    .push = sliding_final_push,
    .open = sliding_final_open,
    AGGREGATOR_METHODS,
};
