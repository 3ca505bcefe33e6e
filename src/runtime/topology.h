/* topology.h - The inside of an engine: queries, and the topics between them.
 *
 *     file --> topic --> reader --> query --> topic --> reader --> query --> watchers
 *                          `--> watchers
 *
 * Work goes in rounds. A round gives some input records to their topics, numbered by `cause`, and
 * then steps each query, writers before readers. What a query writes waits in its topic until the
 * first reader's turn. Where paths meet, rows are put in order of cause, so a round of a thousand
 * records gives exactly what a thousand rounds of one would. */
#pragma once

#include "exec/task.h"
#include "format/record_codec.h"
#include "runtime/engine.h"
#include "runtime/ledger.h"
#include "runtime/pacer.h"

typedef struct topic topic;

typedef struct watchers {
    row_sink *sinks;
    size_t count;
} watchers;

/* Decodes a topic as one stream or table, once for all the queries that read it. */
typedef struct reader {
    topic *topic;
    const source_def *source;
    bool *wanted;
    record_decoder *decoder; /* Made when first needed, and again if more columns are wanted. */
    watchers watchers;
    size_t query_count;       /* Running queries that read it. */
    bool is_sink;             /* A running query writes this very stream or table. */
    batch rows;               /* This round's. */
    const char *unit_warning; /* These two are unit_watch.c's. */
    int64_t small_time_ms;
} reader;

typedef struct queued_record {
    record record;
    topic *topic;
    const source_def *sink; /* What a query wrote it to; NULL if it came from outside. */
    uint64_t cause;
    size_t writer; /* The query's number, which orders the records of one cause. */
    size_t position;
    uint64_t insert; /* A hash of the INSERT VALUES that made it, or 0. */
    int partition;   /* With `offset`, where it lies in a topic that is on a broker. */
    int64_t offset;
} queued_record;

typedef struct record_queue {
    queued_record *records;
    size_t count;
    arena arena; /* Holds all of it. */
} record_queue;

/* Where the records that a topic has published in this round came from. */
typedef struct round_origin {
    const char *path;      /* NULL if they are no lines of a file. */
    uint64_t first;        /* The line or the offset of place 0. */
    const uint32_t *steps; /* From that to the line of each place; NULL if each is one more. */
} round_origin;

/* The line or the offset of a place. */
static inline uint64_t origin_number(const round_origin *origin, size_t place) {
    return origin->first + (origin->steps ? origin->steps[place] : place);
}

struct topic {
    const char *name;
    reader **readers;
    size_t reader_count;
    record_queue waiting;
    int64_t next_offset;
    bool has_input;      /* Records come from outside: a file, INSERT VALUES or engine_queue. */
    size_t writer_count; /* Running queries, like the next. */
    bool feeds_join;
    bool is_on_broker;
    bool is_behind;      /* More records are waiting outside, so it is not quiet. */
    int64_t promised_ms; /* On a broker: how far the time of the query that writes it has got. */
    round_origin origin;

    bool goes_on;    /* From an earlier run. The next two are stored with the offset. */
    buffer inserts;  /* A word for each INSERT VALUES that it has taken. */
    buffer position; /* How far its files have been read, in the file feed's terms. */
};

/* A stream or table that a query writes. */
typedef struct query_output {
    reader *reader;
    record_encoder *encoder;
} query_output;

enum { OUTPUT_RESULT, OUTPUT_LATE, MOST_OUTPUTS };

#define FOR_EACH_OUTPUT(q, out)                                                              \
    for (const query_output *(out) = (q)->outputs; (out) < (q)->outputs + (q)->output_count; \
         (out)++)

struct query {
    engine *engine;
    size_t number;
    query_info info;
    const plan *plan;
    task *task; /* NULL once it has stopped. */
    task_counts counts;
    reader **inputs; /* For each of the plan's sources. */
    const batch **input_rows;
    query_output outputs[MOST_OUTPUTS];
    size_t output_count; /* 0 for a bare SELECT. */
    watchers watchers;
    observer observer;
    arena scratch;
    ledger_entry *entry; /* NULL until its task is restored. */
    bool is_closed;      /* As in that entry. */
    bool is_named_by_order;
    bool is_shared; /* On a broker it is a job. */

