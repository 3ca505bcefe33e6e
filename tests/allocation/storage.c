/* storage.c - Scenarios with a data directory. Each ends in a table T. Whatever failed, a later
 * run must open the directory, push what was not committed, and find the right rows in T. */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "failing_heap.h"
#include "scenarios.h"

#define SOURCES                                                                                  \
    "CREATE STREAM s (k STRING KEY, v STRING) WITH (kafka_topic='s', value_format='DELIMITED');" \
    "CREATE TABLE u (k STRING PRIMARY KEY, v STRING) WITH (kafka_topic='s', "                    \
    "value_format='DELIMITED');"
#define GRACE "GRACE PERIOD 5 SECONDS"

enum { RECORD_COUNT = 8, LARGE_VALUE_BYTES = 200 << 10 };

typedef struct stored_job {
    const char *sql;
    oriel_table *(*add_steps)(oriel_builder *b); /* In place of SQL. */
    bool is_windowed;
    const char *memory_limit; /* With one, the values are large enough to pass it. */
} stored_job;

static const char *const keys[] = {"a", "b", "a key that is longer than a buffer is at first"};
static char directory[4096];

static oriel_grouped *grouped(oriel_builder *b) {
    return oriel_group_by_key(oriel_stream_from(b, "s", NULL, NULL));
}

static oriel_table *fold_in_order(oriel_builder *b) {
    oriel_table *folded = oriel_aggregate(oriel_sliding(grouped(b), 10000, 5000), oriel_text(">"),
                                          concatenate, NULL, NULL);
    return oriel_suppress_until_window_closes(folded, ORIEL_UNBOUNDED);
}

static oriel_table *reduce_sessions(oriel_builder *b) {
    oriel_table *reduced = oriel_reduce(oriel_session(grouped(b), 9000, 5000), concatenate, NULL);
    return oriel_suppress_until_time_limit(reduced, 6000, ORIEL_UNBOUNDED);
}

static oriel_table *join_and_reduce(oriel_builder *b) {
    oriel_stream *all = oriel_stream_from(b, "s", NULL, NULL);
    oriel_stream *pairs = oriel_join(all, all, ORIEL_LEFT, 9000, 9000, 5000, concatenate, NULL);
    return oriel_reduce(oriel_group_by_key(pairs), concatenate, NULL);
}

static void define_job(run *r, const stored_job *job) {
    if (job->sql) {
        define_functions(r);
        run_execute(r, job->sql);
        return;
    }
    oriel_builder *b = oriel_builder_new();
    oriel_to(oriel_to_stream(oriel_named(job->add_steps(b), "T")), "results");
    CALL(r, oriel_build, b);
}

static void open_job(run *r, const stored_job *job) {
    run_open(r, directory, job->memory_limit);
    heap_overlook(true); /* Runs are slow here, and other scenarios fail the definitions. */
    define_job(r, job);
    bool is_windowed = job->sql ? strstr(job->sql, "WINDOW") != NULL : job->is_windowed;
    CALL(r, oriel_materialize, "T", is_windowed ? ORIEL_DAY : 0);
    heap_overlook(false);
}

static void push_up_to(run *r, const stored_job *job, uint64_t end) {
    static const int64_t times_ms[RECORD_COUNT] = {1000, 2000,  3000, 12000,
                                                   9000, 13000, 8000, 31000};
    static char value[LARGE_VALUE_BYTES + 1];
    size_t size = job->memory_limit ? LARGE_VALUE_BYTES : 40;
    uint64_t position = end;
    CALL(r, oriel_position, "s", &position);
    for (; position < end; position++) {
        memset(value, 'a' + (int)position, size);
        value[size] = '\0';
        run_push(r, "s", keys[position % COUNT_OF(keys)], value, times_ms[position]);
    }
}

static void play_job(run *r, const void *job) {
    open_job(r, job);
    push_up_to(r, job, 3);
    run_note(r, oriel_commit(r->engine, &r->err));
    push_up_to(r, job, 5);
    run_close(r);
    open_job(r, job);
    push_up_to(r, job, RECORD_COUNT);
    run_close(r);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind;
    return place->level > 0 ? remove(path) : 0;
}

