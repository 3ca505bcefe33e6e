/* tap.h - Feeds the engine's own queries and watchers from the broker's topics. It joins no group
 * and stores nothing there. All partitions are merged by timestamp into the engine's one. */
#pragma once

#include "runtime/kafka/writer_watch.h"

/* Start from zero. */
typedef struct tap {
    cluster *cluster;
    fetcher *fetcher; /* NULL until it is started. */
    inlet *inlets;
    size_t inlet_count;
    writer_watch *watches; /* For each inlet. */
} tap;

/* Fixes where it will start. */
oriel_status tap_prepare(tap *t, cluster *c, oriel_error *err);
/* It will stop at the ends of the topics, if those are marked. */
oriel_status tap_start(tap *t, size_t queue_bytes, oriel_error *err);
void tap_close(tap *t);

/* Takes what has arrived through the engine, and sets *has_worked if anything had. */
oriel_status tap_step(tap *t, bool *has_worked, oriel_error *err);

/* Whether it is at its ends, or nobody wants more. */
bool tap_has_finished(const tap *t);
