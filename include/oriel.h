/* oriel.h - Event-time windowed stream processing: the whole public interface.
 *
 * It can grow but never shrink. Enumerations gain members; oriel_row gains fields at its end; every
 * other struct is frozen. docs/library.md is the guide.
 *
 * POINTERS. Oriel copies what it keeps of an argument, but for a `context`, which it hands back
 * until the engine is closed. What a callback is given is valid until it returns. `err` may always
 * be NULL.
 *
 * FAILURE. The library never prints, exits, handles a signal or replaces the allocator. A call that
 * is refused changes nothing. A failure in the middle of work, ORIEL_NOMEM included, stops the
 * engine: every later call returns it again, and closing then commits nothing.
 *
 * THREADS. Any thread may call an engine, one at a time. Two engines share nothing. In memory, an
 * engine starts no thread. Consumers and notices always run on the caller's thread, inside a call
 * to the engine. So do all other callbacks, except with a broker: there they run on Oriel's
 * workers, several at once. A call to an engine from one of its own callbacks returns ORIEL_BUSY.
 *
 * CRASHES. State and Kafka's topics are updated exactly once, but a callback may repeat after a
 * crash: whatever came after the last commit is done again. */
#ifndef ORIEL_H
#define ORIEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ORIEL_API __attribute__((visibility("default")))

#define ORIEL_VERSION "0.1.0"
ORIEL_API const char *oriel_version(void); /* Of the library that is loaded. */

typedef enum oriel_status {
    ORIEL_OK = 0,
    ORIEL_NOMEM = 1,       /* An allocation failed. */
    ORIEL_INVALID_SQL = 2, /* A statement was refused. */
    ORIEL_MISUSE = 3,      /* A wrong argument, setting or order of calls. */
    ORIEL_BAD_DATA = 4,    /* Input that cannot be read. */
    ORIEL_IO = 5,          /* The system failed a read or a write. */
    ORIEL_FAILED = 6,      /* A query cannot go on, as when a DECIMAL sum overflows. */
    ORIEL_UNAVAILABLE = 7, /* A broker could not do it for now. */
    ORIEL_QUEUE_FULL = 8,  /* Nothing was pushed: poll, and try again. */
    ORIEL_BUSY = 9         /* The engine is inside another call. */
} oriel_status;

/* Why a call failed. `line` and `column` count from 1 in the SQL text; line 0 means no place. */
typedef struct oriel_error {
    int32_t line, column;
    char message[504];
} oriel_error;

/* ---- Data. Times are milliseconds since 1970, and spans are milliseconds. ---- */

#define ORIEL_SECOND INT64_C(1000)
#define ORIEL_MINUTE (60 * ORIEL_SECOND)
#define ORIEL_HOUR (60 * ORIEL_MINUTE)
#define ORIEL_DAY (24 * ORIEL_HOUR)
#define ORIEL_NOW INT64_MIN /* As the time of what is pushed: that of the engine's clock. */

/* NULL `data` is no key or no value, which differs from an empty one. No NUL follows the bytes, and
 * they may have any alignment. */
typedef struct oriel_bytes {
    const char *data;
    size_t size;
} oriel_bytes;

static inline oriel_bytes oriel_bytes_at(const void *data, size_t size) {
    oriel_bytes bytes = {(const char *)data, size};
    return bytes;
}

static inline oriel_bytes oriel_text(const char *text) {
    return oriel_bytes_at(text, text ? strlen(text) : 0);
}

typedef struct oriel_record {
    oriel_bytes key, value;
    int64_t time_ms;
    int64_t window_start_ms, window_end_ms; /* 0 unless the key is windowed. A push ignores them. */
} oriel_record;

