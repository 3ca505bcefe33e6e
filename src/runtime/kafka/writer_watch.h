/* writer_watch.h - Learns how far the time of the query that writes a partition has got.
 *
 * A sink topic has no room for progress marks, so a query that others follow notes its time with
 * the offsets that it commits. A watch reads the notes of all its slots, and then where the
 * partition ends. Once the inlet is there, it has had all that was written before those commits,
 * and their least time is a promise. */
#pragma once

#include "runtime/kafka/inlet.h"

/* Reads the notes of one writer. */
typedef struct writer_survey {
    const writer_def *writer;
    admin *admin;
    bool has_end; /* The run has, so a slot that has reached it holds nothing back. */

    position *positions; /* For each of the writer's slots, as last seen. */
    uint64_t *stamps;    /* Their stamps the time before. */
    int64_t least_before_ms;
} writer_survey;

/* Start from the members up to `has_end`. */
oriel_status writer_survey_open(writer_survey *s, arena *a, oriel_error *err);
/* Asks the broker for the least time of the writer's slots, or -1. */
oriel_status writer_survey_take(writer_survey *s, int64_t *least_ms, oriel_error *err);
/* How long to wait between two of those. */
int64_t writer_survey_interval_ms(const writer_survey *s);

/* What holds for the reader of one partition. */
typedef struct promise {
    int64_t kept_ms;
    int64_t next_ms, next_offset; /* The next, and where it begins to hold. */
} promise;

#define NO_PROMISE ((promise){-1, -1, 0})

/* Whether it has no next one, and can be given one. */
static inline bool promise_is_settled(const promise *p) {
    return p->next_ms == p->kept_ms;
}

/* For after the inlet's records have been passed. */
static inline void promise_update(promise *p, const inlet *in) {
    if (in->position >= p->next_offset) p->kept_ms = p->next_ms;
}

/* A survey for one inlet alone. A zeroed one watches nothing. */
typedef struct writer_watch {
    writer_survey survey;
    promise promise;
    bool has_looked;
    int64_t next_look_ms;
} writer_watch;

/* Watches the query that makes `source`, if the source follows its writer and there is one. */
oriel_status writer_watch_open(writer_watch *w, const cluster *c, const source_def *source,
                               arena *a, oriel_error *err);

/* For after the inlet's records have been passed. It asks the broker a few times a second. */
oriel_status writer_watch_poll(writer_watch *w, const inlet *in, oriel_error *err);

static inline bool writer_watch_is_open(const writer_watch *w) {
    return w->survey.writer != NULL;
}

/* Whether it has still to learn what the writer had promised when the run began. */
static inline bool writer_watch_is_waiting(const writer_watch *w) {
    return writer_watch_is_open(w) && !w->has_looked;
}
