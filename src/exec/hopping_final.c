/* hopping_final.c - Hopping windows under EMIT FINAL, in constant time per record and per row.
 *
 * The windows' starts and ends cut time into panes. A record is added to its one pane, and a window
 * is the merge of its panes, taken from a rolling range as it closes. A key is booked for the
 * next window that holds any of its panes, so empty windows are never visited. */
#include "exec/rolling_keys.h"

enum { NEXT_STEP_AGENDA, FIRST_WINDOW_AGENDA };

typedef struct pane {
    int64_t start_ms, end_ms;
    int64_t first_close_ms; /* When the oldest window that holds it closes. */
    int64_t last_close_ms;  /* And the newest: after that its records are late. */
} pane;

typedef struct hopping_final {
    rolling_keys base;
    pane recent;
} hopping_final;

static int64_t closing_ms(const window_plan *window, int64_t start_ms) {
    return window_end_ms(window, start_ms) + window->grace_ms;
}

/* A calendar's pane may start before 0, where no rolling range reaches. */
static pane pane_of(const window_plan *window, int64_t time_ms) {
    window_bounds bounds = window_pane(window, time_ms);
    return (pane){
        .start_ms = MAX(bounds.start_ms, 0),
        .end_ms = bounds.end_ms,
        .first_close_ms = closing_ms(window, window_first_start_ms(window, time_ms)),
        .last_close_ms = closing_ms(window, window_last_start_ms(window, time_ms)),
    };
}

static oriel_status book(rolling_keys *k, size_t agenda_index, rolling_key *state, int64_t due_ms,
                         oriel_error *err) {
    state->due_ms = due_ms;
    return rolling_key_book(k, agenda_index, state, due_ms, err);
}

static inline oriel_status accept(aggregator *a, const keyed_row *event, oriel_error *err) {
    hopping_final *h = (hopping_final *)a;
    const window_plan *window = &a->window;
    int64_t time_ms = event->row.time_ms;
    if (time_ms < h->recent.start_ms || time_ms >= h->recent.end_ms)
        h->recent = pane_of(window, time_ms);
    if (h->recent.last_close_ms <= a->clock.now_ms) return aggregator_turn_away(a, event, err);

    rolling_key *state;
    TRY(rolling_key_of(&h->base, event->key, &state, err));
    int64_t due_ms = h->recent.first_close_ms;
    if (due_ms <= a->clock.now_ms)
        due_ms =
            closing_ms(window, window_first_start_ms(window, a->clock.now_ms - window->grace_ms));
    if (state->due_ms == 0 || due_ms < state->due_ms)
        TRY(book(&h->base, FIRST_WINDOW_AGENDA, state, due_ms, err));
    bool is_new;
    accumulator *acc = rolling_place(&state->range, &a->layout, h->recent.start_ms, &is_new);
    return acc ? accumulator_add(&a->layout, acc, &event->row, err) : fail_nomem(err);
}

/* Two windows end together where a time zone skips the whole step between their ends. */
static oriel_status close_window(rolling_keys *k, rolling_key *state, int64_t due_ms,
                                 oriel_error *err) {
    const window_plan *window = &k->base.window;
    int64_t end_ms = due_ms - window->grace_ms, next_due_ms;
    int64_t start_ms =
        window->calendar ? window_first_start_ms(window, end_ms - 1) : end_ms - window->size_ms;
    TRY(rolling_extend(&state->range, &k->base.layout, end_ms, err));
    do {
        TRY(rolling_key_emit(k, state, (window_bounds){start_ms, end_ms}, err));
        start_ms = window_next_start_ms(window, start_ms);
        next_due_ms = closing_ms(window, start_ms);
        TRY(rolling_drop_before(&state->range, &k->base.layout, start_ms, err));
    } while (next_due_ms == due_ms && rolling_has_range(&state->range));

    if (rolling_has_range(&state->range)) return book(k, NEXT_STEP_AGENDA, state, next_due_ms, err);
    if (rolling_is_empty(&state->range)) return ORIEL_OK;
    start_ms = window_first_start_ms(window, rolling_first_pending_ms(&state->range));
    return book(k, FIRST_WINDOW_AGENDA, state, closing_ms(window, start_ms), err);
}

static int64_t first_due_ms(UNUSED const rolling_keys *k, const rolling_key *state) {
    return state->due_ms;
}

/* Any other appointment could outlast the key. */
static bool closes_over_oldest(const rolling_keys *k, const rolling *range, int64_t due_ms) {
    const window_plan *window = &k->base.window;
    if (!wire_is_time(due_ms)) return false;
    int64_t end_ms = due_ms - window->grace_ms;
    int64_t oldest_ms =
        MIN(rolling_oldest_ms(range, &k->base.layout), rolling_first_pending_ms(range));
    if (oldest_ms >= end_ms) return false;
    int64_t start_ms = window_first_start_ms(window, end_ms - 1);
    return start_ms <= oldest_ms && window_end_ms(window, start_ms) == end_ms;
}

static oriel_status book_again(rolling_keys *k, rolling_key *state, int64_t due_ms,
                               oriel_error *err) {
    if (!closes_over_oldest(k, &state->range, due_ms)) return wire_fail_damaged(err);
    return book(k, FIRST_WINDOW_AGENDA, state, due_ms, err);
}

static oriel_status hopping_final_open(op *self, oriel_error *err) {
    static const rolling_kind kind = {close_window, first_due_ms, book_again};
    return rolling_keys_open(self, &kind, err);
}

static oriel_status hopping_final_push(op *self, const batch *in, oriel_error *err) {
    return aggregator_push(self, in, (intake){.accept = accept, .prefetch = rolling_keys_prefetch},
                           err);
}

const op_class hopping_final_class = {
    .size = sizeof(hopping_final),
    .push = hopping_final_push,
    .open = hopping_final_open,
    AGGREGATOR_METHODS,
};
