/* cluster.c - Sets a cluster up, and carries notices and the first failure from any thread to the
 * main one. */
#include "runtime/kafka/cluster.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/wire.h"
#include "io/clock.h"

enum {
    LONGEST_NOTICE = 1024,
    MOST_WAITING_BYTES = 64 << 10, /* Past that, skipped records are only counted. */
    TROUBLE_INTERVAL_MS = 30000,
};

#define INSTANCE_SESSION "kafka"
#define INSTANCE_KEY slice_of("instance")

static oriel_status recall_instance(home *h, session *s, buffer *bytes, oriel_error *err) {
    state_store *store = session_store(s);
    bool found;
    TRY(store->get(store, INSTANCE_KEY, bytes, &found, err));
    if (!found) {
        wire_put_word(bytes, unique_number());
        TRY(buffer_check(bytes, err));
        TRY(store->put(store, INSTANCE_KEY, buffer_slice(bytes), err));
        TRY(session_commit(s, true, err));
    }
    wire_reader in = {.rest = buffer_slice(bytes)};
    h->instance = wire_take_word(&in);
    return wire_check_end(&in, err);
}

oriel_status home_identify(home *h, oriel_error *err) {
    session *s;
    TRY(session_open(h->database, INSTANCE_SESSION, &s, err));
    buffer bytes = {0};
    oriel_status status = recall_instance(h, s, &bytes, err);
    buffer_release(&bytes);
    session_close(s);
    return status;
}

void cluster_init(cluster *c, engine *e, const kafka_run_options *options) {
    *c = (cluster){.engine = e, .options = options};
    pthread_mutex_init(&c->lock, NULL);
    pthread_cond_init(&c->handoff_news, NULL);
}

void cluster_release(cluster *c) {
    buffer_release(&c->notices);
    pthread_cond_destroy(&c->handoff_news);
    pthread_mutex_destroy(&c->lock);
    arena_release(&c->arena);
}

void cluster_ring(const cluster *c) {
    if (c->options->doorbell) doorbell_ring(c->options->doorbell);
}

void cluster_notify(cluster *c, notice_kind kind, sql_pos at, const char *format, ...) {
    char message[LONGEST_NOTICE];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    pthread_mutex_lock(&c->lock);
    if ((kind != NOTICE_UNREADABLE && kind != NOTICE_TOO_FAR_AHEAD) ||
        c->notices.size < MOST_WAITING_BYTES) {
        wire_put_unsigned(&c->notices, kind);
        wire_put_signed(&c->notices, at.line);
        wire_put_signed(&c->notices, at.column);
        wire_put_bytes(&c->notices, slice_of(message));
    }
    pthread_mutex_unlock(&c->lock);
}

void cluster_note_trouble(void *context, const char *message) {
    cluster *c = context;
    pthread_mutex_lock(&c->lock);
    bool is_due = monotonic_ms() >= c->next_trouble_ms;
    if (is_due) c->next_trouble_ms = monotonic_ms() + TROUBLE_INTERVAL_MS;
    pthread_mutex_unlock(&c->lock);
    if (is_due) cluster_notify(c, NOTICE_WARNING, NO_POS, "%s; waiting, and trying again", message);
}

void cluster_fail(cluster *c, oriel_status status, const oriel_error *err) {
    pthread_mutex_lock(&c->lock);
    if (c->failure == ORIEL_OK) {
        c->failure = status;
        c->error = *err;
    }
    pthread_mutex_unlock(&c->lock);
}

kafka_options cluster_client_options(cluster *c, const settings *s) {
    return (kafka_options){.settings = s, .on_trouble = cluster_note_trouble, .context = c};
}

oriel_status cluster_report(cluster *c, oriel_error *err) {
    pthread_mutex_lock(&c->lock);
    buffer notices = c->notices;
    c->notices = (buffer){0};
    oriel_status status = c->failure;
    if (status != ORIEL_OK) *err = c->error;
    pthread_mutex_unlock(&c->lock);

    for (wire_reader in = {.rest = buffer_slice(&notices)}; in.rest.size > 0;) {
        notice_kind kind = (notice_kind)wire_take_unsigned(&in);
        int32_t line = (int32_t)wire_take_signed(&in);
        sql_pos at = {line, (int32_t)wire_take_signed(&in)};
        slice message = wire_take_bytes(&in);
        engine_notify(c->engine, kind, at, "%.*s", SLICE_ARGS(message));
    }
    buffer_release(&notices);
    return status;
}

uint64_t unique_number(void) {
    uint64_t number;
    if (getentropy(&number, sizeof number) != 0)
        number = (uint64_t)wall_clock_ms() << 20 ^ (uint64_t)getpid();
    return number | 2;
}
