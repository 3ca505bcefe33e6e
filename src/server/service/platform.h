/* platform.h - Where a service keeps its topics and commands, and runs its persistent queries: in a
 * data directory, or on Kafka. Everything here belongs to the thread of the loop. */
#pragma once

#include <uv.h>

#include "io/kafka/admin.h"
#include "runtime/kafka/inlet.h"

typedef struct platform platform;

/* What this server has seen of a query. */
typedef struct query_figures {
    engine_counts records;
    task_counts tasks;
    uint64_t rows_out;
    int64_t lag;            /* Records of its sources that it has not taken, or -1. */
    int64_t stream_time_ms; /* Or -1. */
    uint64_t open_windows, state_bytes;
} query_figures;

/* A persistent query to run, or a table to keep for pull queries. It lasts until its work has
 * stopped, and `leaving_count` has been 0. */
typedef struct work_order {
    const char *state_name; /* Under which it is stored, the same on every server. */
    const char *id, *sql;
    const plan *plan;
    const source_def *sink; /* NULL if the plan is plan_materialize's. */
    /* Where its partitions are first read if nothing is stored. Any other is read whole. */
    const position *starts;
    size_t start_count;
    void (*on_notice)(void *context, const notice *n);
    void *context;
} work_order;

/* The first member of what each platform makes of an order. */
typedef struct work {
    const work_order *order;
} work;

/* Who can answer for one partition of a table. With neither member, nobody can just now. */
typedef struct shard {
    struct runner *runner; /* If it is here, and has caught up. Good until the loop turns. */
    const char *owner_url; /* If another server has it. Likewise. */
} shard;

typedef enum settling {
    UNTIL_DURABLE,   /* What has been appended will survive a crash. */
    UNTIL_PROCESSED, /* And the queries have taken it, as far as the platform can tell. */
} settling;

/* Someone who waits for the platform. It stays where it is until it is answered or withdrawn. */
typedef struct waiter {
    settling until;
    int64_t patience_ms; /* After that long, durable is enough. 0 is for ever. */
    void (*on_settled)(struct waiter *self, oriel_status status, const oriel_error *err);
    struct waiter *next; /* The rest are the platform's. */
    uint64_t ticket;
    int64_t deadline_ms;
} waiter;

/* Gets a command, with its number. Numbers rise, and may have gaps. */
typedef oriel_status command_fn(void *context, int64_t number, slice command, oriel_error *err);

typedef struct platform_class {
    /* Does a bounded share of what there is to do. It lowers *sleep_ms to when it next has any; for
     * what cannot be foreseen there is `wake`. A failure ends the server. */
    oriel_status (*step)(platform *p, int64_t *sleep_ms, oriel_error *err);
    /* All work and readers are closed by then. The loop must run on to free it. */
    void (*close)(platform *p);

    /* Commands: the statements that have changed the catalog, in the order of every server. */
    oriel_status (*add_command)(platform *p, slice command, int64_t *number, oriel_error *err);
    /* Gives those not given before: all there are if `to_the_end`, else those at hand. */
    oriel_status (*read_commands)(platform *p, bool to_the_end, command_fn *take, void *context,
                                  oriel_error *err);

    oriel_status (*find_topic)(platform *p, const char *name, topic_facts *out, oriel_error *err);
    oriel_status (*list_topics)(platform *p, arena *a, topic_facts **out, size_t *count,
                                oriel_error *err);
    oriel_status (*create_topic)(platform *p, const topic_recipe *recipe, oriel_error *err);
    oriel_status (*delete_topic)(platform *p, const char *name, oriel_error *err);
    /* The range of each partition that can be read, which need not be as many as were stated. */
    oriel_status (*find_offsets)(platform *p, const char *topic, arena *a, offset_range **out,
                                 size_t *count, oriel_error *err);

    /* Copies records to the topic of `source`. ORIEL_UNAVAILABLE if there is no room just now. */
    oriel_status (*append)(platform *p, const source_def *source, const record *records,
                           size_t count, oriel_error *err);
    /* The answer comes in a later call of `step`. */
    void (*await)(platform *p, waiter *w);
    void (*withdraw)(platform *p, waiter *w); /* It need not be waiting. */

    /* Gives each inlet a reader from its position. inlet_close closes it. */
    oriel_status (*open_readers)(platform *p, inlet *inlets, size_t count, oriel_error *err);
    /* For a source that follows its writer: how far that one's time had got when it had written
     * what the inlet has passed. -1 if that is not known yet, INT64_MAX if nothing holds it back.
     */
    int64_t (*promised_ms)(platform *p, const inlet *in);

    /* Work is started after any that writes what it reads. */
    oriel_status (*start_work)(platform *p, const work_order *order, work **out, oriel_error *err);
    /* Optional. Takes the place of that for a query that is paused: its readers wait for it. */
    oriel_status (*expect_work)(platform *p, const work_order *order, oriel_error *err);
    /* The failure that has halted it, if any. It is then good only for stopping. */
    oriel_status (*check_work)(platform *p, work *w, oriel_error *err);
    void (*measure_work)(platform *p, work *w, query_figures *out);
    /* Commits what it has done, unless it has failed. If that is slow, it ends in the background.
     */
    void (*stop_work)(platform *p, work *w);
    /* Optional: the lag of work that is not running, or -1. */
    int64_t (*measure_backlog)(platform *p, const work_order *order);
    /* Removes what stopped work has stored. */
    oriel_status (*forget_work)(platform *p, const char *state_name, oriel_error *err);

    /* For the work that keeps a table. */
    size_t (*count_shards)(platform *p, work *w);
    shard (*find_shard)(platform *p, work *w, int partition);
} platform_class;

typedef struct platform_options {
    uv_loop_t *loop;
    const settings *settings;
    const char *data_dir;       /* Or NULL, to keep nothing here. */
    const char *advertised_url; /* At which other servers reach this one. */
    /* Has `step` called soon, and the readers looked at. For the thread of the loop. */
    void (*wake)(void *context);
    void (*warn)(void *context, const char *message);
    void *context;
} platform_options;

/* The first member of each kind of platform. */
struct platform {
    const platform_class *class;
    platform_options options;
    const char *cluster_id;
    bool is_shared;  /* With other servers. Topics are then made only where a statement asks. */
    bool is_healthy; /* Its broker was in reach when it last heard. */
    /* Times that appended records may have been lost. Only those who were waiting then are told. */
    uint64_t loss_count;
    size_t leaving_count; /* Work that has been stopped, and is still ending in the background. */
};

oriel_status local_platform_open(const platform_options *options, platform **out, oriel_error *err);
oriel_status kafka_platform_open(const platform_options *options, platform **out, oriel_error *err);
