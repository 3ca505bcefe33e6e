/* engine.h - Runs statements, and moves records through the queries that they start.
 *
 * Records are taken in the order given, each to completion through every query before the next.
 * The engine works in batches, but no result shows that. It belongs to one thread. */
#pragma once

#include "base/cpu.h"
#include "exec/task.h"
#include "format/record.h"
#include "plan/catalog.h"
#include "sql/parser.h"
#include "state/store.h"

typedef struct engine engine;
typedef struct query query; /* Lives as long as its engine, even once it has stopped. */

typedef enum notice_kind {
    NOTICE_WARNING,       /* About a statement that was accepted, or about an input as a whole. */
    NOTICE_UNREADABLE,    /* A record was skipped. Every one is announced. */
    NOTICE_TOO_FAR_AHEAD, /* Likewise, for TIMESTAMP_MAX_AHEAD. */
    NOTICE_ROW_ERROR,     /* An expression failed on a row. Announced the first time for each. */
} notice_kind;

typedef struct notice {
    notice_kind kind;
    const char *message; /* Whole, with file and line if there are any. May hold any bytes. */
    sql_pos pos;         /* In the SQL, or line 0. */
} notice;

/* Where an engine keeps its state. Its keys begin with "e" or "q"; the rest are its owner's. */
typedef struct engine_storage {
    state_store *store, *notes; /* As in a task_storage. */
    size_t memory_limit;        /* For all its tasks, in bytes, or 0 for none. */
    const char *const *resets;  /* Names of queries whose stored state is to be dropped. */
    size_t reset_count;
    bool restores_often; /* For tests: each round of a drain ends with new tasks, restored. */
    /* Optional: a quick way to remove the keys that begin with `prefix` from both stores. */
    oriel_status (*erase)(void *context, slice prefix, oriel_error *err);
    void *context;
} engine_storage;

typedef struct engine_options {
    size_t batch_rows; /* The most rows that move together; 0 for the default. */
    cpu_features cpu;
    uint64_t seed;             /* For RANDOM, UUID and hash tables. */
    bool is_strict;            /* An unreadable record is ORIEL_BAD_DATA. */
    bool has_manual_clock;     /* Only engine_advance_clock makes time pass for engine_tick. */
    bool starts_clock_at_zero; /* And then nothing else sets the time of day either. */
    bool takes_time;           /* It may be given engine_advance_time. */
    bool only_plans;           /* It takes no records. Its queries run elsewhere, and keep state. */
    bool weighs_state;         /* As in task_options. */
    int default_partitions; /* Of a topic whose statement gives none; 0 agrees with any number. */
    const engine_storage *storage; /* Or NULL. It must last for as long as the engine works. */
    /* For AVRO, PROTOBUF and JSON_SR, which are refused without one. It must outlive the engine. */
    schema_registry *registry;
    void *context; /* Passed to the callbacks, which are optional. */
    void (*on_notice)(void *context, const notice *n);
    /* Gets every record that a query writes to a topic. */
    oriel_status (*on_record)(void *context, const source_def *sink, const record *r,
                              oriel_error *err);
} engine_options;

oriel_status engine_new(const engine_options *options, engine **out, oriel_error *err);
void engine_free(engine *e); /* Accepts NULL. */

/* An engine with the options and the definitions of one that only plans, and none of its queries.
 * It borrows them, and nothing that it does reaches its parent. Free it whatever the status. */
oriel_status engine_fork(const engine *parent, engine **out, oriel_error *err);
/* Gives a fork that has no query yet those that its parent runs. */
oriel_status engine_adopt_queries(engine *fork, const engine *parent, oriel_error *err);

const catalog *engine_catalog(const engine *e);

/* Gives a setting the value that it has unless SET gives another. Copies both. An unknown name or
 * an unfit value is ORIEL_INVALID_SQL. */
oriel_status engine_configure(engine *e, const char *name, const char *text, oriel_error *err);