typedef enum oriel_type {
    ORIEL_NULL = 0,
    ORIEL_BOOLEAN = 1, /* `integer`: 0 or 1. */
    ORIEL_INTEGER = 2, /* `integer`: INT, BIGINT and TIMESTAMP; DATE in days; TIME of day. */
    ORIEL_DOUBLE = 3,  /* `real` */
    ORIEL_STRING = 4,  /* `bytes`, in UTF-8. */
    ORIEL_BYTES = 5,   /* `bytes` */
    ORIEL_DECIMAL = 6, /* `bytes`: the digits, as in "-12.50". */
    ORIEL_JSON = 7     /* `bytes`: an ARRAY, MAP or STRUCT. Oriel gives these but takes none. */
} oriel_type;

typedef struct oriel_value {
    oriel_type type;
    union {
        int64_t integer;
        double real;
        oriel_bytes bytes;
    };
} oriel_value;

typedef struct oriel_row {
    size_t column_count;
    const char *const *names;
    const oriel_value *values;
    int64_t time_ms;
    int64_t window_start_ms, window_end_ms; /* 0 unless it is windowed. */
    bool is_deleted;                        /* The table no longer has a row of this key. */
} oriel_row;

/* Consumers. Any status but ORIEL_OK stops the engine, except in oriel_look_up, where it only ends
 * the rows. The call returns that status, or ORIEL_FAILED for one that means "try again". */
typedef oriel_status oriel_record_consumer(void *context, const oriel_record *record);
typedef oriel_status oriel_row_consumer(void *context, const oriel_row *row);

/* ---- The engine ---- */

typedef struct oriel_engine oriel_engine;

/* One with a NULL value is passed over. Besides all that SQL's SET takes, the names are:
 *     data.dir           a directory that keeps the state
 *     bootstrap.servers  a broker: all topics are then Kafka's
 *     memory.limit       such as 256M; state beyond it goes to disk
 *     reset              a query whose stored state is to be dropped; it may be repeated
 *     clock              system, or manual for oriel_set_clock */
typedef struct oriel_setting {
    const char *name, *value;
} oriel_setting;

/* `settings` ends with a NULL name, or is NULL for an engine in memory. On failure *out is NULL. */
ORIEL_API oriel_status oriel_open(const oriel_setting *settings, oriel_engine **out,
                                  oriel_error *err);
/* Commits, and frees the engine unless the status is ORIEL_BUSY. Windows stay open. Accepts NULL.
 */
ORIEL_API oriel_status oriel_close(oriel_engine *engine, oriel_error *err);

/* Tells of warnings, and of each record that is skipped. Without it those are only counted. */
typedef void oriel_notice_consumer(void *context, const char *message);
ORIEL_API oriel_status oriel_on_notice(oriel_engine *engine, oriel_notice_consumer *consume,
                                       void *context, oriel_error *err);

/* Runs statements up to the first that fails. `consume` gets the rows of SHOW and its like at once,
 * and those of each SELECT from now on; it may be NULL if there are none. */
ORIEL_API oriel_status oriel_execute(oriel_engine *engine, const char *sql,
                                     oriel_row_consumer *consume, void *context, oriel_error *err);

/* `consume` gets every record of a topic. With a broker that is from its start, in each process.
 * A window is decoded only on a topic that one oriel_to writes; elsewhere it ends the key's bytes.
 */
ORIEL_API oriel_status oriel_subscribe(oriel_engine *engine, const char *topic,
                                       oriel_record_consumer *consume, void *context,
                                       oriel_error *err);

/* Keeps a table's rows for oriel_look_up. A window stays until the table's time is `retention_ms`
 * past its start, or past a session's end; 0 stands for the table's RETENTION. */
ORIEL_API oriel_status oriel_materialize(oriel_engine *engine, const char *table,
                                         int64_t retention_ms, oriel_error *err);

/* The first of the calls from here to oriel_look_up starts the engine. With a data directory or a
 * broker, define every query before that. */

/* Takes records through the queries before it returns; with a broker, queues them for the topic.
 * Many at once are much faster than one at a time, and give the same results. */