static void recover_job(run *r, const void *input) {
    const stored_job *job = input;
    open_job(r, job);
    push_up_to(r, job, RECORD_COUNT);
    CALL(r, oriel_advance_time, ORIEL_HOUR);
    r->size = 0; /* How much was left to do depends on the failure. */
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        oriel_value key = {job->sql ? ORIEL_STRING : ORIEL_BYTES, .bytes = oriel_text(keys[i])};
        CALL(r, oriel_look_up, "T", &key, 1, 0, ORIEL_DAY, run_take_row, r);
    }
    run_note(r, oriel_close(r->engine, &r->err));
    nftw(directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

#define STORED(title, ...)                                                                  \
    {                                                                                       \
        .name = (title), .play = play_job, .recover = recover_job, .input = &(stored_job) { \
            __VA_ARGS__                                                                     \
        }                                                                                   \
    }
#define JOB(title, limit, text) STORED(title, .sql = SOURCES text, .memory_limit = (limit))

size_t sweep_storage(void) {
    const scenario scenarios[] = {
        JOB("stored aggregates", NULL,
            "CREATE TABLE t WITH (value_format='JSON') AS"
            "  SELECT k, JOINED(v) AS a, COLLECT_SET(v) AS b, TOPK(v, 2) AS c,"
            "  MEDIAN(ROWTIME) AS d, COUNT_DISTINCT(v) AS e, LATEST_BY_OFFSET(v, 2) AS f,"
            "  HISTOGRAM(v) AS g FROM s WINDOW TUMBLING (SIZE 10 SECONDS, " GRACE ") GROUP BY k;"),
        JOB("stored joins", NULL,
            "CREATE STREAM b AS SELECT * FROM s;"
            "CREATE STREAM j AS SELECT a.k AS k, b.v + u.v AS v FROM s a"
            "  LEFT JOIN b WITHIN 9 SECONDS " GRACE " ON a.k = b.k JOIN u ON a.k = u.k;"
            "CREATE TABLE t WITH (value_format='JSON') AS"
            "  SELECT k, COLLECT_LIST(v) AS a FROM j GROUP BY k;"),
        JOB("stored extensions", NULL,
            "CREATE STREAM d AS SELECT * FROM s DEDUPLICATE BY v WITHIN 1 MINUTE;"
            "CREATE TABLE h AS SELECT k, COUNT(*) AS n FROM d"
            "  WINDOW TUMBLING (SIZE 5 SECONDS, " GRACE ") GROUP BY k;"
            "CREATE TABLE t AS SELECT k, MAX(n) AS n FROM h WINDOW TUMBLING (SIZE 10 SECONDS)"
            "  GROUP BY k ORDER BY 2 DESC EMIT FINAL LIMIT 2 PER WINDOW;"),
        JOB("sliding windows past the memory limit", "1M",
            "CREATE TABLE t AS SELECT k, MD5(MAX(v)) AS a FROM s"
            "  WINDOW SLIDING (SIZE 10 SECONDS, " GRACE ") GROUP BY k EMIT FINAL;"),
        JOB("sessions past the memory limit", "1M",
            "CREATE TABLE t AS SELECT k, MD5(MAX(v)) AS a FROM s"
            "  WINDOW SESSION (9 SECONDS, " GRACE ") GROUP BY k EMIT FINAL;"),
        STORED("a built fold", .add_steps = fold_in_order, .is_windowed = true),
        STORED("built sessions past the memory limit", .add_steps = reduce_sessions,
               .is_windowed = true, .memory_limit = "1M"),
        STORED("a built join", .add_steps = join_and_reduce),
    };
    const char *parent = getenv("TMPDIR");
    snprintf(directory, sizeof directory, "%s/oriel-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(directory)) return 1;
    size_t count = COUNT_OF(scenarios); /* The built ones come last, and only on request. */
    while (!getenv("EVERY_FAULT") && !((const stored_job *)scenarios[count - 1].input)->sql)
        count--;
    size_t fault_count = sweep(scenarios, count, DEPTH(5, 5));
    remove(directory);
    return fault_count;
}
