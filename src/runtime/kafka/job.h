/* job.h - A persistent query on Kafka: its stages, its topics, and the workers that run it here.
 *
 * All the topics that a job reads have the same partitions. The unit of work is a slot: partition p
 * of each, with a task for every stage, and partition p of the changelog. The job's consumer group
 * shares the slots out among the workers of all instances. */
#pragma once

#include "plan/stages.h"
#include "runtime/kafka/cluster.h"

typedef struct worker worker;

/* A topic that one of the stages reads. */
typedef struct job_input {
    broker_topic *topic;
    const plan_node *node; /* A source, or the root of an earlier stage. */
    int64_t *starts;       /* Of a source's partitions, for when nothing is committed. */
} job_input;

typedef struct tally {
    engine_counts records;
    task_counts tasks;
    uint64_t rows_out, changelog_records_replayed;
    time_jump jump; /* The worst. */
} tally;

/* How some slots stand. */
typedef struct gauges {
    int64_t lag;            /* Offsets of their sources that they have not passed. */
    int64_t stream_time_ms; /* The latest, or -1. */
    task_size size;
} gauges;

#define NO_GAUGES ((gauges){.stream_time_ms = -1})

/* Workers only read it, but for the last four members. */
typedef struct job {
    cluster *cluster;
    query *query;
    const plan *plan;
    const char *group;
    int partition_count;
    staged_plan staged;
    job_input *inputs; /* Stage after stage. */
    size_t input_count;
    broker_topic **exchange_topics;
    broker_topic *sink, *changelog; /* Either is NULL if it has no sink, or no state. */
    broker_topic *late_topic;       /* Or NULL. */
    bool is_exactly_once;
    bool notes_progress; /* With its offsets: for those that follow it, or for its own restart. */
    size_t worker_count;
    size_t keeper_bytes, queue_bytes; /* Its share of memory, for each operator and partition. */
    worker **workers;

    atomic_bool is_stopping;
    size_t live_worker_count;
    tally committed;    /* Since the main thread last took it. */
    bool *has_finished; /* For each partition. */
} job;

/* The name of a query's group, with which the names of its internal topics begin. */
oriel_status job_group_name(const settings *s, const char *query_name, arena *a, const char **out,
                            oriel_error *err);

/* Checks the query's topics, creates the internal ones, and fixes where it would start. A query
 * `is_followed` if others may take their time from its. */
oriel_status job_prepare(job *j, cluster *c, query *q, bool is_followed, oriel_error *err);

/* Deletes all that the query of that group has stored, on the broker and here. */
oriel_status job_erase(admin *client, database *db, const char *group, arena *a, oriel_error *err);

/* How much each of so many partitions may fetch ahead, to come near a total. */
size_t queue_share_bytes(size_t total_bytes, size_t queue_count);

/* How many operators of one slot keep state. */
size_t job_count_keepers(const job *j);

oriel_status job_start(job *j, oriel_error *err);
/* Whether this process has done its part of a run that has an end. */
bool job_has_finished(job *j);
/* Whether any worker has still to make its last commit. */
bool job_is_at_work(job *j);
/* Waits for the workers to commit and leave. If the job has a sink, any one thread may call it. */
void job_stop(job *j);

/* Adds what has been committed to the counts of the engine and the query. */
void job_report(job *j);

/* Of this process's slots, as of their last commits, if the engine weighs its state. */
gauges job_measure(job *j);

void tally_add(tally *total, const tally *more);
void gauges_add(gauges *total, const gauges *more);
