/* window_tables.c - Tumbling windows, and hopping windows under EMIT CHANGES: a hash table of
 * accumulators for each open window, dropped whole when the window closes.
 *
 * A window [start, end) is closed once stream time >= end + grace. A record goes to each open
 * window that holds it, oldest first. For hopping windows that work is owed anyway, since each
 * gives a row; under EMIT FINAL it is not, and hopping_final.c avoids it if the aggregates merge.
 */
#include "exec/aggregator.h"

typedef struct window_tables {
    aggregator base;
    shelf groups;         /* Of timed_accumulator, whose time is the window's start. */
    shelf_window *recent; /* The last one used, or NULL. */
    window_bounds recent_bounds;
} window_tables;

static int64_t closing_ms(const aggregator *a, int64_t start_ms) {
    return window_end_ms(&a->window, start_ms) + a->window.grace_ms;
}

static ALWAYS_INLINE oriel_status add_to_recent(window_tables *w, const keyed_row *event,
                                                oriel_error *err) {
    aggregator *a = &w->base;
    shelf_claim group;
    TRY(shelf_change(&w->groups, w->recent, event->key, &group, err));
    accumulator *acc = &((timed_accumulator *)group.payload)->acc;
    if (a->window.is_final) return accumulator_add(&a->layout, acc, &event->row, err);
    return aggregator_update(a, event, w->recent_bounds, acc, group.is_new, err);
}

static NEVER_INLINE oriel_status add_to_open_windows(window_tables *w, const keyed_row *event,
                                                     oriel_error *err) {
    aggregator *a = &w->base;
    int64_t time_ms = event->row.time_ms;
    int64_t start_ms =
        window_first_start_ms(&a->window, MAX(time_ms, a->clock.now_ms - a->window.grace_ms));
    if (start_ms > time_ms) return aggregator_turn_away(a, event, err);
    a->next_close_ms = MIN(a->next_close_ms, closing_ms(a, start_ms));
    for (; start_ms <= time_ms; start_ms = window_next_start_ms(&a->window, start_ms)) {
        w->recent = shelf_window_at(&w->groups, start_ms);
        if (!w->recent) return fail_nomem(err);
        w->recent_bounds = (window_bounds){start_ms, window_end_ms(&a->window, start_ms)};
        TRY(add_to_recent(w, event, err));
    }
    return ORIEL_OK;
}

static inline oriel_status accept(aggregator *a, const keyed_row *event, oriel_error *err) {
    window_tables *w = (window_tables *)a;
    bool tumbles = a->window.advance_ms == a->window.size_ms;
    int64_t time_ms = event->row.time_ms;
    if (tumbles && w->recent && time_ms >= w->recent_bounds.start_ms &&
        time_ms < w->recent_bounds.end_ms)
        return add_to_recent(w, event, err);
    return add_to_open_windows(w, event, err);
}

/* Most records fall in the same window as the one before. */
static inline void prefetch(const aggregator *a, const hashed_key *soon, const hashed_key *later) {
    const shelf_window *window = ((const window_tables *)a)->recent;
    if (!window) return;
    key_table_prefetch_slot(&window->table, later->hash);
    key_table_prefetch_entry(key_table_guess(&window->table, soon->hash), 2);
}

/* For tumbling windows under EMIT FINAL: the rows that fall in the recent one. Finding all their
 * groups first, and then adding to each aggregate, makes short loops that overlap their loads. */
static NEVER_INLINE oriel_status accept_run(aggregator *a, const hashed_key *keys, size_t *next,
                                            oriel_error *err) {
    enum { LONGEST_RUN = 256, MOST_KEYS_IN_CACHE = 2048 };
    window_tables *w = (window_tables *)a;
    shelf_window *window = w->recent;
    if (!window || a->clock.latest_ms >= a->next_close_ms) return ORIEL_OK;
    const window_bounds span = {w->recent_bounds.start_ms,
                                MIN(w->recent_bounds.end_ms, a->next_close_ms)};
    const int64_t *times_ms = a->input->times_ms;
    const size_t left = a->input->row_count - *next;
    const bool prefetches = window->table.count > MOST_KEYS_IN_CACHE;
    accumulator *groups[LONGEST_RUN];
    accumulator_run run = {groups, a->input->rows + *next, 0, a->sequence + 1};
    int64_t latest_ms = INT64_MIN;
    for (; run.count < MIN(left, LONGEST_RUN) && !keeper_is_full(&a->base.keeper); run.count++) {
        const uint32_t *place = &run.places[run.count];
        int64_t time_ms = times_ms[*place];
        if (UNLIKELY(time_ms < span.start_ms || time_ms >= span.end_ms)) break;
        if (prefetches && run.count + ROWS_TO_LATER < left)
            prefetch(a, &keys[place[ROWS_TO_SOON]], &keys[place[ROWS_TO_LATER]]);
        shelf_claim group;
        TRY(shelf_change(&w->groups, window, keys[*place], &group, err));
        accumulator *acc = groups[run.count] = &((timed_accumulator *)group.payload)->acc;
        acc->latest_ms = MAX(acc->latest_ms, time_ms);
        latest_ms = MAX(latest_ms, time_ms);
    }
    if (run.count == 0) return ORIEL_OK;
    *next += run.count;
    aggregator_pass_run(a, run, latest_ms);
    return accumulator_add_run(&a->layout, run, err);
}