    pacer pacer;
    bool is_idle;
    int64_t advanced_ms; /* The latest time that a tick has given its task. */
};

struct engine {
    engine_options options;
    arena arena; /* Statements, plans, and everything here that has no release of its own. */
    catalog catalog;
    topic **topics;
    size_t topic_count;
    query **queries;
    size_t query_count;
    size_t queries_left_out; /* By a fork. They count in the ids of new ones. */
    query **schedule;        /* The running ones, each after all that write what it reads. */
    size_t schedule_count;
    record_queue inbox;
    uint64_t next_cause;
    int64_t now_ms;        /* Read once a round. */
    int64_t clock_skew_ms; /* What engine_advance_clock has added. */
    engine_counts counts;
    ledger ledger;
};

/* Whether one query's rows, as it gives them, are all that is in the topic. */
static inline bool topic_has_one_origin(const topic *t) {
    return t->writer_count == 1 && !t->has_input;
}

/* Whether its watchers get that query's rows directly, with no encoding in between. */
static inline bool reader_is_bypassed(const reader *r) {
    return r->is_sink && topic_has_one_origin(r->topic);
}

static inline bool reader_is_used(const reader *r) {
    return r->query_count > 0 || (r->watchers.count > 0 && !reader_is_bypassed(r));
}

static inline bool topic_is_read(const topic *t) {
    bool is_used = false;
    for (size_t i = 0; i < t->reader_count; i++) is_used |= reader_is_used(t->readers[i]);
    return is_used;
}

/* engine.c */
/* Whether any row could still be seen by anybody. */
bool engine_has_audience(const engine *e);
void engine_adopt_thread(const engine *e);

/* notices.c */
#define BROKER_PLACE_FORMAT "topic %s, partition %d, offset %" PRId64
#define ROW_ERROR_FORMAT "%s failed on a row and gave NULL: %s"
void engine_notify(engine *e, notice_kind kind, sql_pos at, const char *format, ...) PRINTF_LIKE(4);
/* Whether a record with that problem is a failure, and not just skipped. */
bool engine_stops_at(const engine *e, const char *problem);
/* Counts a record with that problem, and says how to announce it. */
notice_kind count_skipped(engine_counts *counts, const char *problem);
/* Counts and announces a record that is skipped, or fails if the engine is strict. */
oriel_status engine_skip_record(engine *e, const char *where, const char *problem,
                                oriel_error *err);

/* topic.c */
/* Each finds it, or adds it. */
oriel_status topic_named(engine *e, const char *name, topic **out, oriel_error *err);
oriel_status reader_for(engine *e, const source_def *source, reader **out, oriel_error *err);
/* The one stream or table that decodes it, or NULL if there are none or several. */
const source_def *topic_only_reader(const topic *t);
/* Adds to the columns that are decoded; NULL stands for all. */
void reader_want(reader *r, const bool *columns);
oriel_status record_queue_add(record_queue *queue, const queued_record *entry, oriel_error *err);
void record_queue_clear(record_queue *queue);
/* Passes on the `rows` that its readers were given: places `first` to `end` of the same records. */
oriel_status topic_publish(topic *t, size_t first, size_t end, oriel_error *err);
/* Decodes and publishes records that are padded for a decoder. */
oriel_status topic_take(engine *e, topic *t, const record *records, size_t count,
                        const uint64_t *causes, oriel_error *err);
/* Announces the places that have a problem, and publishes. */
oriel_status topic_publish_checked(engine *e, topic *t, const char *const *problems, size_t count,
                                   oriel_error *err);
/* Decodes and publishes what is waiting, if anything is. */
oriel_status topic_deliver(engine *e, topic *t, oriel_error *err);
void topic_end_round(topic *t);
void topic_release(topic *t);
oriel_status watchers_write(const watchers *w, const batch *rows, oriel_error *err);

/* query.c */
/* `sink` is NULL for a bare SELECT. */
oriel_status query_start(engine *e, query_title title, const plan *p, const source_def *sink,
                         query **out, oriel_error *err);
