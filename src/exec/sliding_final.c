/* sliding_final.c - Sliding windows under EMIT FINAL, in constant time per record and per row.
 *
 * A window [end - size, end] is closed once stream time > end + grace. It exists if
 *   - a record at `end` arrived while it was open (any record up to `size`, if it starts at 0), or
 *   - a record lies just before its start, and it is not empty.
 * So there is a window each time a record enters or leaves the key's rolling range, unless that
 * record came too late for its own. Such a record is put straight into the range, as a straggler,
 * and so never enters. */
#include "exec/rolling_keys.h"

static int64_t closing_ms(const window_plan *window, int64_t end_ms) {
    return end_ms + window->grace_ms + 1;
}

static int64_t entering_end_ms(const window_plan *window, int64_t time_ms) {
    return MAX(time_ms, window->size_ms);
}

static int64_t leaving_end_ms(const window_plan *window, int64_t time_ms) {
    return time_ms + 1 + window->size_ms;
}

static inline oriel_status accept(aggregator *a, const keyed_row *event, oriel_error *err) {
    timed_keys *k = (timed_keys *)a;
    const window_plan *window = &a->window;
    int64_t time_ms = event->row.time_ms, first_open_end_ms = a->stream_ms - window->grace_ms;
    if (time_ms + window->size_ms < first_open_end_ms) return aggregator_count_late(a);

    rolling_key *state = rolling_key_of(k, event->key);
    if (!state) return fail_nomem(err);
    int64_t end_ms = entering_end_ms(window, time_ms);
    if (end_ms < first_open_end_ms) {
        TRY(rolling_extend(&state->range, &a->layout, first_open_end_ms, err));
        end_ms = leaving_end_ms(window, time_ms);
    }
    TRY(timed_keys_hasten(k, &state->timer, closing_ms(window, end_ms), err));
    return rolling_key_add(k, state, time_ms, event, err);
}

static oriel_status close_window(timed_keys *k, timer *due, int64_t due_ms, oriel_error *err) {
    const window_plan *window = &k->base.window;
    const accumulator_layout *layout = &k->base.layout;
    rolling_key *state = (rolling_key *)due;
    int64_t end_ms = due_ms - window->grace_ms - 1, start_ms = end_ms - window->size_ms;
    TRY(rolling_extend(&state->range, layout, end_ms + 1, err));
    TRY(rolling_drop_before(&state->range, layout, start_ms, err));

    int64_t inside_ms = rolling_first_ms(&state->range, layout);
    int64_t pending_ms = rolling_first_pending_ms(&state->range), next_end_ms = pending_ms;
    if (inside_ms != INT64_MAX) {
        TRY(rolling_key_emit(k, state, (window_bounds){start_ms, end_ms}, err));
        next_end_ms = MIN(pending_ms, leaving_end_ms(window, inside_ms));
    }
    if (next_end_ms == INT64_MAX) return timed_keys_remove(k, due);
    return timed_keys_set(k, due, closing_ms(window, next_end_ms), err);
}

static oriel_status sliding_final_open(op *self, oriel_error *err) {
    static const timed_keys_class class = {close_window, rolling_key_release};
    return timed_keys_open(self, &class, err);
}

static oriel_status sliding_final_push(op *self, const batch *in, oriel_error *err) {
    return aggregator_push(self, in, accept, timed_keys_close, err);
}

const op_class sliding_final_class = {
    .size = sizeof(timed_keys),
    .push = sliding_final_push,
    .open = sliding_final_open,
    .finish = timed_keys_finish,
    .release = timed_keys_release,
};
