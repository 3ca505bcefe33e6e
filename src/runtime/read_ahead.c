/* read_ahead.c - A ring of chunks for each source, under one lock. Reading and decoding happen
 * with the lock released; `is_reading` keeps a source's reads in order. */
#include "runtime/read_ahead.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { CHUNKS_PER_THREAD = 3, YIELDS_BEFORE_SLEEP = 200 };

typedef struct slot {
    chunk chunk;
    bool is_ready;
} slot;

typedef struct ring {
    file_source *source;
    slot *slots;
    uint64_t popped_count, read_count;
    bool is_reading, is_starved, has_ended;
} ring;

struct read_ahead {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint change_count;
    arena arena;
    ring *rings;
    size_t ring_count, slot_count;
    pthread_t *threads;
    size_t thread_count;
    bool is_stopping;
};

static bool can_read(const read_ahead *r, const ring *g) {
    return !g->is_reading && !g->is_starved && !g->has_ended &&
           g->read_count - g->popped_count < r->slot_count;
}

/* This and the next two are called with the lock held. */
static void announce_change(read_ahead *r) {
    atomic_fetch_add(&r->change_count, 1);
    pthread_cond_broadcast(&r->changed);
}

/* Most waits are for another thread's read, which takes less time than to sleep and be woken. */
static void await_change(read_ahead *r) {
    unsigned seen = atomic_load(&r->change_count);
    pthread_mutex_unlock(&r->lock);
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && atomic_load(&r->change_count) == seen; i++)
        sched_yield();
    pthread_mutex_lock(&r->lock);
    if (atomic_load(&r->change_count) == seen) pthread_cond_wait(&r->changed, &r->lock);
}

static void fill_slot(read_ahead *r, ring *g) {
    slot *s = &g->slots[g->read_count % r->slot_count];
    g->is_reading = true;
    pthread_mutex_unlock(&r->lock);
    file_source_read(g->source, &s->chunk);
    pthread_mutex_lock(&r->lock);
    g->is_reading = false;
    g->is_starved = s->chunk.kind == CHUNK_NOT_YET;
    g->has_ended = s->chunk.kind == CHUNK_END || s->chunk.kind == CHUNK_FAILED;
    g->read_count += !g->is_starved;
    announce_change(r);
    if (g->is_starved) return;

    pthread_mutex_unlock(&r->lock);
    file_source_decode(g->source, &s->chunk);
    pthread_mutex_lock(&r->lock);
    s->is_ready = true;
    announce_change(r);
}

static ring *emptiest_readable(read_ahead *r) {
    ring *best = NULL;
    for (ring *g = r->rings; g < r->rings + r->ring_count; g++)
        if (can_read(r, g) &&
            (!best || g->read_count - g->popped_count < best->read_count - best->popped_count))
            best = g;
    return best;
}

static void *work(void *argument) {
    read_ahead *r = argument;
    pthread_mutex_lock(&r->lock);
    while (!r->is_stopping) {
        ring *g = emptiest_readable(r);
        if (g)
            fill_slot(r, g);
        else
            await_change(r);
    }
    pthread_mutex_unlock(&r->lock);
    return NULL;
}

chunk *read_ahead_peek(read_ahead *r, size_t source) {
    ring *g = &r->rings[source];
    pthread_mutex_lock(&r->lock);
    slot *oldest = &g->slots[g->popped_count % r->slot_count];
    if (g->read_count == g->popped_count) g->is_starved = false;
    while (!oldest->is_ready && !(g->is_starved && g->read_count == g->popped_count)) {
        if (can_read(r, g))
            fill_slot(r, g);
        else
            await_change(r);
    }
    chunk *ready = oldest->is_ready ? &oldest->chunk : NULL;
    pthread_mutex_unlock(&r->lock);
    return ready;
}

void read_ahead_pop(read_ahead *r, size_t source) {
    ring *g = &r->rings[source];
    pthread_mutex_lock(&r->lock);
    g->slots[g->popped_count++ % r->slot_count].is_ready = false;
    announce_change(r);
    pthread_mutex_unlock(&r->lock);
}

/* Signals stay with the caller's thread. A thread that cannot be started only costs speed. */
static void start_threads(read_ahead *r, size_t count) {
    sigset_t all, old;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    while (r->thread_count < count &&
           pthread_create(&r->threads[r->thread_count], NULL, work, r) == 0)
        r->thread_count++;
    pthread_sigmask(SIG_SETMASK, &old, NULL);
}

static oriel_status start(read_ahead *r, file_source *sources, size_t source_count,
                          size_t thread_count, oriel_error *err) {
    r->slot_count = thread_count > 1 ? thread_count * CHUNKS_PER_THREAD : 1;
    TRY(ALLOCATE(&r->arena, r->threads, thread_count, err));
    TRY(ALLOCATE(&r->arena, r->rings, source_count, err));
    for (; r->ring_count < source_count; r->ring_count++) {
        r->rings[r->ring_count].source = &sources[r->ring_count];
        TRY(ALLOCATE(&r->arena, r->rings[r->ring_count].slots, r->slot_count, err));
    }
    start_threads(r, thread_count > 1 ? thread_count - 1 : 0);
    return ORIEL_OK;
}

oriel_status read_ahead_new(file_source *sources, size_t source_count, size_t thread_count,
                            read_ahead **out, oriel_error *err) {
    read_ahead *r = *out = calloc(1, sizeof *r);
    if (!r) return fail_nomem(err);
    pthread_mutex_init(&r->lock, NULL);
    pthread_cond_init(&r->changed, NULL);
    oriel_status status = start(r, sources, source_count, thread_count, err);
    if (status == ORIEL_OK) return ORIEL_OK;
    read_ahead_free(r);
    *out = NULL;
    return status;
}

void read_ahead_free(read_ahead *r) {
    if (!r) return;
    pthread_mutex_lock(&r->lock);
    r->is_stopping = true;
    announce_change(r);
    pthread_mutex_unlock(&r->lock);
    for (size_t i = 0; i < r->thread_count; i++) pthread_join(r->threads[i], NULL);
    for (const ring *g = r->rings; g < r->rings + r->ring_count; g++)
        for (size_t i = 0; i < r->slot_count; i++) chunk_release(g->source, &g->slots[i].chunk);
    pthread_cond_destroy(&r->changed);
    pthread_mutex_destroy(&r->lock);
    arena_release(&r->arena);
    free(r);
}
