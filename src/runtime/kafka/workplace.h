/* workplace.h - What a worker lends its slots: its clients, and the counts of its open transaction.
 */
#pragma once

#include "io/kafka/fetcher.h"
#include "io/kafka/producer.h"
#include "runtime/kafka/job.h"

typedef struct workplace {
    job *job;
    group *group;
    fetcher *fetcher;
    producer *producer; /* No slot outlives it. */
    tally tally;
    bool has_output_in_flight;
} workplace;

/* Sends a record of the query's own, as opposed to one of its changelog. */
static inline oriel_status workplace_send(workplace *w, producer_topic *t, int partition,
                                          const record *r, oriel_error *err) {
    w->has_output_in_flight = true;
    return producer_send(w->producer, t, partition, r, NULL, err);
}