ORIEL_API oriel_status oriel_push(oriel_engine *engine, const char *topic,
                                  const oriel_record *records, size_t count, oriel_error *err);
/* The same for rows of a SQL stream or table: `value_count` values, row after row, each in the
 * order of declaration. `times_ms` has one for each row, or is NULL for ORIEL_NOW. */
ORIEL_API oriel_status oriel_push_rows(oriel_engine *engine, const char *stream,
                                       const oriel_value *values, size_t value_count,
                                       const int64_t *times_ms, oriel_error *err);

/* Waits up to `timeout_ms` for work, and does it: runs consumers, lets the system's clock act, and
 * commits if that is due. Without a broker it never waits. */
ORIEL_API oriel_status oriel_poll(oriel_engine *engine, int timeout_ms, oriel_error *err);
/* With a broker, a descriptor that is readable when there is work for oriel_poll; else -1. It is
 * the engine's: only wait on it. Any thread may ask at any time. */
ORIEL_API int oriel_descriptor(const oriel_engine *engine);

/* These three are not for a broker. Moves event time as a record of that time would: */
ORIEL_API oriel_status oriel_advance_time(oriel_engine *engine, int64_t time_ms, oriel_error *err);
/* Sets the manual clock, which starts at 0, and lets it act, as for IDLE_TIMEOUT and EVERY: */
ORIEL_API oriel_status oriel_set_clock(oriel_engine *engine, int64_t now_ms, oriel_error *err);
/* Closes every window for good, as at the end of a file: */
ORIEL_API oriel_status oriel_finish(oriel_engine *engine, oriel_error *err);

/* Waits until all that has been pushed is safe in the data directory, or on the broker. */
ORIEL_API oriel_status oriel_commit(oriel_engine *engine, oriel_error *err);
/* Not for a broker. How many records the topic has had, with those that earlier runs committed. */
ORIEL_API oriel_status oriel_position(oriel_engine *engine, const char *topic, uint64_t *out,
                                      oriel_error *err);

/* Gives the materialized rows of a key, which is a value for each key column. Of a windowed table,
 * those are the windows that start from `from_ms` to `to_ms`, oldest first. */
ORIEL_API oriel_status oriel_look_up(oriel_engine *engine, const char *table,
                                     const oriel_value *key, size_t key_count, int64_t from_ms,
                                     int64_t to_ms, oriel_row_consumer *consume, void *context,
                                     oriel_error *err);

typedef enum oriel_counter {
    ORIEL_RECORDS_READ = 0,
    ORIEL_RECORDS_SKIPPED = 1, /* Unreadable, or with a time that is not allowed. */
    ORIEL_RECORDS_LATE = 2,    /* They entered no window. */
    ORIEL_RECORDS_KEYLESS = 3, /* Dropped by a grouping or a join. */
    ORIEL_ROW_ERRORS = 4       /* A SQL expression failed, and gave NULL. */
} oriel_counter;

ORIEL_API oriel_status oriel_read_counter(oriel_engine *engine, oriel_counter counter,
                                          uint64_t *out, oriel_error *err);

/* ---- Functions written in C. Each gives its result to `out`, which copies it at once. ---- */

typedef struct oriel_output oriel_output;

ORIEL_API void oriel_return(oriel_output *out, oriel_value value);       /* For SQL. */
ORIEL_API void oriel_return_bytes(oriel_output *out, oriel_bytes bytes); /* For all others. */
ORIEL_API void oriel_emit(oriel_output *out, oriel_bytes key, oriel_bytes value); /* For maps. */
/* A scalar function's row gets NULL and is counted. From any other, this stops the engine. */
ORIEL_API void oriel_fail(oriel_output *out, const char *message);

/* Makes one value of two. An aggregate is plain bytes, aligned to 8, which are stored as
 * they are; if its `add` or `merge` returns nothing it stays `first`, and NULL data makes it empty.
 */
