/* pull_plan.h - Plans a SELECT with no EMIT, by ksqlDB's rules for pull queries. */
#pragma once

#include "runtime/topology.h"

/* The rows of a table that might match. The query's own WHERE has the last word. */
typedef struct pull_scope {
    bool is_scan;
    const value **keys; /* Distinct, each with a value for each key column. */
    size_t key_count;
    int64_t from_ms, to_ms; /* Of the windows' starts, both included. */
} pull_scope;

typedef struct pull_plan {
    const source_def *source;
    plan *plan; /* Of a table, it takes the rows that were looked up as if they were a stream's. */
    pull_scope scope;
} pull_plan;

/* The engine is a scratch copy, whose catalog this changes. */
oriel_status plan_pull(engine *e, const ast_query *select, pull_plan *out, oriel_error *err);

/* pull_scope.c. `where` may be NULL. */
oriel_status pull_scope_of(engine *e, const schema *table, const ast_expr *where, pull_scope *out,
                           oriel_error *err);
