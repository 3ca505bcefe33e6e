/* timer_queue.c - The heap behind a timer_queue. */
#include "state/timer_queue.h"

#include "base/held.h"

enum { SMALLEST_CAPACITY = 64 };

static inline bool comes_before(const timer_queue *q, const timer_entry *a, const timer_entry *b) {
    if (UNLIKELY((a->due_ms == b->due_ms) & (a->rank == b->rank)))
        return q->compare(a->timer, b->timer) < 0;
    /* No short circuit: which child is the earlier cannot be predicted. */
    return (a->due_ms < b->due_ms) | ((a->due_ms == b->due_ms) & (a->rank < b->rank));
}

static inline void put(timer_queue *q, size_t place, timer_entry entry) {
    q->heap[place] = entry;
    entry.timer->place = place;
}

/* Fills the hole at `place` with `entry`, wherever that belongs. A timer that is set again mostly
 * belongs near the leaves, so the hole first sinks all the way, and the entry rises from there. */
static ALWAYS_INLINE void settle(timer_queue *q, size_t place, timer_entry entry) {
    const size_t count = q->count;
    for (size_t child = place * 2; child <= count; place = child, child *= 2) {
        if (child < count) child += comes_before(q, &q->heap[child + 1], &q->heap[child]);
        put(q, place, q->heap[child]);
    }
    for (; place > 1 && comes_before(q, &entry, &q->heap[place / 2]); place /= 2)
        put(q, place, q->heap[place / 2]);
    put(q, place, entry);
}

oriel_status timer_set(timer_queue *q, timer *t, int64_t due_ms, uint64_t rank, oriel_error *err) {
    if (!t->place && q->count + 1 >= q->capacity) {
        size_t capacity = MAX(q->capacity * 2, SMALLEST_CAPACITY);
        timer_entry *heap = held_resize(q->heap, capacity * sizeof *heap);
        if (!heap) return fail_nomem(err);
        q->heap = heap;
        q->capacity = capacity;
    }
    size_t place = t->place ? t->place : ++q->count;
    settle(q, place, (timer_entry){due_ms, rank, t});
    return ORIEL_OK;
}

void timer_cancel(timer_queue *q, timer *t) {
    if (!t->place) return;
    timer_entry last = q->heap[q->count--];
    if (last.timer != t) settle(q, t->place, last);
    t->place = 0;
}

void timer_queue_release(timer_queue *q) {
    held_free(q->heap);
    *q = (timer_queue){0};
}
