/* topic_walk.h - Reads a topic's records as they are, partition by partition. */
#pragma once

#include "server/service/topics.h"

/* It must not move. A zeroed one can be closed. */
typedef struct topic_walk {
    edition *definitions; /* As they were when it was opened. */
    broker_topic topic;
    inlet *inlets;
    size_t inlet_count;
} topic_walk;

typedef oriel_status record_fn(void *context, const record *r, int partition, oriel_error *err);

/* It borrows the name. */
oriel_status topic_walk_open(topic_walk *w, service *s, const char *name, reading how, arena *a,
                             oriel_error *err);
void topic_walk_close(topic_walk *w);

/* Gives some of what has arrived, and sets *sleep_ms to 0 if there may be more. */
oriel_status topic_walk_step(topic_walk *w, record_fn *take, void *context, int64_t *sleep_ms,
                             oriel_error *err);
bool topic_walk_has_ended(const topic_walk *w);
