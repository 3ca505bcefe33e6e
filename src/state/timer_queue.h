/* timer_queue.h - Finds what is due next in event time: a binary heap whose items know their place.
 *
 * Timers come out by due time, then by `rank`, then by the queue's `compare`. That is a total
 * order, so the heap's shape never shows in a result. A zeroed queue is empty. */
#pragma once

#include <stdbool.h>

#include "base/error.h"

/* Part of whatever is waiting, which must not move. Zeroed, it is not set. */
typedef struct timer {
    size_t place; /* From 1. */
} timer;

typedef struct timer_entry {
    int64_t due_ms;
    uint64_t rank;
    timer *timer;
} timer_entry;

typedef struct timer_queue {
    timer_entry *heap; /* From 1. */
    size_t count, capacity;
    int (*compare)(const timer *a, const timer *b);
} timer_queue;

/* The earliest, or NULL. Valid until the queue changes. */
static inline const timer_entry *timer_queue_first(const timer_queue *q) {
    return q->count ? &q->heap[1] : NULL;
}

/* When a timer is due, or INT64_MAX if it is not set. */
static inline int64_t timer_due_ms(const timer_queue *q, const timer *t) {
    return t->place ? q->heap[t->place].due_ms : INT64_MAX;
}

/* The rank of a timer that is set. */
static inline uint64_t timer_rank(const timer_queue *q, const timer *t) {
    return q->heap[t->place].rank;
}

/* Sets a timer, or moves it if it is set. */
oriel_status timer_set(timer_queue *q, timer *t, int64_t due_ms, uint64_t rank, oriel_error *err);
void timer_cancel(timer_queue *q, timer *t);
void timer_queue_release(timer_queue *q);
