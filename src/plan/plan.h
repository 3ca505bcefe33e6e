/* plan.h - What a query does, as a read-only tree that any number of tasks can share.
 *
 * Rows flow from the leaves to the root. Only a join has a second input, and that input is always
 * a source, perhaps transformed or with a new key. Each node states the columns of the batches that
 * it gives. */
#pragma once

#include "plan/catalog.h"
#include "plan/expr.h"
#include "plan/window.h"

enum {
    MAX_COLUMNS = 10000, /* Of a stream, a table or a SELECT list. */
    MAX_JOINS = 100,     /* In one query, so that walks over a plan may recurse. */
};

#define NO_COLUMN SIZE_MAX

/* The places of some columns in a batch. */
typedef struct column_list {
    size_t *indexes;
    const sql_type **types;
    size_t count;
} column_list;

typedef enum node_kind {
    NODE_SOURCE,       /* The source's columns and pseudocolumns. */
    NODE_FILTER,       /* The input's columns. */
    NODE_PROJECT,      /* Its items. */
    NODE_REMEMBER,     /* The input's. Puts before each change to a table the row it replaces. */
    NODE_EXPLODE,      /* The input's, then one for each table function. */
    NODE_TRANSFORM,    /* The input's, with the keys and values that a program's function gives. */
    NODE_AGGREGATE,    /* The key, the two bounds, then one for each aggregate. */
    NODE_DEDUPLICATE,  /* The input's, like the next five. */
    NODE_FILL,         /* Adds rows for empty windows to those of the aggregate below it. */
    NODE_TOP,          /* Keeps the first rows of each window. */
    NODE_THROTTLE,     /* Holds each key's latest change until it is told to let go. */
    NODE_SUPPRESS,     /* The same, until stream time says so. */
    NODE_MATERIALIZE,  /* Keeps a table's rows, and gives only those that are looked up. */
    NODE_STREAM_JOIN,  /* Every join: the left's, the right's, then the key's. */
    NODE_LOOKUP_JOIN,  /* Of a stream, or of a windowed table, with a table. */
    NODE_TABLE_JOIN,   /* Of two tables, key to key. */
    NODE_FOREIGN_JOIN, /* Of two tables, by a foreign key. Its key is the left table's. */
    NODE_MERGE,        /* Of two streams: a join that pads every row and keeps none. */
} node_kind;

typedef struct source_plan {
    const source_def *def;
    size_t number; /* Among the plan's sources. */
} source_plan;

typedef struct filter_plan {
    const expr *predicate;
    const char *clause;
    bool is_table;       /* A row that stops matching is then deleted. */
    bool gives_old;      /* Passes ROW_OLD rows on. */
    bool is_by_key;      /* Keeps or removes deletions too, as it reads only the key. */
    bool keeps_time;     /* A row that it removes still moves stream time. */
    size_t start_column; /* Which has that time, or NO_COLUMN for the row's own. */
} filter_plan;

typedef struct project_item {
    const expr *expr;  /* NULL for a column that stays empty. */
    bool outlives_row; /* Computed for a deleted row too, as it depends only on the key. */
} project_item;

typedef enum rekey_rule {
    REKEY_NEVER,
    REKEY_ALWAYS,
    REKEY_UNLESS_NULL, /* One NULL column makes the row ROW_NO_KEY. */
} rekey_rule;

typedef struct project_plan {
    project_item *items;
    rekey_rule rekey;
    column_list key;
    bool repartitions; /* Rows may now belong to another partition, so a stage ends here. */
    bool retimes;      /* Rows get the time in `start_column`. */
    size_t start_column;
} project_plan;

typedef struct remember_plan {
    column_list key;   /* With the bounds, if there are any. */
    int64_t settle_ms; /* As in a window_timing, or -1 if rows are kept for ever. */
} remember_plan;

typedef struct explode_plan {
    const expr **calls;
    size_t call_count;
} explode_plan;

/* A row of plain bytes. A slice with NULL `data` is none. */
typedef struct plain_row {
    slice key, value;
    slice other; /* After a join, the right side's value. */
    int64_t time_ms;
    window_bounds bounds;
} plain_row;

/* Takes a transform's results, which point into its input or into `arena`. */
typedef struct plain_sink {
    arena *arena;
    oriel_status (*give)(struct plain_sink *self, slice key, slice bytes, oriel_error *err);
} plain_sink;

typedef struct transform_step {
    const char *name; /* Such as "filter". */
    oriel_status (*apply)(const void *context, const plain_row *in, plain_sink *out,
                          oriel_error *err);
    const void *context;
    bool changes_key;
} transform_step;

typedef struct transform_plan {
    transform_step step;
    size_t key_column, value_column;
    size_t other_column, start_column; /* Either may be NO_COLUMN. */
} transform_plan;

/* The columns that a late record gains, in this order. */
enum { LATE_STREAM_TIME, LATE_BY, LATE_CLOSED_AT, LATE_ADDED_COUNT };

/* The records that enter no window, as a stream. The added columns are its last. */
typedef struct late_plan {
    schema schema;
    size_t *origins; /* For each column of a batch, one of the aggregate's input or NO_COLUMN. */
} late_plan;

typedef struct aggregate_plan {
    column_list key;
    /* If it windows a table whose rows change: what tells those rows apart. Else it is empty. */
    column_list member_key;
    window_plan window;
    const expr **calls;
    size_t call_count;
    bool gives_old;        /* For HAVING. */
    bool marks_row_time;   /* What follows goes by its rows' timestamps, and not by WINDOWSTART. */
    const late_plan *late; /* Or NULL. */
} aggregate_plan;

