/* waiters.h - Those who wait for what they have appended: first for a sync, then perhaps a wave. */
#pragma once

#include "server/service/platform.h"

typedef struct waiter_queue {
    waiter *first, *last;
} waiter_queue;

/* A zeroed one is empty. A waiter's ticket is what must be synced, or the wave that must end. */
typedef struct waiters {
    waiter_queue syncing, processing, settled;
} waiters;

/* Changes to the log are numbered from 1. */
void waiters_add(waiters *all, waiter *w, uint64_t last_change);
void waiters_remove(waiters *all, waiter *w);

/* Those that have more to wait for will wait for `next_wave`. */
void waiters_note_sync(waiters *all, uint64_t last_synced_change, uint64_t next_wave);
/* Also ends the wait of those who have run out of patience, and lowers *sleep_ms for the rest. */
void waiters_note_waves(waiters *all, uint64_t waves_ended, int64_t *sleep_ms);

/* The highest ticket in the queue, or 0. */
static inline uint64_t waiter_queue_last_ticket(const waiter_queue *queue) {
    return queue->last ? queue->last->ticket : 0;
}

/* Answers those that are settled, or with a failure all. They may wait again, or withdraw others.
 */
void waiters_answer(waiters *all, oriel_status status, const oriel_error *err);
