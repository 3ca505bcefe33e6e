/* timer_shelf.h - A shelf whose payloads each begin with a timer, which is always set. */
#pragma once

#include "state/shelf.h"
#include "state/timer_queue.h"

typedef struct timer_shelf {
    shelf keys;
    timer_queue timers; /* Of the keys that are awake. */
} timer_shelf;

/* As shelf_open. The class has the next two functions, and its `load` calls the third. */
void timer_shelf_open(timer_shelf *t, keeper *k, char letter, const shelf_class *class,
                      size_t payload_size);

deadline timer_shelf_deadline_of(const shelf *s, const void *payload);
void timer_shelf_forget_deadlines(shelf *s);

static inline oriel_status timer_shelf_set(timer_shelf *t, void *payload, deadline due,
                                           oriel_error *err) {
    return timer_set(&t->timers, payload, due.due_ms, due.rank, err);
}

oriel_status timer_shelf_wake_first(timer_shelf *t, int64_t time_ms, oriel_error *err);

/* Sets *out to the first timer of all, awake or not, if it is due by then; and else to NULL. */
static inline oriel_status timer_shelf_first_due(timer_shelf *t, int64_t time_ms,
                                                 const timer_entry **out, oriel_error *err) {
    if (shelf_has_due(&t->keys, time_ms)) TRY(timer_shelf_wake_first(t, time_ms, err));
    const timer_entry *first = timer_queue_first(&t->timers);
    *out = first && first->due_ms <= time_ms ? first : NULL;
    return ORIEL_OK;
}

oriel_status timer_shelf_remove(timer_shelf *t, void *payload, oriel_error *err);