/* What SHOW, DESCRIBE and EXPLAIN answer: rows or text. */
typedef struct report {
    const record_format *format; /* NULL if there are no rows. */
    batch rows;
    const char *text; /* Whole lines, or NULL. */
    const plan *plan; /* Of the query that EXPLAIN describes, with its sink; or NULL. */
    const source_def *sink;
} report;

typedef struct outcome {
    query *started; /* NULL if the statement started none. */
    report report;
} outcome;

/* Parses the next statement of a script; *out is NULL at its end. It lives as long as the engine,
 * as does an outcome. */
oriel_status engine_parse(engine *e, sql_script *script, const statement **out, oriel_error *err);

/* INSERT VALUES only queues its record, so a query further down a script still sees it. ASSERT
 * VALUES and its kin, PRINT and RUN SCRIPT are for the caller: here they are refused. */
oriel_status engine_execute(engine *e, const statement *s, outcome *out, oriel_error *err);

/* These borrow what they are given, for as long as the engine lives. */
oriel_status engine_define_function(engine *e, const fn_def *def, oriel_error *err);
oriel_status engine_define_source(engine *e, const source_def *source, oriel_error *err);

typedef struct query_title {
    const char *id;   /* NULL for one made of its name and its number. */
    const char *name; /* It gets -2 or -3 if another query has it. */
    const char *sql;  /* Its sink's very own, if it is the query that makes that. */
    /* On a broker it is a job, though it has no sink. Its watchers get this process's rows. */
    bool is_shared;
} query_title;

/* Starts a query that has been planned in the catalog's arena, with no statement. */
oriel_status engine_start_plan(engine *e, query_title title, const plan *p, const source_def *sink,
                               query **out, oriel_error *err);

/* The value of an expression that reads no column, converted to `type` as INSERT VALUES does. */
oriel_status engine_evaluate(engine *e, const ast_expr *constant, const sql_type *type, value *out,
                             oriel_error *err);

/* Makes a topic exist with that many partitions, which is only a number that plans check. */
oriel_status engine_declare_topic(engine *e, const char *name, int partitions, oriel_error *err);
/* Queues a copy of a record. */
oriel_status engine_queue(engine *e, const char *name, const record *r, oriel_error *err);
bool engine_has_queued(const engine *e);
/* Queues each row, encoded as `source` has it. */
oriel_status engine_queue_rows(engine *e, const source_def *source, const batch *rows,
                               oriel_error *err);
/* With nothing queued, these take records or rows through the queries at once. Rows are not
 * copied, and need only their declared columns, their times and their flags. */
oriel_status engine_feed(engine *e, const char *name, const record *records, size_t count,
                         oriel_error *err);
oriel_status engine_feed_rows(engine *e, const source_def *source, const batch *rows,
                              oriel_error *err);
/* Takes all that is queued through the queries. */
oriel_status engine_drain(engine *e, oriel_error *err);
/* Between rounds, several times a second: lets the clock act, for IDLE_TIMEOUT and EVERY. */
oriel_status engine_tick(engine *e, oriel_error *err);
/* Drains, sets the engine's clock forward, and ticks. */
oriel_status engine_advance_clock(engine *e, int64_t span_ms, oriel_error *err);
int64_t engine_wall_clock_ms(const engine *e);
/* Moves the stream time of each query that far, or as far as those that it reads have got. */
oriel_status engine_advance_time(engine *e, int64_t time_ms, oriel_error *err);
/* Gives at once the changes that EVERY holds back, as for the end of a run. */
oriel_status engine_let_go(engine *e, oriel_error *err);
/* Drains, then closes every window as if time had run out. Nothing may be queued afterwards. */
oriel_status engine_finish(engine *e, oriel_error *err);

/* Sets the option of that name, for an owner that learns of it only from the script. No record may
 * have been taken yet. */
void engine_use_storage(engine *e, const engine_storage *storage);

