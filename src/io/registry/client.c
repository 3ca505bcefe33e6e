/* client.c - Decides who asks the registry and who waits, and remembers what it has lacked. */
#include "io/registry/client.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "io/clock.h"
#include "io/registry/remote.h"

enum {
    PATIENCE_MS = 200,     /* Of find_id, for one id or for several in a row, */
    IN_A_ROW_MS = 20,      /* which is with less than this between them. */
    RETRY_MS = 250,        /* After a failure. */
    UNKNOWN_FOR_MS = 1000, /* An id that was unknown may be given out at any time. */
    MAX_INQUIRIES = 256,
    MAX_UNKNOWN_IDS = 16384, /* More than a batch of records can name. */
};

/* An id that someone has asked for. */
typedef struct inquiry {
    int32_t id;
    bool is_due; /* The thread is to fetch it. A failed one is so only if it is asked for again. */
    int64_t patient_until_ms, retry_at_ms;
    oriel_error why_not;
} inquiry;

typedef struct client {
    schema_registry base;
    schema_registry *cache;
    atomic_bool is_closing;
    pthread_t thread;
    bool has_thread;
    transport for_thread, for_statements;
    pthread_mutex_t statement_lock; /* Of the second transport. */

    pthread_mutex_t lock; /* Of the rest. */
    pthread_cond_t news;
    bool is_down;
    int64_t probe_at_ms;
    oriel_error why_down;
    inquiry inquiries[MAX_INQUIRIES];
    size_t inquiry_count;
    int64_t answered_ms, patient_until_ms; /* Of the last inquiry that was waited for. */
    int32_t unknown_ids[MAX_UNKNOWN_IDS];
    size_t unknown_count;
    int64_t forget_at_ms;
} client;

static void init_news(client *c) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&c->news, &attributes);
    pthread_condattr_destroy(&attributes);
}

static void wait_for_news(client *c, int64_t until_ms) {
    enum { NS_PER_MS = 1000000 };
    struct timespec until = {until_ms / MS_PER_SECOND, until_ms % MS_PER_SECOND * NS_PER_MS};
    pthread_cond_timedwait(&c->news, &c->lock, &until);
}

static void note_outcome(client *c, oriel_status status, const oriel_error *err) {
    c->is_down = status == ORIEL_UNAVAILABLE;
    if (c->is_down) c->why_down = *err;
    c->probe_at_ms = monotonic_ms() + RETRY_MS;
    pthread_cond_broadcast(&c->news);
}

static inquiry *find_inquiry(client *c, int32_t id) {
    for (size_t i = 0; i < c->inquiry_count; i++)
        if (c->inquiries[i].id == id) return &c->inquiries[i];
    return NULL;
}

static void remove_inquiry(client *c, inquiry *q) {
    *q = c->inquiries[--c->inquiry_count];
}

static bool is_unknown(client *c, int32_t id) {
    if (monotonic_ms() >= c->forget_at_ms) c->unknown_count = 0;
    for (size_t i = 0; i < c->unknown_count; i++)
        if (c->unknown_ids[i] == id) return true;
    return false;
}

/* While answers come too late for those who asked, no id is forgotten: a batch that names
 * many is asked about from its start again and again, and would otherwise never get through. */
static void note_unknown(client *c, int32_t id, bool was_slow) {
    if (c->unknown_count == MAX_UNKNOWN_IDS || monotonic_ms() >= c->forget_at_ms)
        c->unknown_count = 0;
    if (c->unknown_count == 0 || was_slow) c->forget_at_ms = monotonic_ms() + UNKNOWN_FOR_MS;
    c->unknown_ids[c->unknown_count++] = id;
}

/* ---- The client's thread. It holds the lock, but for while it waits. ---- */

static oriel_status ask_unlocked(client *c, int32_t id, const schema_text **out, oriel_error *err) {
    pthread_mutex_unlock(&c->lock);
    remote_visit v = {.transport = &c->for_thread, .cache = c->cache, .err = err};
    oriel_status status = id ? remote_find_id(&v, id, out) : remote_probe(&v);
    arena_release(&v.scratch);
    pthread_mutex_lock(&c->lock);
    note_outcome(c, status, err);
    return status;
}

