/* rolling_keys.c - Keeps the appointments of rolling ranges. */
#include "exec/rolling_keys.h"

/* How many appointments ahead each is fetched: the appointment, its key's state, then its entries.
 */
enum { AGENDA_LOOKAHEAD = 16, STATE_LOOKAHEAD = 6, ENTRY_LOOKAHEAD = 3 };

static inline void prefetch(const rolling_keys *k, const rolling_key *soon,
                            const rolling_key *later) {
    key_table_prefetch_entry(later, 3);
    if (soon) rolling_prefetch(&soon->range, &k->base.layout);
}

static oriel_status take_due(rolling_keys *k, int64_t due_ms, oriel_error *err) {
    k->due.count = 0;
    for (agenda *a = k->agendas; a < k->agendas + AGENDA_COUNT; a++) {
        size_t before = k->due.count;
        TRY(agenda_take(a, due_ms, &k->due, err));
        if (k->due.count > before) agenda_prefetch(a, AGENDA_LOOKAHEAD);
        for (size_t i = 0; i < MIN(k->due.count - before, ENTRY_LOOKAHEAD); i++)
            prefetch(k, agenda_peek(a, ENTRY_LOOKAHEAD - 1 - i),
                     agenda_peek(a, STATE_LOOKAHEAD - 1 - i));
    }
    due_list_sort(&k->due);
    return ORIEL_OK;
}

/* Stops short where a key that is asleep comes first. Every key is evicted after that, so the
 * appointments that were taken and not kept are made again. */
static oriel_status close_awake(aggregator *a, oriel_error *err) {
    rolling_keys *k = (rolling_keys *)a;
    for (;;) {
        int64_t due_ms = MIN(agenda_next_ms(&k->agendas[0]), agenda_next_ms(&k->agendas[1]));
        a->next_close_ms = due_ms;
        if (due_ms > a->clock.now_ms || due_ms == INT64_MAX) return ORIEL_OK;
        TRY(take_due(k, due_ms, err));
        const appointment *due = k->due.items;
        for (size_t i = 0; i < k->due.count; i++) {
            rolling_key *state = due[i].state;
            if (shelf_sleeps_before(&k->states, (deadline){due_ms, 0}, state)) return ORIEL_OK;
            if (i + STATE_LOOKAHEAD < k->due.count)
                prefetch(k, due[i + ENTRY_LOOKAHEAD].state, due[i + STATE_LOOKAHEAD].state);
            shelf_touch(&k->states, state);
            TRY(k->kind->close_window(k, state, due_ms, err));
            if (rolling_is_empty(&state->range)) TRY(shelf_remove(&k->states, NULL, state, err));
        }
    }
}

static oriel_status close_due(aggregator *a, oriel_error *err) {
    return aggregator_close_in_waves(a, &((rolling_keys *)a)->states, close_awake, err);
}

oriel_status rolling_key_emit(rolling_keys *k, rolling_key *state, window_bounds bounds,
                              oriel_error *err) {
    const accumulator *total;
    oriel_status status = rolling_total(&state->range, &k->base.layout, k->total, &total, err);
    if (status == ORIEL_OK)
        status = aggregator_emit(&k->base, key_of(state).bytes, bounds, total, 0, err);
    if (total == k->total) accumulator_clear(&k->base.layout, k->total);
    return status;
}

static rolling_keys *owner_of(const shelf *s) {
    return CONTAINER_OF(s, rolling_keys, states);
}

static void save_key(const shelf *s, const void *state, buffer *out) {
    rolling_save(&((const rolling_key *)state)->range, &owner_of(s)->base.layout, out);
}

static oriel_status load_key(shelf *s, void *payload, deadline due, wire_reader *in,
                             oriel_error *err) {
    rolling_keys *k = owner_of(s);
    rolling_key *state = payload;
    state->key_prefix = key_prefix(key_of(state).bytes);
    TRY(rolling_load(&state->range, &k->base.layout, in, &s->keeper->scratch, err));
    if (rolling_is_empty(&state->range)) return wire_fail_damaged(err);
    return k->kind->book_again(k, state, due.due_ms, err);
}

static void release_key(const shelf *s, void *state) {
    rolling_release(&((rolling_key *)state)->range, &owner_of(s)->base.layout);
}

static deadline deadline_of(const shelf *s, const void *state) {
    return (deadline){owner_of(s)->kind->first_due_ms(owner_of(s), state), 0};
}

static void forget_deadlines(shelf *s) {
    rolling_keys *k = owner_of(s);
    for (size_t i = 0; i < AGENDA_COUNT; i++) agenda_release(&k->agendas[i]);
    due_list_release(&k->due);
}

static size_t count_windows(UNUSED const shelf *s, const void *state) {
    return rolling_count(&((const rolling_key *)state)->range);
}

oriel_status rolling_keys_open(op *self, const rolling_kind *kind, oriel_error *err) {
    static const shelf_class class = {
        .save = save_key,
        .load = load_key,
        .release = release_key,
        .deadline_of = deadline_of,
        .forget_deadlines = forget_deadlines,
        .count_windows = count_windows,
    };
    rolling_keys *k = (rolling_keys *)self;
    TRY(aggregator_open(self, close_due, err));
    k->kind = kind;
    shelf_open(&k->states, &self->keeper, 'k', &class,
               SIZE_WITH_STATES(rolling_key, &k->base.layout));
    k->total = arena_zeroed(self->lasting, 1, k->base.layout.size);
    return k->total ? ORIEL_OK : fail_nomem(err);
}