typedef void oriel_combiner(void *context, oriel_bytes first, oriel_bytes second,
                            oriel_output *out);

typedef void oriel_sql_function(void *context, const oriel_value *args, oriel_output *out);
typedef void oriel_sql_adder(void *context, oriel_bytes aggregate, const oriel_value *args,
                             oriel_output *out);
typedef void oriel_sql_result(void *context, oriel_bytes aggregate, oriel_output *out);

/* A signature reads "CELSIUS(degrees DOUBLE) -> DOUBLE", with the types BOOLEAN, INT, BIGINT,
 * DOUBLE, STRING, BYTES, DATE, TIME and TIMESTAMP. The name hides any built-in function's, and may
 * be defined again for other types. With a NULL argument the function is not called. */
ORIEL_API oriel_status oriel_define_function(oriel_engine *engine, const char *signature,
                                             oriel_sql_function *call, void *context,
                                             oriel_error *err);
/* `merge` may be NULL. With it, hopping and sliding windows share their work, and so the result
 * must not depend on the order of the rows. Without it, rows are added in order of arrival. */
ORIEL_API oriel_status oriel_define_aggregate(oriel_engine *engine, const char *signature,
                                              oriel_bytes initial, oriel_sql_adder *add,
                                              oriel_combiner *merge, oriel_sql_result *result,
                                              void *context, oriel_error *err);

/* ---- The builder: Kafka Streams' DSL, over plain bytes ----
 *
 * A step that fails returns NULL and every step accepts NULL, so only oriel_build needs checking.
 * The handles are the builder's, which belongs to one thread. One may feed any number of steps. */

typedef struct oriel_builder oriel_builder;
typedef struct oriel_stream oriel_stream;
typedef struct oriel_grouped oriel_grouped;
typedef struct oriel_table oriel_table;

ORIEL_API oriel_builder *oriel_builder_new(void);
ORIEL_API void oriel_builder_free(oriel_builder *builder); /* In place of building. Accepts NULL. */
/* Adds the steps to the engine, or returns the first failure. Either way the builder is used up. */
ORIEL_API oriel_status oriel_build(oriel_engine *engine, oriel_builder *builder, oriel_error *err);

/* A record whose time is negative is skipped. */
typedef int64_t oriel_time_extractor(void *context, const oriel_record *record);
typedef bool oriel_predicate(void *context, const oriel_record *record);
typedef void oriel_mapper(void *context, const oriel_record *record, oriel_output *out);

/* `extract` is NULL for the records' own times. */
ORIEL_API oriel_stream *oriel_stream_from(oriel_builder *builder, const char *topic,
                                          oriel_time_extractor *extract, void *context);
ORIEL_API oriel_table *oriel_table_from(oriel_builder *builder, const char *topic,
                                        oriel_time_extractor *extract, void *context);

ORIEL_API oriel_stream *oriel_filter(oriel_stream *stream, oriel_predicate *keep, void *context);
/* `map` returns the new value. */
ORIEL_API oriel_stream *oriel_map_values(oriel_stream *stream, oriel_mapper *map, void *context);
/* `map` emits one record, or for oriel_flat_map any number. Their keys have no window. */
ORIEL_API oriel_stream *oriel_map(oriel_stream *stream, oriel_mapper *map, void *context);
ORIEL_API oriel_stream *oriel_flat_map(oriel_stream *stream, oriel_mapper *map, void *context);
ORIEL_API oriel_stream *oriel_merge(oriel_stream *first, oriel_stream *second);
/* Gives the records that match, and sets *rest, unless that is NULL, to the others. */
ORIEL_API oriel_stream *oriel_branch(oriel_stream *stream, oriel_predicate *matches, void *context,
                                     oriel_stream **rest);

/* A record with no key or no value enters no aggregate. `select` returns the new key. */
ORIEL_API oriel_grouped *oriel_group_by_key(oriel_stream *stream);
ORIEL_API oriel_grouped *oriel_group_by(oriel_stream *stream, oriel_mapper *select, void *context);