/* Gives the rows in order, as far as the first key that is asleep. If there is one, the window
 * stays, and those that were given leave it. */
static oriel_status emit_sorted(window_tables *w, shelf_window *window, const key_slot *sorted,
                                oriel_error *err) {
    aggregator *a = &w->base;
    window_bounds bounds = {window->start_ms, window_end_ms(&a->window, window->start_ms)};
    deadline due = {bounds.end_ms + a->window.grace_ms, 0};
    bool stays = shelf_has_due(&w->groups, due.due_ms);
    for (const key_slot *end = sorted + window->table.count; sorted < end; sorted++) {
        key_slots_prefetch(sorted, end);
        timed_accumulator *group = sorted->payload;
        if (shelf_sleeps_before(&w->groups, due, group)) break;
        if (a->window.is_final)
            TRY(aggregator_emit(a, key_of(group).bytes, bounds, &group->acc, 0, err));
        if (stays) TRY(shelf_remove(&w->groups, window, group, err));
    }
    return ORIEL_OK;
}

static oriel_status emit_window(window_tables *w, shelf_window *window, oriel_error *err) {
    key_slot *sorted;
    TRY(key_table_sort(&window->table, &sorted, err));
    oriel_status status = emit_sorted(w, window, sorted, err);
    free(sorted);
    return status;
}

static oriel_status close_awake(aggregator *a, oriel_error *err) {
    window_tables *w = (window_tables *)a;
    w->recent = NULL;
    shelf_window *oldest;
    while ((oldest = timeline_first(&w->groups.windows))) {
        a->next_close_ms = closing_ms(a, oldest->start_ms);
        if (a->next_close_ms > a->clock.now_ms) return ORIEL_OK;
        if (shelf_has_due(&w->groups, a->next_close_ms)) return emit_window(w, oldest, err);
        if (a->window.is_final) TRY(emit_window(w, oldest, err));
        TRY(shelf_remove_first_window(&w->groups, err));
    }
    a->next_close_ms = INT64_MAX;
    return ORIEL_OK;
}

static oriel_status close_due(aggregator *a, oriel_error *err) {
    return aggregator_close_in_waves(a, &((window_tables *)a)->groups, close_awake, err);
}

static const aggregator *aggregator_of(const shelf *s) {
    return &CONTAINER_OF(s, const window_tables, groups)->base;
}

static void save_group(const shelf *s, const void *group, buffer *out) {
    accumulator_save(&aggregator_of(s)->layout, &((const timed_accumulator *)group)->acc, out);
}

static oriel_status load_group(shelf *s, void *group, UNUSED deadline due, wire_reader *in,
                               oriel_error *err) {
    return accumulator_load(&aggregator_of(s)->layout, &((timed_accumulator *)group)->acc, in,
                            &s->keeper->scratch, err);
}

static void release_group(const shelf *s, void *group) {
    accumulator_release(&aggregator_of(s)->layout, &((timed_accumulator *)group)->acc);
}

static deadline deadline_of(const shelf *s, const void *group) {
    return (deadline){closing_ms(aggregator_of(s), ((const timed_accumulator *)group)->time_ms), 0};
}

static void forget_deadlines(shelf *s) {
    CONTAINER_OF(s, window_tables, groups)->recent = NULL;
}

static oriel_status window_tables_open(op *self, oriel_error *err) {
    static const shelf_class class = {
        .is_windowed = true,
        .save = save_group,
        .load = load_group,
        .release = release_group,
        .deadline_of = deadline_of,
        .forget_deadlines = forget_deadlines,
        .count_windows = shelf_one_window,
    };
    window_tables *w = (window_tables *)self;
    TRY(aggregator_open(self, close_due, err));
    shelf_open(&w->groups, &self->keeper, 'k', &class,
               SIZE_WITH_STATES(timed_accumulator, &w->base.layout));
    return ORIEL_OK;
}

static oriel_status window_tables_push(op *self, const batch *in, oriel_error *err) {
    const window_plan *window = &((aggregator *)self)->window;
    if (window->is_final && window->advance_ms == window->size_ms)
        return aggregator_push(self, in, (intake){accept, NULL, accept_run}, err);
    return aggregator_push(self, in, (intake){accept, prefetch, NULL}, err);
}

const op_class window_tables_class = {
    .size = sizeof(window_tables),
    .push = window_tables_push,
    .open = window_tables_open,
    AGGREGATOR_METHODS,
};
