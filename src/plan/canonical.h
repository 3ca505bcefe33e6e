/* canonical.h - One spelling for each expression of a plan, however its SQL was written.
 *
 * Columns are traced back to their sources and named after them, every conversion is a CAST, and
 * lambdas' parameters are numbered. The text is stored with a query's state, so it must not change.
 * A failure marks the arena exhausted. */
#pragma once

#include "plan/plan.h"

/* A column of a node that is at or before any aggregate or table function. */
typedef struct plan_column {
    const plan_node *node;
    size_t index;
} plan_column;

/* Where a column was first given: by a source, as a new key, or as a join's key. */
plan_column canonical_origin(plan_column column);

const sql_type *canonical_type(plan_column column);
const char *canonical_column(arena *a, plan_column column);
/* `e` reads the columns of `input`. */
const char *canonical_expr(arena *a, const plan_node *input, const expr *e);