static void serve_inquiry(client *c, int32_t id) {
    const schema_text *found = NULL;
    oriel_error err;
    int64_t start_ms = monotonic_ms();
    oriel_status status = ask_unlocked(c, id, &found, &err);
    inquiry *q = find_inquiry(c, id);
    if (status != ORIEL_OK) {
        *q = (inquiry){.id = id, .retry_at_ms = monotonic_ms() + RETRY_MS, .why_not = err};
        return;
    }
    int64_t end_ms = monotonic_ms();
    bool was_slow = end_ms >= q->patient_until_ms;
    c->answered_ms = was_slow ? 0 : end_ms;
    if (was_slow && c->forget_at_ms > start_ms) c->forget_at_ms += end_ms - start_ms;
    if (!found) note_unknown(c, id, was_slow);
    remove_inquiry(c, q);
}

/* The one that has waited longest. */
static const inquiry *next_inquiry(const client *c) {
    const inquiry *next = NULL;
    for (const inquiry *q = c->inquiries; q < c->inquiries + c->inquiry_count; q++)
        if (q->is_due && (!next || q->retry_at_ms < next->retry_at_ms)) next = q;
    return next;
}

static void *serve(void *argument) {
    client *c = argument;
    pthread_mutex_lock(&c->lock);
    while (!atomic_load(&c->is_closing)) {
        const inquiry *next = next_inquiry(c);
        if (next)
            serve_inquiry(c, next->id);
        else if (!c->is_down)
            pthread_cond_wait(&c->news, &c->lock);
        else if (monotonic_ms() < c->probe_at_ms)
            wait_for_news(c, c->probe_at_ms);
        else
            ask_unlocked(c, 0, NULL, &(oriel_error){0});
    }
    pthread_mutex_unlock(&c->lock);
    return NULL;
}

/* ---- For records ---- */

/* If there is no room, one that has failed and is no longer asked for gives way. */
static inquiry *add_inquiry(client *c, int32_t id) {
    for (size_t i = 0; c->inquiry_count == MAX_INQUIRIES && i < MAX_INQUIRIES; i++)
        if (!c->inquiries[i].is_due) remove_inquiry(c, &c->inquiries[i]);
    if (c->inquiry_count == MAX_INQUIRIES) return NULL;
    inquiry *q = &c->inquiries[c->inquiry_count++];
    int64_t now_ms = monotonic_ms();
    if (now_ms - c->answered_ms >= IN_A_ROW_MS) c->patient_until_ms = now_ms + PATIENCE_MS;
    *q = (inquiry){.id = id, .patient_until_ms = c->patient_until_ms};
    return q;
}

static oriel_status inquire(client *c, int32_t id, const schema_text **out, oriel_error *err) {
    for (;;) {
        TRY(c->cache->find_id(c->cache, id, out, err));
        if (*out || id <= 0 || is_unknown(c, id)) return ORIEL_OK;
        inquiry *q = find_inquiry(c, id);
        if (!q) q = add_inquiry(c, id);
        if (q && !q->is_due && monotonic_ms() >= q->retry_at_ms) {
            q->is_due = true;
            pthread_cond_broadcast(&c->news);
        }
        if (q && !c->is_down && monotonic_ms() < q->patient_until_ms) {
            wait_for_news(c, q->patient_until_ms);
            continue;
        }
        const char *why = c->is_down ? c->why_down.message : q ? q->why_not.message : "";
        return fail(err, ORIEL_UNAVAILABLE, "schema %d cannot be fetched: %s", id,
                    *why ? why : "the schema registry has not answered yet");
    }
}

static oriel_status find_id(schema_registry *self, int32_t id, const schema_text **out,
                            oriel_error *err) {
    client *c = CONTAINER_OF(self, client, base);
    pthread_mutex_lock(&c->lock);
    oriel_status status = inquire(c, id, out, err);
    pthread_mutex_unlock(&c->lock);
    return status;
}

/* ---- For statements ---- */

static oriel_status begin_visit(schema_registry *self, remote_visit *v, oriel_error *err) {
    client *c = CONTAINER_OF(self, client, base);
    pthread_mutex_lock(&c->lock);
    bool is_down = c->is_down;
    if (is_down) *err = c->why_down;
    pthread_mutex_unlock(&c->lock);
    if (is_down) return ORIEL_UNAVAILABLE;
    pthread_mutex_lock(&c->statement_lock);
    *v = (remote_visit){.transport = &c->for_statements, .cache = c->cache, .err = err};
    return ORIEL_OK;
}

