/* timed_keys.c - Fires the timers of per-key state. */
#include "exec/timed_keys.h"

static int compare_keys(const timer *a, const timer *b) {
    return slice_compare(key_of(a).bytes, key_of(b).bytes);
}

oriel_status timed_keys_open(op *self, const timed_keys_class *class, oriel_error *err) {
    timed_keys *k = (timed_keys *)self;
    k->class = class;
    k->timers.compare = compare_keys;
    return aggregator_open(self, err);
}

oriel_status timed_keys_close(aggregator *a, oriel_error *err) {
    timed_keys *k = (timed_keys *)a;
    const timer_entry *first;
    while ((first = timer_queue_first(&k->timers)) && first->due_ms <= a->stream_ms)
        TRY(k->class->fire(k, first->timer, first->due_ms, err));
    a->next_close_ms = first ? first->due_ms : INT64_MAX;
    return ORIEL_OK;
}

oriel_status timed_keys_finish(op *self, uint64_t cause, oriel_error *err) {
    return aggregator_finish(self, cause, timed_keys_close, err);
}

oriel_status timed_keys_set_ranked(timed_keys *k, timer *state, int64_t due_ms, uint64_t rank,
                                   oriel_error *err) {
    k->base.next_close_ms = MIN(k->base.next_close_ms, due_ms);
    return timer_set(&k->timers, state, due_ms, rank, err);
}

oriel_status timed_keys_remove(timed_keys *k, timer *state) {
    timer_cancel(&k->timers, state);
    k->class->release_state(k, state);
    key_table_remove(&k->states, state);
    return ORIEL_OK;
}

void timed_keys_release(op *self) {
    timed_keys *k = (timed_keys *)self;
    timer *state;
    FOR_EACH_PAYLOAD (&k->states, state) k->class->release_state(k, state);

    key_table_release(&k->states);
    timer_queue_release(&k->timers);
    aggregator_release(&k->base);
}
