/* fetcher.c - Each reader has a queue of its own, which writes to a pipe when it fills. */
#include "io/kafka/fetcher.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/scan.h"
#include "io/kafka/client.h"

enum {
    MOST_TAKEN = 1024,
    /* With more, messages leave the processor's cache before they are taken. With less, a partition
     * runs dry while a fetch waits for news of the quiet ones. */
    MOST_QUEUE_BYTES = 4 << 20,
    MESSAGE_OVERHEAD_BYTES = 256, /* What librdkafka spends on each, about. */
    FIRST_VERSION_WITH_SHORT_BACKOFF = 0x02020000,
    NUMBER_BYTES = 24,
};

struct fetcher {
    client client;
    int wake_pipe[2];
    size_t queue_bytes;
};

typedef struct queue_reader {
    partition_reader base;
    fetcher *fetcher;
    rd_kafka_topic_t *topic;
    rd_kafka_queue_t *queue;
    int partition;
    int64_t next_offset;
    bool is_at_end;
    size_t run_count, run_bytes; /* Taken since the queue was last empty. */
} queue_reader;

static bool stalls_when_full(void) {
    return rd_kafka_version() < FIRST_VERSION_WITH_SHORT_BACKOFF;
}

oriel_status fetcher_open(const kafka_options *options, size_t queue_bytes, fetcher **out,
                          oriel_error *err) {
    fetcher *f = *out = calloc(1, sizeof *f);
    if (!f) return fail_nomem(err);
    *f = (fetcher){.wake_pipe = {-1, -1}, .queue_bytes = MIN(queue_bytes / 2, MOST_QUEUE_BYTES)};
    if (pipe2(f->wake_pipe, O_CLOEXEC | O_NONBLOCK) != 0)
        return fail(err, ORIEL_IO, "cannot make a pipe: %s", strerror(errno));

    char kilobytes[NUMBER_BYTES], messages[NUMBER_BYTES];
    snprintf(kilobytes, sizeof kilobytes, "%zu", f->queue_bytes / 1024);
    snprintf(messages, sizeof messages, "%zu", f->queue_bytes / MESSAGE_OVERHEAD_BYTES);
    const property defaults[] = {
        {"fetch.wait.max.ms", "50"},
        {"fetch.error.backoff.ms", "100"},
        {"fetch.queue.backoff.ms", stalls_when_full() ? NULL : "5"},
        {0},
    };
    const property fixed[] = {
        {"queued.max.messages.kbytes", kilobytes},
        {"queued.min.messages", messages},
        {"isolation.level", "read_committed"},
        {"enable.partition.eof", "true"},
        {"enable.auto.commit", "false"},
        {"enable.auto.offset.store", "false"},
        {"auto.offset.reset", "error"},
        {0},
    };
    return client_open(&f->client, options, &(client_recipe){KAFKA_CONSUMER, defaults, fixed, NULL},
                       err);
}

void fetcher_close(fetcher *f) {
    if (!f) return;
    if (f->client.handle) rd_kafka_destroy(f->client.handle);
    for (size_t i = 0; i < LENGTH(f->wake_pipe); i++)
        if (f->wake_pipe[i] >= 0) close(f->wake_pipe[i]);
    free(f);
}

void fetcher_wait(fetcher *f, int timeout_ms) {
    char wakes[256];
    poll(&(struct pollfd){.fd = f->wake_pipe[0], .events = POLLIN}, 1, timeout_ms);
    while (read(f->wake_pipe[0], wakes, sizeof wakes) > 0) continue;
    rd_kafka_poll(f->client.handle, 0);
}

int fetcher_descriptor(const fetcher *f) {
    return f->wake_pipe[0];
}

int64_t fetcher_known_end(const fetcher *f, const char *topic, int partition) {
    int64_t start, end;
    if (rd_kafka_get_watermark_offsets(f->client.handle, topic, partition, &start, &end))
        return KAFKA_NO_OFFSET;
    return MAX(end, KAFKA_NO_OFFSET);
}

/* A pipe that is full says enough already. */
static void announce(UNUSED rd_kafka_t *handle, void *opaque) {
    const fetcher *f = opaque;
    UNUSED ssize_t written = write(f->wake_pipe[1], "!", 1);
    if (f->client.options.on_news) f->client.options.on_news(f->client.options.context);
}

static void free_reader(queue_reader *r) {
    rd_kafka_queue_cb_event_enable(r->queue, NULL, NULL);
    rd_kafka_queue_destroy(r->queue);
    if (r->topic) rd_kafka_topic_destroy(r->topic);
    free(r);
}