static oriel_status end_visit(remote_visit *v, oriel_status status) {
    client *c = CONTAINER_OF(v->transport, client, for_statements);
    arena_release(&v->scratch);
    pthread_mutex_unlock(&c->statement_lock);
    pthread_mutex_lock(&c->lock);
    note_outcome(c, status, v->err);
    pthread_mutex_unlock(&c->lock);
    return status;
}

oriel_status registry_client_await_id(schema_registry *self, int32_t id, const schema_text **out,
                                      oriel_error *err) {
    schema_registry *cache = CONTAINER_OF(self, client, base)->cache;
    TRY(cache->find_id(cache, id, out, err));
    if (*out || id <= 0) return ORIEL_OK;
    remote_visit v;
    TRY(begin_visit(self, &v, err));
    return end_visit(&v, remote_find_id(&v, id, out));
}

static oriel_status find_latest(schema_registry *self, const char *subject, const schema_text **out,
                                oriel_error *err) {
    remote_visit v;
    TRY(begin_visit(self, &v, err));
    return end_visit(&v, remote_find_latest(&v, subject, out));
}

static oriel_status add(schema_registry *self, const char *subject, const schema_text *proposed,
                        const schema_text **out, oriel_error *err) {
    remote_visit v;
    TRY(begin_visit(self, &v, err));
    return end_visit(&v, remote_add(&v, subject, proposed, out));
}

oriel_status registry_client_check(schema_registry *self, const char *subject,
                                   const schema_text *proposed, oriel_error *err) {
    remote_visit v;
    TRY(begin_visit(self, &v, err));
    return end_visit(&v, remote_check(&v, subject, proposed));
}

oriel_status registry_client_has(schema_registry *self, const char *subject, int32_t id, bool *out,
                                 oriel_error *err) {
    remote_visit v;
    TRY(begin_visit(self, &v, err));
    return end_visit(&v, remote_has(&v, subject, id, out));
}

static oriel_status delete_subject(schema_registry *self, const char *subject, oriel_error *err) {
    remote_visit v;
    TRY(begin_visit(self, &v, err));
    return end_visit(&v, remote_delete_subject(&v, subject));
}

/* ---- Opening and closing ---- */

/* Signals stay with the program's own threads. */
static oriel_status start(client *c, const settings *s, oriel_error *err) {
    TRY(memory_registry_new(&c->cache, err));
    TRY(transport_open(&c->for_thread, s, err));
    TRY(transport_open(&c->for_statements, s, err));
    sigset_t all, old;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    int cause = pthread_create(&c->thread, NULL, serve, c);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    c->has_thread = cause == 0;
    return cause ? fail(err, ORIEL_IO, "cannot start a thread: %s", strerror(cause)) : ORIEL_OK;
}

oriel_status registry_client_open(const settings *s, schema_registry **out, oriel_error *err) {
    *out = NULL;
    client *c = calloc(1, sizeof *c);
    if (!c) return fail_nomem(err);
    c->base = (schema_registry){find_id, find_latest, add, delete_subject};
    c->for_thread.is_closing = c->for_statements.is_closing = &c->is_closing;
    pthread_mutex_init(&c->statement_lock, NULL);
    pthread_mutex_init(&c->lock, NULL);
    init_news(c);
    oriel_status status = start(c, s, err);
    if (status == ORIEL_OK)
        *out = &c->base;
    else
        registry_client_close(&c->base);
    return status;
}

void registry_client_close(schema_registry *self) {
    if (!self) return;
    client *c = CONTAINER_OF(self, client, base);
    pthread_mutex_lock(&c->lock);
    atomic_store(&c->is_closing, true);
    pthread_cond_broadcast(&c->news);
    pthread_mutex_unlock(&c->lock);
    if (c->has_thread) pthread_join(c->thread, NULL);
    transport_close(&c->for_thread);
    transport_close(&c->for_statements);
    memory_registry_free(c->cache);
    pthread_cond_destroy(&c->news);
    pthread_mutex_destroy(&c->lock);
    pthread_mutex_destroy(&c->statement_lock);
    free(c);
}