/* The same, but schedule_update must follow. */
oriel_status query_add(engine *e, query_title title, const plan *p, const source_def *sink,
                       query **out, oriel_error *err);
oriel_status query_stop(query *q, oriel_error *err);
/* Takes it out of the engine, to be run on a broker. */
oriel_status query_hand_over(query *q, oriel_error *err);
/* Gives it this round's rows of its inputs. */
oriel_status query_step(query *q, oriel_error *err);
/* The same, and then closes its windows. */
oriel_status query_finish(query *q, uint64_t cause, oriel_error *err);
/* As task_given_ms, but also from before its task was restored. */
int64_t query_given_ms(const query *q);
/* Whether it can still give rows. */
bool query_is_at_work(const query *q);
/* Names the query in a failure of its own. Returns `status`. */
oriel_status query_blame(const query *q, oriel_status status, oriel_error *err);
bool query_reads(const query *q, const topic *t);
bool query_writes(const query *q, const topic *t);
/* Whether its time is that of the queries that write its topics on a broker. */
bool query_follows_broker(const query *q);
/* Whether it is the query of the CREATE ... AS that made the stream or table of that name. */
bool query_makes(const query *q, const char *name);
/* The running one that is, or NULL. */
query *query_that_makes(const engine *e, const char *name);
/* By name, so also if the stream or table has been altered since. */
bool query_reads_source(const query *q, const source_def *source);
bool query_writes_source(const query *q, const source_def *source);
/* Whether its rows get their times from a column of its sink. */
bool query_has_time_column(const query *q);
bool query_has_windows(const query *q);
/* Gives the query a task with no state, in place of any that it has. */
oriel_status query_renew_task(query *q, oriel_error *err);
void query_release(query *q);

/* query_name.c */
/* `given_id` is NULL for an id made up from the statement. */
oriel_status query_title_of(engine *e, const statement *s, const plan *p, const source_def *sink,
                            const char *given_id, query_title *out, oriel_error *err);
/* Sets its name and its id. */
oriel_status query_take_title(query *q, query_title title, oriel_error *err);
/* The running query of that name, in any letter case, or NULL. */
query *query_named(const engine *e, const char *name);
/* Likewise by its id, which must be there. */
oriel_status query_require(const engine *e, ast_name id, query **out, oriel_error *err);
query *query_with_id(const engine *e, const char *id);

/* engine_state.c */
/* Turns the difference that `err` names into the refusal to go on from stored state. */
oriel_status query_refuse_change(const query *q, oriel_error *err);
/* Leaves the query's state for the next of its name, if that one's plan can take it over. */
oriel_status query_bequeath(query *q, const plan *heir, oriel_error *err);
/* A query that the topic's records would reach, and whose windows were closed for good; or NULL. */
const query *topic_closed_reader(const engine *e, const topic *t);
/* Refuses new records from `origin` if they would reach windows that were closed for good. */
oriel_status topic_check_open(const engine *e, const topic *t, const char *origin,
                              oriel_error *err);
oriel_status topic_note_insert(const engine *e, const queued_record *entry, oriel_error *err);

/* engine_resume.c */
/* Reads the ledger, and decides which queries go on from it. */
oriel_status engine_resume(engine *e, oriel_error *err);

/* rounds.c */
/* Refuses a query whose rows would come back to it. */
oriel_status schedule_check(engine *e, const plan *p, const source_def *sink, oriel_error *err);
/* Puts the running queries in order, and counts each topic's writers and readers. */
oriel_status schedule_update(engine *e, oriel_error *err);
oriel_status round_run(engine *e, oriel_error *err);
/* Delivers what no query has read, and empties the topics. */
oriel_status round_end(engine *e, oriel_error *err);
/* Between rounds: does what `restores_often` asks. */
oriel_status engine_restore_if_asked(engine *e, oriel_error *err);
/* Runs a topic's readers ahead of their turn if that changes nothing, so that it stays small. */
oriel_status round_relieve(engine *e, topic *t, oriel_error *err);

/* insert_values.c */
oriel_status insert_values(engine *e, const statement *s, oriel_error *err);