static void close_reader(partition_reader *self) {
    queue_reader *r = (queue_reader *)self;
    rd_kafka_consume_stop(r->topic, r->partition);
    free_reader(r);
}

static slice copy_payload(arena *a, const void *bytes, size_t size) {
    return bytes ? scan_padded_copy(a, (slice){bytes, size}) : (slice){0};
}

static void copy_headers(const rd_kafka_message_t *message, arena *a, record *out) {
    rd_kafka_headers_t *headers;
    if (rd_kafka_message_headers(message, &headers)) return;
    size_t count = rd_kafka_header_cnt(headers);
    record_header *copies = ARENA_ARRAY(a, record_header, count);
    if (!copies) return;
    for (size_t i = 0; i < count; i++) {
        const char *name;
        const void *bytes;
        size_t size;
        rd_kafka_header_get_all(headers, i, &name, &bytes, &size);
        copies[i] =
            (record_header){copy_payload(a, name, strlen(name)), copy_payload(a, bytes, size)};
    }
    out->headers = copies;
    out->header_count = count;
}

static oriel_status take_message(queue_reader *r, const rd_kafka_message_t *message, arena *a,
                                 fetched *out, oriel_error *err) {
    r->is_at_end = message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF;
    if (r->is_at_end) {
        r->next_offset = MAX(r->next_offset, message->offset);
        return ORIEL_OK;
    }
    if (message->err)
        return client_fail(err, message->err, rd_kafka_message_errstr(message),
                           "cannot read topic %s", rd_kafka_topic_name(r->topic));
    record *copy = &out->records[out->count];
    *copy = (record){.key = copy_payload(a, message->key, message->key_len),
                     .value = copy_payload(a, message->payload, message->len),
                     .time_ms = rd_kafka_message_timestamp(message, NULL)};
    copy_headers(message, a, copy);
    out->offsets[out->count++] = message->offset;
    r->next_offset = message->offset + 1;
    r->run_count++;
    r->run_bytes += message->len;
    return ORIEL_OK;
}

/* An old librdkafka that has found a queue full may not look again for a second. A seek to where
 * the reader is makes it. */
static void notice_empty_queue(queue_reader *r) {
    size_t limit = r->fetcher->queue_bytes;
    bool may_have_been_full =
        r->run_bytes >= limit || r->run_count >= limit / MESSAGE_OVERHEAD_BYTES;
    if (may_have_been_full && !r->is_at_end && stalls_when_full())
        rd_kafka_seek(r->topic, r->partition, r->next_offset, CALL_TIMEOUT_MS);
    r->run_count = r->run_bytes = 0;
}

static oriel_status take(partition_reader *self, arena *a, fetched *out, oriel_error *err) {
    queue_reader *r = (queue_reader *)self;
    *out = (fetched){.records = ARENA_ARRAY(a, record, MOST_TAKEN),
                     .offsets = ARENA_ARRAY(a, int64_t, MOST_TAKEN)};
    TRY(arena_check(a, err));
    rd_kafka_message_t *messages[MOST_TAKEN];
    ssize_t count = rd_kafka_consume_batch_queue(r->queue, 0, messages, MOST_TAKEN);
    oriel_status status = ORIEL_OK;
    for (ssize_t i = 0; i < count; i++) {
        if (status == ORIEL_OK) status = take_message(r, messages[i], a, out, err);
        rd_kafka_message_destroy(messages[i]);
    }
    TRY(status);
    if (count <= 0) notice_empty_queue(r);
    out->next_offset = r->next_offset;
    out->is_at_end = r->is_at_end;
    return arena_check(a, err);
}

oriel_status fetcher_read(fetcher *f, const char *topic, int partition, int64_t offset,
                          partition_reader **out, oriel_error *err) {
    queue_reader *r = malloc(sizeof *r);
    if (!r) return fail_nomem(err);
    *r = (queue_reader){
        .base = {take, close_reader}, .fetcher = f, .partition = partition, .next_offset = offset};
    r->queue = rd_kafka_queue_new(f->client.handle);
    rd_kafka_queue_cb_event_enable(r->queue, announce, f);
    r->topic = rd_kafka_topic_new(f->client.handle, topic, NULL);
    if (r->topic && rd_kafka_consume_start_queue(r->topic, partition, offset, r->queue) == 0) {
        *out = &r->base;
        return ORIEL_OK;
    }
    rd_kafka_resp_err_t code = rd_kafka_last_error();
    free_reader(r);
    return client_fail(err, code, NULL, "cannot read topic %s", topic);
}
