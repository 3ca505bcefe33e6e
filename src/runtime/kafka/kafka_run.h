/* kafka_run.h - Runs an engine's script on the topics of a Kafka cluster.
 *
 *     files, INSERT VALUES -> loader -> topics -> jobs -> topics -> tap -> engine -> watchers
 *
 * Each persistent query leaves the engine and becomes a job, whose workers are members of a
 * consumer group. Bare SELECTs and watched topics stay in the engine, and the tap feeds them. */
#pragma once

#include "io/doorbell.h"
#include "io/kafka/position.h"
#include "runtime/file_feed.h"

typedef enum start_kind {
    START_AS_SET,
    START_EARLIEST,
    START_LATEST,
    START_AT_TIME,
    START_AT_POSITIONS, /* A partition that has none is read whole. */
} start_kind;

/* Where reading begins if nothing is committed. */
typedef struct start_rule {
    start_kind kind;
    int64_t time_ms;
    const position *positions;
    size_t position_count;
} start_rule;

typedef struct kafka_run_options {
    /* The files to load. Its callback hears of the whole run, on the caller's thread. */
    file_feed_options files;
    const char *data_dir; /* Or NULL. */
    size_t memory_limit;  /* In bytes, or 0 for none. */
    const char *const *resets;
    size_t reset_count;
    start_rule start;
    bool until_end;
    doorbell *doorbell; /* For an owner that polls: rings when there is something to do. */
} kafka_run_options;

typedef struct kafka_run kafka_run;

/* Connects, resets what is to be reset, and checks and creates the topics. The script must have
 * been executed and the watchers attached. Close the result whatever the status. */
oriel_status kafka_run_open(engine *e, const kafka_run_options *options, kafka_run **out,
                            oriel_error *err);
/* Returns when nothing is left to do or the callback stops it, with all work committed. */
oriel_status kafka_run_work(kafka_run *r, oriel_error *err);

/* The same in steps, for a run with no files and no end. */
oriel_status kafka_run_start(kafka_run *r, oriel_error *err);
/* Sends what the engine has queued, and does what has come up, without waiting for more. */
oriel_status kafka_run_poll(kafka_run *r, oriel_error *err);
/* Only the first of those. */
oriel_status kafka_run_send(kafka_run *r, oriel_error *err);
/* Whether so much could be sent without waiting. */
bool kafka_run_has_room(const kafka_run *r, size_t record_count, size_t byte_count);
/* Waits until what was sent is on the broker. */
oriel_status kafka_run_flush(kafka_run *r, oriel_error *err);
/* Must follow a start, even one that failed. `status` and `err` say how things have gone so far,
 * and the first failure of all is returned. */
oriel_status kafka_run_stop(kafka_run *r, oriel_status status, oriel_error *err);

void kafka_run_close(kafka_run *r); /* Accepts NULL. */
