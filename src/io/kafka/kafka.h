/* kafka.h - What every Kafka client here has in common.
 *
 * Each call has a deadline. A failure that may pass, such as an outage or the loss of a partition
 * to another member, is ORIEL_UNAVAILABLE; any other would only happen again. */
#pragma once

#include "format/record.h"
#include "plan/settings.h"

typedef struct kafka_options {
    const settings *settings;
    /* Hears, on any thread, of trouble that a client is waiting out by itself. */
    void (*on_trouble)(void *context, const char *message);
    void *context;
    /* Optional. Hears, on a client's own thread, that a producer or a reader has something to be
     * polled. It must not call the client. */
    void (*on_news)(void *context);
} kafka_options;

enum { KAFKA_NO_OFFSET = -1 };

/* Kafka's own choice of a partition, by the murmur2 of a key. */
int kafka_partition_of(slice key, int partition_count);