ORIEL_API oriel_grouped *oriel_tumbling(oriel_grouped *grouped, int64_t size_ms, int64_t grace_ms);
ORIEL_API oriel_grouped *oriel_hopping(oriel_grouped *grouped, int64_t size_ms, int64_t advance_ms,
                                       int64_t grace_ms);
ORIEL_API oriel_grouped *oriel_sliding(oriel_grouped *grouped, int64_t difference_ms,
                                       int64_t grace_ms);
ORIEL_API oriel_grouped *oriel_session(oriel_grouped *grouped, int64_t gap_ms, int64_t grace_ms);

/* A count is eight bytes, as Kafka's LongSerializer writes it. Any other size reads as -1. */
ORIEL_API oriel_table *oriel_count(oriel_grouped *grouped);
ORIEL_API int64_t oriel_count_in(oriel_bytes value);
/* `reduce` and `add` get the aggregate so far, and a value. `merge` is as for
 * oriel_define_aggregate. */
ORIEL_API oriel_table *oriel_reduce(oriel_grouped *grouped, oriel_combiner *reduce, void *context);
ORIEL_API oriel_table *oriel_aggregate(oriel_grouped *grouped, oriel_bytes initial,
                                       oriel_combiner *add, oriel_combiner *merge, void *context);

/* `join` gets the left value and the right, and returns the new one. A side that is missing has
 * NULL data. Two streams match if the right's time is from `before_ms` before to `after_ms` after
 * the left's. */
typedef enum oriel_join_kind { ORIEL_INNER = 0, ORIEL_LEFT = 1, ORIEL_OUTER = 2 } oriel_join_kind;

ORIEL_API oriel_stream *oriel_join(oriel_stream *left, oriel_stream *right, oriel_join_kind kind,
                                   int64_t before_ms, int64_t after_ms, int64_t grace_ms,
                                   oriel_combiner *join, void *context);
ORIEL_API oriel_stream *oriel_join_table(oriel_stream *left, oriel_table *right,
                                         oriel_join_kind kind, oriel_combiner *join, void *context);
ORIEL_API oriel_table *oriel_join_tables(oriel_table *left, oriel_table *right,
                                         oriel_join_kind kind, oriel_combiner *join, void *context);

/* What one partition may hold back; 0 is no limit. Bytes are those of the keys and values. */
typedef struct oriel_buffer {
    uint64_t max_records, max_bytes;
    bool emits_early; /* When full, it gives its oldest rows. Otherwise it stops the engine. */
} oriel_buffer;

#define ORIEL_UNBOUNDED NULL

/* Gives each window exactly once, and so takes no buffer that emits early. */
ORIEL_API oriel_table *oriel_suppress_until_window_closes(oriel_table *table,
                                                          const oriel_buffer *buffer);
/* Gives a key's latest row once event time is `limit_ms` past the first that was held back. */
ORIEL_API oriel_table *oriel_suppress_until_time_limit(oriel_table *table, int64_t limit_ms,
                                                       const oriel_buffer *buffer);

/* Names a table and its state, for oriel_materialize and for SQL, where a name that is not in
 * upper case needs backticks. Its columns are KEY and VALUE. */
ORIEL_API oriel_table *oriel_named(oriel_table *table, const char *name);
ORIEL_API oriel_stream *oriel_to_stream(oriel_table *table);

/* On a topic, a windowed key ends in its window, as with Kafka's WindowedSerdes. */
ORIEL_API void oriel_to(oriel_stream *stream, const char *topic);
/* With a broker, `consume` gets the records of this process's partitions, before they are
 * committed. The workers wait for it, so keep polling. */
ORIEL_API void oriel_for_each(oriel_stream *stream, oriel_record_consumer *consume, void *context);

#ifdef __cplusplus
}
#endif

#endif