/* Gives their stored state to the running queries that have not had it. Draining does this too.
 *
 * The first call takes up the counts and offsets as well, and removes from the queue the INSERT
 * VALUES that were taken before. So execute the whole script first: it is ORIEL_MISUSE if a stored
 * query is not running or has changed too much, unless it is reset. From then on CREATE OR REPLACE
 * hands a query's state to its successor, and TERMINATE and DROP discard it. */
oriel_status engine_restore(engine *e, oriel_error *err);
/* Writes what has changed to the storage, between rounds. Records still queued are not saved. */
oriel_status engine_save(engine *e, oriel_error *err);

/* These three are for after engine_restore. Whether the storage held an earlier run: */
bool engine_is_resumed(const engine *e);
/* Whether the records of a topic, or the rows of a query, follow on from that run's. */
bool engine_topic_goes_on(const engine *e, const char *topic);
bool query_goes_on(const query *q);

typedef struct topic_info {
    uint64_t record_count;
    bool is_read;
    const source_def *only_reader; /* If just one stream or table decodes it. */
    const query *closed_reader; /* One that its records would reach, whose windows are finished. */
} topic_info;

topic_info engine_describe_topic(const engine *e, const char *name);

/* From now on `sink` gets every row that enters a stream or table, or that a query gives. All
 * declared columns are there, and the bounds if it is windowed. */
oriel_status engine_watch_source(engine *e, const source_def *source, row_sink sink,
                                 oriel_error *err);
oriel_status engine_watch_query(engine *e, query *q, row_sink sink, oriel_error *err);

/* From now on `watcher` hears what the query's windows do. No record may have been taken yet. */
oriel_status engine_observe_query(query *q, observer watcher, oriel_error *err);

/* Between rounds, for a running query of plan_materialize: gives those rows to its watchers. */
oriel_status query_look_up(query *q, const row_search *search, oriel_error *err);

/* Whether the calling thread is one of those that run this engine's queries on a broker. */
bool engine_owns_thread(const engine *e);

/* During a round, appends where the input record of that cause came from: "orders.csv:17". */
void engine_describe_cause(const engine *e, uint64_t cause, buffer *out);

typedef struct query_info {
    const char *id; /* Such as CTAS_TOTALS_1. */
    /* The same from run to run, and unique among running queries in any letter case: its sink's
     * name, its QUERY_ID, SINK-from-SOURCE or select-from-SOURCE, perhaps with -2 or -3. */
    const char *name;
    const char *sql;
    const source_def *sink;      /* NULL for a bare SELECT. */
    const record_format *format; /* Of its rows. */
    const plan *plan;
    bool is_running;          /* Not once it is terminated or has reached its LIMIT. */
    int64_t default_grace_ms; /* The grace period it was given for want of one, or -1. */
    uint64_t rows_out;
    uint64_t late_records;    /* Those that entered no window. */
    uint64_t keyless_records; /* Dropped because a grouping or join key was NULL. */
    uint64_t row_errors;      /* Expressions that failed on a row. */
    time_jump jump;           /* The one that has made most of them late. */
    bool is_on_broker;        /* Workers run it, and write its rows to Kafka. */
    uint64_t changelog_records_replayed;
} query_info;

/* Queries in the order of their statements; NULL past the last. */
query *engine_query(const engine *e, size_t index);
query_info query_describe(const query *q);
/* Between rounds. Zero if it has stopped, or is on a broker. */
task_size query_measure(const query *q);

typedef struct engine_counts {
    uint64_t records_read;       /* From files, INSERT VALUES and engine_queue. */
    uint64_t records_loaded;     /* Into Kafka, from files and INSERT VALUES. */
    uint64_t records_unreadable; /* Each counts once, however many streams skipped it. */
    uint64_t records_too_far_ahead;
} engine_counts;

engine_counts engine_count(const engine *e);
/* Each warning so far that a file's times look like another unit, from 0; NULL after the last. */
const char *engine_unit_warning(const engine *e, size_t number);
