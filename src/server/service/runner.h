/* runner.h - One query in an engine of its own, fed from a platform's topics at its own pace.
 *
 * The partitions that it reads are merged by timestamp. */
#pragma once

#include "server/service/platform.h"

/* A part of a partition to read. */
typedef struct stretch {
    const char *topic;
    int partition;
    int64_t start, end; /* The end is INT64_MAX if there is none. */
} stretch;

/* Start from `platform`, and perhaps the next two. It must not move. */
typedef struct runner {
    platform *platform;
    row_sink rows; /* Gets the query's rows, and those that are looked up. It may be changed. */
    size_t step_records; /* The most that a step takes, or 0 for all that one fetch gives. */
    engine *engine;
    query *query;
    inlet *inlets;
    size_t inlet_count;
    bool is_behind; /* It left records for a later step. */
    int64_t next_warning_ms;
} runner;

/* `options` gives the callbacks and the storage. The plan is borrowed. Close it whatever the
 * status. */
oriel_status runner_open(runner *r, engine_options options, query_title title, const plan *p,
                         const source_def *sink, oriel_error *err);
/* Each stretch is of a topic that the plan reads. */
oriel_status runner_start(runner *r, const stretch *stretches, size_t count, oriel_error *err);
void runner_close(runner *r);

/* Takes some of what has arrived through the query, and lets the clock act. It lowers *sleep_ms to
 * when it should next be called. */
oriel_status runner_step(runner *r, int64_t *sleep_ms, oriel_error *err);

/* Whether it has read all its stretches to their ends. */
bool runner_has_ended(const runner *r);

/* All but the lag. */
void runner_measure(const runner *r, query_figures *out);
