/* timer_shelf.c - Merges the timers in memory with the deadlines of the keys that are asleep. */
#include "state/timer_shelf.h"

static int compare_keys(const timer *a, const timer *b) {
    return slice_compare(key_of(a).bytes, key_of(b).bytes);
}

void timer_shelf_open(timer_shelf *t, keeper *k, char letter, const shelf_class *class,
                      size_t payload_size) {
    shelf_open(&t->keys, k, letter, class, payload_size);
    t->timers = (timer_queue){.compare = compare_keys};
}

deadline timer_shelf_deadline_of(const shelf *s, const void *payload) {
    const timer_queue *timers = &((const timer_shelf *)s)->timers;
    return (deadline){timer_due_ms(timers, payload), timer_rank(timers, payload)};
}

void timer_shelf_forget_deadlines(shelf *s) {
    timer_queue *timers = &((timer_shelf *)s)->timers;
    timer_queue_release(timers);
    timers->compare = compare_keys;
}

static bool first_is_awake(const timer_shelf *t) {
    const timer_entry *first = timer_queue_first(&t->timers);
    return first &&
           !shelf_sleeps_before(&t->keys, (deadline){first->due_ms, first->rank}, first->timer);
}

oriel_status timer_shelf_wake_first(timer_shelf *t, int64_t time_ms, oriel_error *err) {
    while (shelf_has_due(&t->keys, time_ms) && !first_is_awake(t))
        TRY(shelf_wake_first(&t->keys, err));
    return ORIEL_OK;
}

oriel_status timer_shelf_remove(timer_shelf *t, void *payload, oriel_error *err) {
    timer_cancel(&t->timers, payload);
    return shelf_remove(&t->keys, NULL, payload, err);
}
