/* timed_keys.c - Fires the timers of per-key state. */
#include "exec/timed_keys.h"

static oriel_status close_due(aggregator *a, oriel_error *err) {
    timed_keys *k = (timed_keys *)a;
    for (;;) {
        const timer_entry *first;
        TRY(outbox_relieve(&a->out, err));
        TRY(timer_shelf_first_due(&k->states, a->clock.now_ms, &first, err));
        if (!first) break;
        shelf_touch(&k->states.keys, first->timer);
        TRY(k->fire(k, first->timer, first->due_ms, err));
    }
    const timer_entry *next = timer_queue_first(&k->states.timers);
    a->next_close_ms = MIN(next ? next->due_ms : INT64_MAX, shelf_next_due_ms(&k->states.keys));
    return ORIEL_OK;
}

oriel_status timed_keys_open(op *self, fire_fn *fire, const shelf_class *class, size_t state_size,
                             oriel_error *err) {
    timed_keys *k = (timed_keys *)self;
    TRY(aggregator_open(self, close_due, err));
    k->fire = fire;
    timer_shelf_open(&k->states, &self->keeper, 'k', class, state_size);
    return ORIEL_OK;
}
