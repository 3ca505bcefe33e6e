/* writer_watch.h - Learns how far the time of the query that writes a partition has got.
 *
 * A sink topic has no room for progress marks, so a query that others follow notes its time with
 * the offsets that it commits. A watch reads the notes of all its slots, and then where the
 * partition ends. Once the inlet is there, it has had all that was written before those commits,
 * and their least time is a promise. */
#pragma once

#include "runtime/kafka/inlet.h"

/* A zeroed one watches nothing. */
typedef struct writer_watch {
    const job *writer;
    int64_t promised_ms; /* -1 at first. */
    bool has_looked;

    position *positions; /* For each of the writer's slots, as last seen. */
    uint64_t *stamps;    /* Their stamps the time before. */
    int64_t least_before_ms;
    int64_t pending_ms, pending_offset; /* The next promise, and where it begins to hold. */
    int64_t next_look_ms;
} writer_watch;

/* Watches the query that makes `source`, if the source follows its writer and there is one. */
oriel_status writer_watch_open(writer_watch *w, const cluster *c, const source_def *source,
                               arena *a, oriel_error *err);

/* For after the inlet's records have been passed. It asks the broker a few times a second. */
oriel_status writer_watch_poll(writer_watch *w, const inlet *in, oriel_error *err);

/* Whether it has still to learn what the writer had promised when the run began. */
static inline bool writer_watch_is_waiting(const writer_watch *w) {
    return w->writer && !w->has_looked;
}
