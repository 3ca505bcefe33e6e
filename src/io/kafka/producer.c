/* producer.c - A transaction begins with its first record. Every wait ends, because a record that
 * cannot be delivered times out. */
#include "io/kafka/producer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/kafka/group_membership.h"

enum {
    LEAST_TRANSACTION_TIMEOUT_MS = 10000,
    ABORT_TIMEOUT_MS = 1000,
    WAIT_SLICE_MS = 10,
    RECORDS_BETWEEN_POLLS = 4096,
    NUMBER_BYTES = 24,
    QUEUE_RECORDS = 100000, /* By librdkafka's default. */
};

struct producer_topic {
    rd_kafka_topic_t *handle;
    producer_topic *next;
};

struct producer {
    client client;
    producer_topic *topics; /* A list. */
    bool has_transactions, is_in_transaction, is_closing;
    size_t sent_count;
    size_t queue_bytes, queued_bytes;
    oriel_status failure; /* Of the first record that was not delivered. */
    oriel_error error;
};

static oriel_status fail_to_write(oriel_error *err, rd_kafka_resp_err_t code,
                                  const rd_kafka_topic_t *topic, size_t size) {
    const char *name = rd_kafka_topic_name(topic);
    if (code != RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE)
        return client_fail(err, code, NULL, "cannot write to topic %s", name);
    return fail(err, ORIEL_FAILED,
                "a record of %zu bytes is too large for topic %s; the limits are the setting "
                "max.request.size and the topic's max.message.bytes",
                size, name);
}

static void on_delivery(UNUSED rd_kafka_t *handle, const rd_kafka_message_t *message,
                        void *opaque) {
    producer *p = opaque;
    if (p->is_closing) return;
    p->queued_bytes -= message->key_len + message->len;
    receipt *proof = message->_private;
    if (!message->err && proof) {
        proof->undelivered_count--;
        proof->end_offset = MAX(proof->end_offset, message->offset + 1);
    }
    /* One failure brings others, which may be reported first. The lasting one is the cause. */
    if (message->err && p->failure != ORIEL_FAILED)
        p->failure =
            fail_to_write(&p->error, message->err, message->rkt, message->key_len + message->len);
}

static void add_callbacks(rd_kafka_conf_t *conf) {
    rd_kafka_conf_set_dr_msg_cb(conf, on_delivery);
}

static void announce(UNUSED rd_kafka_t *handle, void *opaque) {
    const kafka_options *options = opaque;
    options->on_news(options->context);
}

static void announce_deliveries(producer *p) {
    rd_kafka_queue_t *queue = rd_kafka_queue_get_main(p->client.handle);
    rd_kafka_queue_cb_event_enable(queue, announce, &p->client.options);
    rd_kafka_queue_destroy(queue);
}

static int64_t transaction_timeout_ms(const settings *s) {
    int64_t stated_ms = settings_number(s, SETTING_TRANSACTION_TIMEOUT);
    return stated_ms
               ? stated_ms
               : MAX(LEAST_TRANSACTION_TIMEOUT_MS, 2 * settings_number(s, SETTING_COMMIT_INTERVAL));
}

oriel_status producer_open(const kafka_options *options, producer_options own, producer **out,
                           oriel_error *err) {
    producer *p = *out = calloc(1, sizeof *p);
    if (!p) return fail_nomem(err);
    p->has_transactions = own.transactional_id != NULL;
    p->queue_bytes = own.queue_bytes;
    char kilobytes[NUMBER_BYTES], timeout[NUMBER_BYTES];
    snprintf(kilobytes, sizeof kilobytes, "%zu", own.queue_bytes / 1024);
    snprintf(timeout, sizeof timeout, "%" PRId64, transaction_timeout_ms(options->settings));
    const char *patience = own.is_awaited ? "10000" : "30000";
    const property defaults[] = {
        {"queue.buffering.max.kbytes", kilobytes},
        {"linger.ms", own.is_awaited ? "0.5" : "10"},
        {"message.timeout.ms", p->has_transactions ? NULL : patience},
        {0},
    };
    const property fixed[] = {
        {"enable.idempotence", "true"},
        {"transactional.id", own.transactional_id},
        {"transaction.timeout.ms", p->has_transactions ? timeout : NULL},
        {0},
    };
    TRY(client_open(&p->client, options,
                    &(client_recipe){KAFKA_PRODUCER, defaults, fixed, add_callbacks}, err));
    if (options->on_news) announce_deliveries(p);
    if (!p->has_transactions) return ORIEL_OK;
    return client_check(rd_kafka_init_transactions(p->client.handle, CALL_TIMEOUT_MS),
                        "cannot start transactions", err);
}

