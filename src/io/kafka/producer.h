/* producer.h - Writes records, in transactions or without. It belongs to one thread, and after any
 * failure is good only for closing. */
#pragma once

#include "io/kafka/group.h"

typedef struct producer producer;
typedef struct producer_topic producer_topic; /* Lasts as long as its producer. */

typedef struct producer_options {
    const char *transactional_id; /* NULL for no transactions. */
    size_t queue_bytes;           /* Sending waits while this much is on its way. */
    bool is_awaited; /* Someone waits for each record, so it is sent soon and given up soon. */
} producer_options;

/* Fences any earlier producer of that transactional id, and settles what it left open. */
oriel_status producer_open(const kafka_options *options, producer_options own, producer **out,
                           oriel_error *err);
/* Takes back what is not committed, as far as it can. Accepts NULL. */
void producer_close(producer *p);

oriel_status producer_find_topic(producer *p, const char *name, producer_topic **out,
                                 oriel_error *err);

/* Asks a broker, and goes by the answer from then on. 0 if there is no such topic. */
oriel_status producer_count_partitions(producer *p, const char *topic, int *count,
                                       oriel_error *err);

/* What has become of the records that were sent with it. Start from zero. */
typedef struct receipt {
    size_t undelivered_count;
    int64_t end_offset; /* Just past the last that is delivered. */
} receipt;

/* Copies the record. A receipt, if given, must stay until that is delivered or `p` is closed. */
oriel_status producer_send(producer *p, producer_topic *topic, int partition, const record *r,
                           receipt *proof, oriel_error *err);

/* Whether that many more could be sent without waiting, or else nothing is on its way. */
bool producer_has_room(const producer *p, size_t record_count, size_t byte_count);

/* Reports a record that could not be delivered, if there is one, without waiting. */
oriel_status producer_poll(producer *p, oriel_error *err);
/* Waits until all that was sent is delivered. */
oriel_status producer_flush(producer *p, oriel_error *err);

/* Commits what was sent, and the group's positions: both at once if there are transactions. */
oriel_status producer_commit(producer *p, group *g, const position *positions, size_t count,
                             oriel_error *err);
