/* cluster.h - What all the threads of a run on Kafka share. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "io/database.h"
#include "io/kafka/admin.h"
#include "runtime/kafka/kafka_run.h"
#include "runtime/topology.h"

typedef struct broker_topic {
    const char *name;
    int partition_count;
    int64_t *ends; /* Where each partition ended when last marked; NULL if it never was. */
} broker_topic;

/* Where the query that makes a stream or table notes its progress: with the offsets that its group
 * commits for its first input. */
typedef struct writer_def {
    const char *sink_name;
    const char *group, *topic;
    int partition_count;
} writer_def;

/* What a process keeps from one run to the next. */
typedef struct home {
    database *database;
    uint64_t instance; /* Tells this process from others. */
} home;

typedef struct handoff handoff;

typedef struct cluster {
    engine *engine; /* Like `arena` and `topics`, it is the main thread's. */
    const kafka_run_options *options;
    arena arena;
    broker_topic **topics;
    size_t topic_count;
    struct job *jobs; /* Each after those that write what it reads. Fixed once workers run. */
    size_t job_count;
    writer_def *writers; /* Those that its queries may follow. Likewise fixed. */
    size_t writer_count;
    admin *admin; /* Like the next two, it is its owner's to set, and may serve other clusters. */
    home home;
    const atomic_bool *is_cut_off; /* From the brokers, so that workers rest. Or NULL. */

    pthread_mutex_t lock; /* Of the rest, and of each job's totals. */
    handoff *handoffs;
    pthread_cond_t handoff_news;
    buffer notices;
    int64_t next_trouble_ms;
    oriel_status failure;
    oriel_error error;
} cluster;

/* cluster.c */
/* Reads its instance from its database, which is open; or makes one up, and stores it there. */
oriel_status home_identify(home *h, oriel_error *err);
void cluster_init(cluster *c, engine *e, const kafka_run_options *options);
void cluster_release(cluster *c);

/* Any thread may call the next five. */
/* Tells the main thread that there is something for it, if it waits on a doorbell. */
void cluster_ring(const cluster *c);
void cluster_notify(cluster *c, notice_kind kind, sql_pos at, const char *format, ...)
    PRINTF_LIKE(4);
/* Warns of what is being waited out, but not often. */
void cluster_note_trouble(void *context, const char *message);
/* Makes the run end with the first failure. */
void cluster_fail(cluster *c, oriel_status status, const oriel_error *err);
kafka_options cluster_client_options(cluster *c, const settings *s);
/* Hands the notices to the engine's owner, and gives the failure if there is one. */
oriel_status cluster_report(cluster *c, oriel_error *err);
/* A number that no other run will draw. It is above 1. */
uint64_t unique_number(void);

/* topics.c */
/* How to make the topic of a stream or table. */
topic_recipe topic_recipe_for(const source_def *source, int default_partitions);
/* Finds the topic of every stream and table, and creates those that the script may. */
oriel_status topics_prepare(cluster *c, oriel_error *err);
/* One that topics_prepare or topic_ensure has seen. */
broker_topic *cluster_topic(const cluster *c, const char *name);
/* Finds the topic, or creates it. It may have other partitions than the recipe says. */
oriel_status topic_ensure(cluster *c, const topic_recipe *recipe, broker_topic **out,
                          oriel_error *err);
oriel_status topic_mark_ends(cluster *c, broker_topic *t, oriel_error *err);
/* Where each of a source's partitions is first read, for a query with these settings. With none,
 * that is for a copy of the whole topic. */
oriel_status topic_find_starts(cluster *c, const source_def *source, const settings *s,
                               int64_t **out, oriel_error *err);