void producer_close(producer *p) {
    if (!p) return;
    p->is_closing = true;
    rd_kafka_t *handle = p->client.handle;
    if (p->is_in_transaction)
        rd_kafka_error_destroy(rd_kafka_abort_transaction(handle, ABORT_TIMEOUT_MS));
    if (handle) {
        rd_kafka_purge(handle, RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
        rd_kafka_poll(handle, 0);
    }
    for (producer_topic *topic = p->topics, *next; topic; topic = next) {
        next = topic->next;
        rd_kafka_topic_destroy(topic->handle);
        free(topic);
    }
    if (handle) rd_kafka_destroy(handle);
    free(p);
}

oriel_status producer_find_topic(producer *p, const char *name, producer_topic **out,
                                 oriel_error *err) {
    for (*out = p->topics; *out; *out = (*out)->next)
        if (strcmp(rd_kafka_topic_name((*out)->handle), name) == 0) return ORIEL_OK;
    producer_topic *topic = malloc(sizeof *topic);
    if (!topic) return fail_nomem(err);
    *topic = (producer_topic){rd_kafka_topic_new(p->client.handle, name, NULL), p->topics};
    if (!topic->handle) {
        free(topic);
        return client_fail(err, rd_kafka_last_error(), NULL, "cannot write to topic %s", name);
    }
    *out = p->topics = topic;
    return ORIEL_OK;
}

oriel_status producer_count_partitions(producer *p, const char *topic, int *count,
                                       oriel_error *err) {
    topic_look look;
    TRY(client_look_up(&p->client, topic, &look, err));
    *count = look.partitions;
    return ORIEL_OK;
}

/* When a transaction is denied a topic, all its records just come back as purged. The reason is in
 * the answer to any transactional call, and beginning while in a transaction does nothing else. */
static void look_for_denial(producer *p) {
    rd_kafka_error_t *error = rd_kafka_begin_transaction(p->client.handle);
    rd_kafka_resp_err_t code = rd_kafka_error_code(error);
    rd_kafka_error_destroy(error);
    oriel_error found;
    if (client_fail(&found, code, NULL, "cannot write to one of these topics") != ORIEL_FAILED)
        return;
    for (const producer_topic *topic = p->topics; topic; topic = topic->next)
        error_append(&found, "%s%s", topic == p->topics ? ": " : ", ",
                     rd_kafka_topic_name(topic->handle));
    p->failure = ORIEL_FAILED;
    p->error = found;
}

static oriel_status wait_for_deliveries(producer *p, int timeout_ms, oriel_error *err) {
    rd_kafka_poll(p->client.handle, timeout_ms);
    if (p->failure == ORIEL_UNAVAILABLE && p->is_in_transaction) look_for_denial(p);
    if (p->failure != ORIEL_OK) *err = p->error;
    return p->failure;
}

oriel_status producer_poll(producer *p, oriel_error *err) {
    return wait_for_deliveries(p, 0, err);
}

oriel_status producer_flush(producer *p, oriel_error *err) {
    while (rd_kafka_flush(p->client.handle, WAIT_SLICE_MS)) TRY(producer_poll(p, err));
    return producer_poll(p, err);
}

static oriel_status begin_transaction(producer *p, oriel_error *err) {
    if (!p->has_transactions || p->is_in_transaction) return ORIEL_OK;
    TRY(client_check(rd_kafka_begin_transaction(p->client.handle), "cannot begin a transaction",
                     err));
    p->is_in_transaction = true;
    return ORIEL_OK;
}

/* When a producer has stopped taking records, the reason is in what went before. */
static oriel_status explain_refusal(producer *p, rd_kafka_resp_err_t code, producer_topic *topic,
                                    const record *r, oriel_error *err) {
    char cause[sizeof err->message];
    if (code == RD_KAFKA_RESP_ERR__STATE || code == RD_KAFKA_RESP_ERR__FATAL)
        TRY(producer_flush(p, err));
    if (code != RD_KAFKA_RESP_ERR__FATAL)
        return fail_to_write(err, code, topic->handle, r->key.size + r->value.size);
    code = rd_kafka_fatal_error(p->client.handle, cause, sizeof cause);
    return client_fail(err, code, cause, "cannot write to topic %s",
                       rd_kafka_topic_name(topic->handle));
}

static rd_kafka_headers_t *headers_of(const record *r) {
    rd_kafka_headers_t *headers = rd_kafka_headers_new(r->header_count);
    for (const record_header *h = r->headers; h < r->headers + r->header_count; h++)
        rd_kafka_header_add(headers, h->key.data ? h->key.data : "", (ssize_t)h->key.size,
                            h->value.data, (ssize_t)h->value.size);
    return headers;
}

/* To librdkafka a timestamp of 0 means now, which would close every window downstream. */
static rd_kafka_resp_err_t enqueue(producer *p, producer_topic *topic, int partition,
                                   const record *r, receipt *proof) {
    rd_kafka_headers_t *headers = r->header_count ? headers_of(r) : NULL;
    rd_kafka_resp_err_t code = rd_kafka_producev(
        p->client.handle, RD_KAFKA_V_RKT(topic->handle), RD_KAFKA_V_PARTITION(partition),
        RD_KAFKA_V_MSGFLAGS(RD_KAFKA_MSG_F_COPY), RD_KAFKA_V_KEY(r->key.data, r->key.size),
        RD_KAFKA_V_VALUE((void *)r->value.data, r->value.size),
        RD_KAFKA_V_TIMESTAMP(MAX(r->time_ms, 1)), RD_KAFKA_V_OPAQUE(proof),
        RD_KAFKA_V_HEADERS(headers), RD_KAFKA_V_END);
    if (code && headers) rd_kafka_headers_destroy(headers);
    return code;
}

oriel_status producer_send(producer *p, producer_topic *topic, int partition, const record *r,
                           receipt *proof, oriel_error *err) {
    TRY(begin_transaction(p, err));
    rd_kafka_resp_err_t code;
    while ((code = enqueue(p, topic, partition, r, proof)) == RD_KAFKA_RESP_ERR__QUEUE_FULL) {
        if (rd_kafka_outq_len(p->client.handle) == 0)
            return explain_refusal(p, RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE, topic, r, err);
        TRY(wait_for_deliveries(p, WAIT_SLICE_MS, err));
    }
    if (code) return explain_refusal(p, code, topic, r, err);
    if (proof) proof->undelivered_count++;
    p->queued_bytes += r->key.size + r->value.size;
    return ++p->sent_count % RECORDS_BETWEEN_POLLS ? ORIEL_OK : producer_poll(p, err);
}

bool producer_has_room(const producer *p, size_t record_count, size_t byte_count) {
    size_t queued_count = (size_t)rd_kafka_outq_len(p->client.handle);
    return queued_count == 0 || (queued_count + record_count <= QUEUE_RECORDS &&
                                 p->queued_bytes + byte_count <= p->queue_bytes);
}

oriel_status producer_commit(producer *p, group *g, const position *positions, size_t count,
                             oriel_error *err) {
    TRY(producer_flush(p, err));
    if (!p->has_transactions) return group_commit(g, positions, count, err);
    TRY(begin_transaction(p, err));
    rd_kafka_t *handle = p->client.handle;
    rd_kafka_topic_partition_list_t *list = position_list_of(positions, count);
    rd_kafka_error_t *error =
        rd_kafka_send_offsets_to_transaction(handle, list, group_membership(g), CALL_TIMEOUT_MS);
    rd_kafka_topic_partition_list_destroy(list);
    if (!error) error = rd_kafka_commit_transaction(handle, CALL_TIMEOUT_MS);
    TRY(client_check(error, "cannot commit", err));
    p->is_in_transaction = false;
    return ORIEL_OK;
}
