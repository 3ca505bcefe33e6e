/* waiters.c - Each queue is in the order of its tickets. */
#include "server/local/waiters.h"

#include "io/clock.h"

static void push(waiter_queue *queue, waiter *w) {
    w->next = NULL;
    *(queue->last ? &queue->last->next : &queue->first) = w;
    queue->last = w;
}

static waiter *pop(waiter_queue *queue) {
    waiter *w = queue->first;
    if (w) queue->first = w->next;
    if (!queue->first) queue->last = NULL;
    return w;
}

static void remove_from(waiter_queue *queue, const waiter *gone) {
    waiter_queue rest = {0};
    for (waiter *w; (w = pop(queue));)
        if (w != gone) push(&rest, w);
    *queue = rest;
}

void waiters_add(waiters *all, waiter *w, uint64_t last_change) {
    w->ticket = last_change;
    w->deadline_ms = w->patience_ms ? monotonic_ms() + w->patience_ms : INT64_MAX;
    push(&all->syncing, w);
}

void waiters_remove(waiters *all, waiter *w) {
    remove_from(&all->syncing, w);
    remove_from(&all->processing, w);
    remove_from(&all->settled, w);
}

void waiters_note_sync(waiters *all, uint64_t last_synced_change, uint64_t next_wave) {
    while (all->syncing.first && all->syncing.first->ticket <= last_synced_change) {
        waiter *w = pop(&all->syncing);
        w->ticket = next_wave;
        push(w->until == UNTIL_PROCESSED ? &all->processing : &all->settled, w);
    }
}

void waiters_note_waves(waiters *all, uint64_t waves_ended, int64_t *sleep_ms) {
    waiter_queue rest = {0};
    int64_t now_ms = monotonic_ms();
    for (waiter *w; (w = pop(&all->processing));) {
        bool is_settled = w->ticket <= waves_ended || w->deadline_ms <= now_ms;
        push(is_settled ? &all->settled : &rest, w);
        if (!is_settled && w->patience_ms) *sleep_ms = MIN(*sleep_ms, w->deadline_ms - now_ms);
    }
    all->processing = rest;
}

void waiters_answer(waiters *all, oriel_status status, const oriel_error *err) {
    if (status != ORIEL_OK)
        for (waiter *w; (w = pop(&all->processing)) || (w = pop(&all->syncing));)
            push(&all->settled, w);
    for (waiter *w; (w = pop(&all->settled));) w->on_settled(w, status, err);
}
