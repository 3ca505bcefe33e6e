/* hopping_final.c - Hopping windows under EMIT FINAL, in constant time per record and per row.
 *
 * The windows' starts and ends cut time into panes. A record is added to its one pane, and a window
 * is the merge of its panes, taken from a rolling range as it closes. A key's timer is set for the
 * next window that holds any of its panes, so empty windows are never visited. */
#include "exec/rolling_keys.h"

typedef struct pane {
    int64_t start_ms, end_ms;
    int64_t first_close_ms; /* When the oldest window that holds it closes. */
    int64_t last_close_ms;  /* And the newest: after that its records are late. */
} pane;

typedef struct hopping_final {
    timed_keys base;
    pane recent;
} hopping_final;

static int64_t closing_ms(const window_plan *window, int64_t start_ms) {
    return start_ms + window->size_ms + window->grace_ms;
}

/* Where the advance does not divide the size, windows end inside each step, and split it. */
static pane pane_of(const window_plan *window, int64_t time_ms) {
    int64_t step_ms = time_ms - time_ms % window->advance_ms;
    int64_t cut_ms = step_ms + window->size_ms % window->advance_ms;
    return (pane){
        .start_ms = time_ms < cut_ms ? step_ms : cut_ms,
        .end_ms = time_ms < cut_ms ? cut_ms : step_ms + window->advance_ms,
        .first_close_ms = closing_ms(window, window_first_start_ms(window, time_ms)),
        .last_close_ms = closing_ms(window, step_ms),
    };
}

static inline oriel_status accept(aggregator *a, const keyed_row *event, oriel_error *err) {
    hopping_final *h = (hopping_final *)a;
    const window_plan *window = &a->window;
    int64_t time_ms = event->row.time_ms;
    if (time_ms < h->recent.start_ms || time_ms >= h->recent.end_ms)
        h->recent = pane_of(window, time_ms);
    if (h->recent.last_close_ms <= a->stream_ms) return aggregator_count_late(a);

    rolling_key *state = rolling_key_of(&h->base, event->key);
    if (!state) return fail_nomem(err);
    int64_t due_ms = h->recent.first_close_ms;
    if (due_ms <= a->stream_ms)
        due_ms = closing_ms(window, window_first_start_ms(window, a->stream_ms - window->grace_ms));
    TRY(timed_keys_hasten(&h->base, &state->timer, due_ms, err));
    return rolling_key_add(&h->base, state, h->recent.start_ms, event, err);
}

static oriel_status close_window(timed_keys *k, timer *due, int64_t due_ms, oriel_error *err) {
    const window_plan *window = &k->base.window;
    const accumulator_layout *layout = &k->base.layout;
    rolling_key *state = (rolling_key *)due;
    int64_t end_ms = due_ms - window->grace_ms, start_ms = end_ms - window->size_ms;
    TRY(rolling_extend(&state->range, layout, end_ms, err));
    TRY(rolling_key_emit(k, state, (window_bounds){start_ms, end_ms}, err));

    TRY(rolling_drop_before(&state->range, layout, start_ms + window->advance_ms, err));
    if (rolling_first_ms(&state->range, layout) != INT64_MAX)
        return timed_keys_set(k, due, due_ms + window->advance_ms, err);
    int64_t next_ms = rolling_first_pending_ms(&state->range);
    if (next_ms == INT64_MAX) return timed_keys_remove(k, due);
    return timed_keys_set(k, due, closing_ms(window, window_first_start_ms(window, next_ms)), err);
}

static oriel_status hopping_final_open(op *self, oriel_error *err) {
    static const timed_keys_class class = {close_window, rolling_key_release};
    return timed_keys_open(self, &class, err);
}

static oriel_status hopping_final_push(op *self, const batch *in, oriel_error *err) {
    return aggregator_push(self, in, accept, timed_keys_close, err);
}

const op_class hopping_final_class = {
    .size = sizeof(hopping_final),
    .push = hopping_final_push,
    .open = hopping_final_open,
    .finish = timed_keys_finish,
    .release = timed_keys_release,
};
