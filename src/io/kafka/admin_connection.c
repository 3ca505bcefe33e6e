/* admin_connection.c - An admin's client is a consumer that joins no group.
 *
 * librdkafka keeps 4 KB for each topic that a client has looked up, and goes on asking brokers
 * about it, even if there is no such topic. Only closing the client ends that, so it is replaced.
 */
#include <pthread.h>
#include <stdlib.h>

#include "io/clock.h"
#include "io/kafka/admin_request.h"

enum { CONNECT_ATTEMPT_MS = 500, MOST_MISSING_TOPICS = 64 };

struct admin {
    pthread_rwlock_t lock; /* Readers use the connection, and the writer replaces it. */
    admin_connection *connection;
};

/* Asks about the topics that the client knows of, and counts those that are missing. */
static bool greet(const client *c, int timeout_ms, int *missing_count) {
    const rd_kafka_metadata_t *metadata;
    *missing_count = 0;
    if (rd_kafka_metadata(c->handle, false, NULL, &metadata, timeout_ms)) return false;
    for (int i = 0; i < metadata->topic_cnt; i++)
        *missing_count += metadata->topics[i].partition_cnt == 0;
    rd_kafka_metadata_destroy(metadata);
    return true;
}

static oriel_status wait_for_broker(client *c, oriel_error *err) {
    error_set(&c->trouble, NO_POS, "it does not answer");
    int64_t deadline_ms = monotonic_ms() + CALL_TIMEOUT_MS;
    for (int unused; !c->was_refused && monotonic_ms() < deadline_ms;) {
        if (greet(c, CONNECT_ATTEMPT_MS, &unused)) return ORIEL_OK;
        rd_kafka_poll(c->handle, SETTLE_PAUSE_MS);
    }
    return fail(err, ORIEL_UNAVAILABLE, "cannot %s broker %s: %s",
                c->was_refused ? "connect to" : "reach",
                settings_text(c->options.settings, SETTING_BROKERS), c->trouble.message);
}

/* Close it whatever the status. */
static oriel_status open_connection(const kafka_options *options, admin_connection **out,
                                    oriel_error *err) {
    static const property fixed[] = {{"isolation.level", "read_uncommitted"}, {0}};
    admin_connection *c = *out = calloc(1, sizeof *c);
    if (!c) return fail_nomem(err);
    c->client.is_connecting = true;
    TRY(client_open(&c->client, options, &(client_recipe){KAFKA_ADMIN, NULL, fixed, NULL}, err));
    c->ignored = rd_kafka_queue_new(c->client.handle);
    TRY(wait_for_broker(&c->client, err));
    rd_kafka_poll(c->client.handle, 0);
    c->client.is_connecting = false;
    return ORIEL_OK;
}

static void close_connection(admin_connection *c) {
    if (!c) return;
    if (c->ignored) rd_kafka_queue_destroy(c->ignored);
    if (c->client.handle) rd_kafka_destroy(c->client.handle);
    free(c);
}

oriel_status admin_open(const kafka_options *options, admin **out, oriel_error *err) {
    admin *a = *out = malloc(sizeof *a);
    if (!a) return fail_nomem(err);
    *a = (admin){.lock = PTHREAD_RWLOCK_INITIALIZER};
    return open_connection(options, &a->connection, err);
}

void admin_close(admin *a) {
    if (!a) return;
    close_connection(a->connection);
    pthread_rwlock_destroy(&a->lock);
    free(a);
}

admin_connection *admin_borrow(admin *a) {
    pthread_rwlock_rdlock(&a->lock);
    return a->connection;
}

void admin_give_back(admin *a) {
    pthread_rwlock_unlock(&a->lock);
}

void admin_poll(admin *a) {
    const admin_connection *c = admin_borrow(a);
    rd_kafka_poll(c->client.handle, 0);
    for (rd_kafka_event_t *answer; (answer = rd_kafka_queue_poll(c->ignored, 0));)
        rd_kafka_event_destroy(answer);
    admin_give_back(a);
}

/* Nobody waits for it. If it fails or the old one is in use, the next probe tries again. */
static void replace_connection(admin *a, const kafka_options *options) {
    admin_connection *spare;
    oriel_error ignored;
    if (open_connection(options, &spare, &ignored) == ORIEL_OK &&
        pthread_rwlock_trywrlock(&a->lock) == 0) {
        admin_connection *old = a->connection;
        a->connection = spare;
        spare = old;
        pthread_rwlock_unlock(&a->lock);
    }
    close_connection(spare);
}

bool admin_probe(admin *a, int timeout_ms) {
    const client *c = &admin_borrow(a)->client;
    kafka_options options = c->options;
    int missing_count;
    bool is_answered = greet(c, timeout_ms, &missing_count);
    admin_give_back(a);
    if (missing_count > MOST_MISSING_TOPICS) replace_connection(a, &options);
    return is_answered;
}