typedef struct deduplicate_plan {
    column_list key;
    int64_t within_ms;
} deduplicate_plan;

typedef struct fill_plan {
    int64_t for_ms;
} fill_plan;

typedef struct top_plan {
    size_t start_column;
    column_list order; /* Those of ORDER BY, and then the key's. */
    bool *descends;    /* For each of those. */
    size_t count;
} top_plan;

typedef struct throttle_plan {
    column_list key;     /* With the bounds, if there are any. */
    size_t start_column; /* Or NO_COLUMN. */
    bool gets_old;       /* A change to a row that exists comes after its ROW_OLD. */
} throttle_plan;

typedef struct suppress_rule {
    window_plan window; /* Rows wait until it closes; or, with WINDOW_NONE, for the limit. */
    int64_t limit_ms;
    uint64_t max_rows, max_bytes;
    bool emits_early;
} suppress_rule;

typedef struct suppress_plan {
    suppress_rule rule;
    column_list key; /* With the bounds, if there are any. */
    size_t value_column;
} suppress_plan;

typedef struct materialize_plan {
    column_list key;
    window_kind window;
    size_t start_column;
    int64_t retention_ms; /* 0 is for ever. */
} materialize_plan;

typedef enum join_side { SIDE_LEFT, SIDE_RIGHT } join_side;

typedef struct join_plan {
    join_kind kind;
    /* Each side's join key, followed by the window's bounds if the sources are windowed. */
    column_list keys[2];
    size_t compared_count; /* How many of those must be equal: a time window's end need not. */
    bool keeps_left_key;   /* A foreign-key join does, and a lookup by a windowed table. */
    column_list left_primary_key; /* That key, with the bounds if there are any. */
    int64_t settle_ms;            /* Of a join of tables, as in a remember_plan. */
    int64_t before_ms, after_ms, grace_ms;
    bool pads_eagerly; /* There was no GRACE PERIOD. */
} join_plan;

typedef struct plan_node {
    node_kind kind;
    struct plan_node *input, *right;
    size_t width;
    bool *needed; /* For each column, whether anything further on reads it. */
    union {
        source_plan source;
        filter_plan filter;
        project_plan project;
        remember_plan remember;
        explode_plan explode;
        transform_plan transform;
        aggregate_plan aggregate;
        deduplicate_plan deduplicate;
        fill_plan fill;
        top_plan top;
        throttle_plan throttle;
        suppress_plan suppress;
        materialize_plan materialize;
        join_plan join;
    };
} plan_node;

typedef struct plan_warning {
    const char *message;
    sql_pos pos;
} plan_warning;

typedef struct plan {
    plan_node *root; /* Gives rows of `schema`. */
    schema schema;
    const plan_node **sources; /* In the order of FROM. */
    size_t source_count;
    size_t site_count;
    int64_t limit;            /* Of a bare SELECT, or -1. */
    int64_t default_grace_ms; /* -1 unless a window or join was given one for want of its own. */
    bool drops_key;           /* PARTITION BY NULL */
    window_timing timing;     /* Of its rows, if they are those of a windowed table. */
    const late_plan *late;    /* Or NULL. */
    int64_t every_ms;         /* EMIT CHANGES EVERY, or 0. */
    /* The longest of its sources', or 0. With one, every record moves stream time, even one that a
     * WHERE or a join removes. */
    int64_t idle_timeout_ms;
    bool follows_writers; /* Every source that has time follows its writer. */
    bool needs_closings;  /* A step after its aggregate acts when windows close. */
    plan_warning *warnings;
    size_t warning_count;
    settings settings; /* As they were when it was planned. */
} plan;

/* A part of a plan that one task runs. Each input is a source, or the root of another stage. */
typedef struct plan_stage {
    const plan_node *root;
    const plan_node **inputs; /* In the order of FROM. */
    size_t input_count;
} plan_stage;

/* Plans a query in the catalog's arena. A persistent one must yield a key and a value. */
oriel_status plan_query(const catalog *c, const ast_query *query, bool is_persistent, plan **out,
                        oriel_error *err);

/* Plans a query that keeps a table's rows for task_look_up. 0 is the table's own retention. */
oriel_status plan_materialize(const catalog *c, const source_def *table, int64_t retention_ms,
                              plan **out, oriel_error *err);

bool plan_reads_topic(const plan *p, const char *topic);

/* Has a planned query give its late records too. */
oriel_status plan_late_records(arena *a, plan *p, oriel_error *err);

/* Plans an expression that reads no column, to be stored in a column of `type`. */
oriel_status plan_constant(const catalog *c, const ast_expr *syntax, const sql_type *type,
                           plan *owner, const expr **out, oriel_error *err);

static inline bool node_is_join(const plan_node *node) {
    return node->kind >= NODE_STREAM_JOIN;
}

static inline bool node_keeps_state(const plan_node *node) {
    return node->kind == NODE_REMEMBER || node->kind >= NODE_AGGREGATE;
}

/* The nearest node of that kind from `node` down the left side, or NULL. */
static inline plan_node *node_find(const plan_node *node, node_kind kind) {
    while (node && node->kind != kind) node = node->input;
    return (plan_node *)node;
}

/* The columns that a join adds after those of its two sides. */
static inline const column_list *join_output_key(const plan_node *node) {
    return node->join.keeps_left_key ? &node->join.left_primary_key : &node->join.keys[SIDE_LEFT];
}

/* Whether an unmatched row of that side is still given, padded with NULLs. */
static inline bool join_pads(join_kind kind, join_side side) {
    return kind == JOIN_FULL || kind == (side == SIDE_LEFT ? JOIN_LEFT : JOIN_RIGHT);
}
