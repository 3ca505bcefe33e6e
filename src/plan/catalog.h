/* catalog.h - What statements have defined: streams, tables, topics, types, variables, settings.
 *
 * A definition is immutable and outlives the catalog's use of it: replacing or dropping one only
 * changes the lists, so a running query keeps the definitions that it was planned with. */
#pragma once

#include "base/date_pattern.h"
#include "format/record.h"
#include "func/registry.h"

/* Where a record's time comes from: TIMESTAMP, with its FORMAT or UNIT. */
typedef struct time_column {
    int index;        /* In the schema, or -1 for the record's own timestamp. */
    const char *name; /* The column's, and those of the fields that lead into it: A->B. */
    size_t *steps;    /* The indexes of those fields. */
    size_t step_count;
    const sql_type *type;     /* Of what they lead to. */
    time_unit unit;           /* TIME_UNIT_NONE unless one was stated. */
    const char *pattern_text; /* For a STRING column that is not ISO 8601. */
    const date_pattern *pattern;
    const time_zone *zone;
    /* Or a program's function, for a source of plain bytes. */
    int64_t (*extract)(const void *context, slice key, slice bytes, int64_t time_ms);
    const void *context;
} time_column;

/* What a statement's WITH clause asks of its topic. Each is 0 if it was not stated. */
typedef struct topic_request {
    int partitions, replicas;
    int64_t retention_ms; /* -1 is for ever. */
} topic_request;

/* When the rows of a windowed table come. It is known only of the result of a query. */
typedef struct window_timing {
    bool is_known;
    bool is_final; /* Each key and window has one row, which never changes. */
    int64_t
        disorder_ms; /* No row's WINDOWSTART is further behind an earlier row's. Not of sessions. */
    int64_t settle_ms; /* A row no longer changes once a WINDOWSTART is that far past its end. */
} window_timing;

/* The columns of a stream or table of plain bytes. */
enum { PLAIN_KEY, PLAIN_VALUE, PLAIN_COLUMN_COUNT };

/* A stream or a table. */
typedef struct source_def {
    const char *name;
    const char *topic;
    const char *sql; /* The statement that made it. */
    record_format format;
    time_column time;
    topic_request stated;
    int64_t window_retention_ms; /* Of the windows of a query's result, or 0. */
    window_timing timing;
    int64_t max_ahead_ms;    /* TIMESTAMP_MAX_AHEAD, or 0. */
    int64_t idle_timeout_ms; /* IDLE_TIMEOUT, stated or inherited from a query's sources; or 0. */
    bool follows_writer;     /* Its time is that of the query that writes it, never the clock's. */
    const struct source_def *late; /* The stream on its LATE_TOPIC, or NULL. */
    const char *late_of;           /* If it is such a stream: the name of that table. */
    bool is_read_only;             /* CREATE SOURCE */
    bool is_derived;               /* CREATE ... AS SELECT */
    bool is_plain;                 /* A program has defined it, as plain bytes. */
} source_def;

typedef struct topic_def {
    const char *name;
    int partitions; /* 0 if nothing has said. */
} topic_def;

/* A variable or a setting. */
typedef struct named_text {
    const char *name, *text;
} named_text;

/* Settings that were given a value, each once. plan/settings.h reads them. */
typedef struct settings {
    const named_text *items;
    size_t count;
} settings;

/* A zeroed catalog with an arena is empty. Every list is in the order of definition. */
typedef struct catalog {
    arena *arena;
    int default_partitions;    /* Of a topic whose statement gives none. */
    schema_registry *registry; /* Or NULL. */
    const source_def **sources;
    size_t source_count;
    topic_def *topics;
    size_t topic_count;
    field *types;
    size_t type_count;
    named_text *variables;
    size_t variable_count;
    fn_additions functions;
    settings configured; /* By the engine's owner. */
    settings overrides;  /* By SET. */
    settings settings;   /* In force: both together. It changes in place, so keep a snapshot. */
} catalog;

/* A catalog in `a` with lists of its own, which hold the same definitions. */
oriel_status catalog_copy(const catalog *c, arena *a, catalog *out, oriel_error *err);

/* Each finds by exact name, or returns NULL. */
const source_def *catalog_find_source(const catalog *c, const char *name);
const topic_def *catalog_find_topic(const catalog *c, const char *name);
const sql_type *catalog_find_type(const catalog *c, const char *name);
const char *catalog_find_variable(const catalog *c, const char *name);
const char *settings_find(const settings *s, const char *name);

/* The stream or table that says how a topic's records are encoded: its first. Or NULL. */
const source_def *catalog_source_of_topic(const catalog *c, const char *topic);

/* As catalog_find_source, but an unknown name fails with a suggestion. */
oriel_status catalog_require_source(const catalog *c, const char *name, sql_pos at,
                                    const source_def **out, oriel_error *err);

/* Each adds a definition or replaces the one of that name; NULL removes it. They borrow. */
oriel_status catalog_put_source(catalog *c, const char *name, const source_def *source,
                                oriel_error *err);
oriel_status catalog_put_topic(catalog *c, const char *name, const topic_def *topic,
                               oriel_error *err);
oriel_status catalog_put_type(catalog *c, const char *name, const sql_type *type, oriel_error *err);
oriel_status catalog_put_variable(catalog *c, const char *name, const char *text, oriel_error *err);
/* `list` is one of the catalog's three. */
oriel_status catalog_put_setting(catalog *c, settings *list, named_text entry, oriel_error *err);

/* Whether its rows move stream time. Those of a table with no window are only looked up. */
static inline bool source_has_time(const source_def *source) {
    return !source->format.schema.is_table || source->format.schema.window != WINDOW_NONE;
}

static inline const char *source_kind_name(const source_def *source) {
    return source->format.schema.is_table ? "table" : "stream";
}

/* Marks the columns that a record's time is made of. */
static inline void source_mark_time_columns(const source_def *source, bool *marks) {
    if (source->time.index >= 0) marks[source->time.index] = true;
    if (source->time.extract) marks[PLAIN_KEY] = marks[PLAIN_VALUE] = true;
}
