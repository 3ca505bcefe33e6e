/* rolling_keys.c - Keeps the appointments of rolling ranges. */
#include "exec/rolling_keys.h"

/* How many appointments ahead each is fetched: the appointment, its key's state, then its entries.
 */
enum { AGENDA_LOOKAHEAD = 16, STATE_LOOKAHEAD = 6, ENTRY_LOOKAHEAD = 3 };

oriel_status rolling_keys_open(op *self, oriel_error *err) {
    rolling_keys *k = (rolling_keys *)self;
    TRY(aggregator_open(self, err));
    k->total = arena_zeroed(self->lasting, 1, k->base.layout.size);
    return k->total ? ORIEL_OK : fail_nomem(err);
}

rolling_key *rolling_keys_add(rolling_keys *k, hashed_key key) {
    rolling_key *state =
        key_table_add(&k->states, key, SIZE_WITH_STATES(rolling_key, &k->base.layout));
    if (state) state->key_prefix = key_prefix(key.bytes);
    return state;
}

static inline void prefetch(const rolling_keys *k, const rolling_key *soon,
                            const rolling_key *later) {
    if (later) prefetch_span((const key_entry *)later - 1, 3);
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

static void remove_if_empty(rolling_keys *k, rolling_key *state) {
    if (!rolling_is_empty(&state->range)) return;
    rolling_release(&state->range, &k->base.layout);
    key_table_remove(&k->states, state);
}

oriel_status rolling_keys_close(rolling_keys *k, close_key_fn *close_key, oriel_error *err) {
    for (;;) {
        int64_t due_ms = MIN(agenda_next_ms(&k->agendas[0]), agenda_next_ms(&k->agendas[1]));
        k->base.next_close_ms = due_ms;
        if (due_ms > k->base.stream_ms || due_ms == INT64_MAX) return ORIEL_OK;
        TRY(take_due(k, due_ms, err));
        const appointment *due = k->due.items;
        for (size_t i = 0; i < k->due.count; i++) {
            if (i + STATE_LOOKAHEAD < k->due.count)
                prefetch(k, due[i + ENTRY_LOOKAHEAD].state, due[i + STATE_LOOKAHEAD].state);
            TRY(close_key(k, due[i].state, due_ms, err));
            remove_if_empty(k, due[i].state);
        }
    }
}

oriel_status rolling_key_emit(rolling_keys *k, rolling_key *state, window_bounds bounds,
                              oriel_error *err) {
    const accumulator *total;
    TRY(rolling_total(&state->range, &k->base.layout, k->total, &total, err));
    TRY(aggregator_emit(&k->base, key_of(state).bytes, bounds, total, 0, err));
    if (total == k->total) accumulator_clear(&k->base.layout, k->total);
    return ORIEL_OK;
}

void rolling_keys_release(op *self) {
    rolling_keys *k = (rolling_keys *)self;
    rolling_key *state;
    FOR_EACH_PAYLOAD (&k->states, state) rolling_release(&state->range, &k->base.layout);
    if (k->total) accumulator_release(&k->base.layout, k->total);
    for (size_t i = 0; i < AGENDA_COUNT; i++) agenda_release(&k->agendas[i]);
    due_list_release(&k->due);
    key_table_release(&k->states);
    aggregator_release(&k->base);
}
