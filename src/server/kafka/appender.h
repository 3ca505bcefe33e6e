/* appender.h - Writes clients' records to their topics, and tells waiters when they have arrived.
 *
 * A waiter waits for all that was appended before it, whoever's that is. So it may hear of a
 * failure though its own records have arrived, but never the other way round. */
#pragma once

#include "server/kafka/broker_link.h"

typedef struct shipment shipment;
typedef struct destination destination;

/* Start from `link`. */
typedef struct appender {
    broker_link *link;
    producer *producer; /* NULL after a failure, until it is next needed. */
    oriel_status failure;
    oriel_error error;

    arena arena; /* Holds the destinations. */
    destination *destinations;
    size_t destination_count;
    int64_t forget_ms; /* When they are to be looked up anew. */
    unsigned keyless_count;

    shipment *first_shipment, *last_shipment; /* One for each append that is on its way. */
    uint64_t sent_count, arrived_count;       /* Of shipments. */
    waiter *first_waiter, *last_waiter;
} appender;

/* Close it whatever the status. */
oriel_status appender_open(appender *a, oriel_error *err);
void appender_close(appender *a);

/* As append, await and withdraw of a platform. */
oriel_status appender_send(appender *a, const source_def *source, const record *records,
                           size_t count, oriel_error *err);
void appender_await(appender *a, waiter *w);
void appender_withdraw(appender *a, const waiter *w);

/* Answers the waiters whose time has come. */
void appender_step(appender *a);
/* For when topics may have been deleted, or made anew. */
void appender_forget_topics(appender *a);
