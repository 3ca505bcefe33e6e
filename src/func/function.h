/* function.h - What a built-in function is: a body, and a row in its family's table.
 *
 * A row's signature is all that the type checker, DESCRIBE FUNCTION and the manual know:
 *
 *     SUBSTRING(text T: STRING|BYTES, position INT, [length INT]) -> T
 *     CONCAT_WS(separator STRING, items STRING...) -> STRING
 *     TRANSFORM(array ARRAY<T>, function (T) => U) -> ARRAY<U>
 *     TOPKDISTINCT(value T: ORDERED, count const INT) -> ARRAY<T>
 *     DATEADD(unit UNIT, count INT, date DATE) -> DATE
 *
 * A parameter is a name and a type. One capital letter is a type variable: all its uses must
 * agree. It may be limited once to a list of kinds, in which ORDERED stands for every scalar but
 * BOOLEAN; it then acts as one overload for each kind, and its DECIMALs widen to one type. A list
 * without a variable takes any of its kinds, and casts to the narrowest. ANY fits every type and
 * binds nothing. DECIMAL fits any precision and scale. Brackets may be left out from the right,
 * each pair as a whole; `...` takes none or more, and `const` takes only a literal. A UNIT is a
 * bare SECONDS or the like, and arrives as a BIGINT of milliseconds. The result is a type, or `?`
 * when the row's `result_type` works it out. DISTINCT before a name must be in the call too. */
#pragma once

#include "data/value.h"

typedef struct fn_def fn_def;
typedef struct agg_class agg_class;

/* One argument at a place where a function is called. */
typedef struct fn_argument {
    const sql_type *type;   /* As the body gets it; of a lambda, its result. */
    const value *literal;   /* NULL unless the argument is a literal. Before any cast. */
    bool is_unit;           /* A bare unit, which fits only UNIT. */
    bool is_distinct;       /* It follows the word DISTINCT. */
    size_t parameter_count; /* More than 0 for a lambda. */
} fn_argument;

/* A call, resolved to one row. Read-only, and part of the plan. */
typedef struct fn_binding {
    const fn_def *def;
    const fn_argument *args;
    size_t arg_count;
    const sql_type *result;
    /* An aggregate's leading arguments that are not `const`: what `add` gets for each row. */
    size_t input_count;
    /* The setting ksql.functions.<name>.limit, or INT64_MAX. */
    int64_t limit;
    /* Set by the binder where a window is merged from partial states: hopping and sliding. */
    bool in_panes;
    /* Set where no operator can do without merging states: see FN_PREFERS_NO_MERGE. */
    bool must_merge;
} fn_binding;

/* One call site in one task. */
typedef struct fn_call {
    const fn_binding *binding;
    arena *scratch; /* For results. */
    int64_t now_ms;
    uint64_t *random; /* The state for random_next. */
    /* The body's own, kept from row to row: a compiled pattern, say. */
    void *cache;
    void (*release_cache)(void *cache);
    /* Evaluates the lambda that is argument `index`. The result may be an error. */
    value (*apply)(struct fn_call *call, size_t index, const value *parameters);
} fn_call;

/* Computes one row. `args` has binding->arg_count values, none of them an error; a lambda's is a
 * placeholder. The result may point into them. To fail the row, return an error value, whose
 * message need not name the function. */
typedef value fn_body(fn_call *call, const value *args);

typedef enum fn_flag {
    FN_SEES_NULL = 1 << 0, /* Otherwise a NULL argument gives NULL, and the body does not run. */
    FN_VOLATILE = 1 << 1,  /* Reads the clock or the random state. */
    FN_TABLE = 1 << 2,     /* The body returns an ARRAY of the result type: a row for each item. */
    /* An aggregate whose `merge` is slow, and works only if its binding has `must_merge`. */
    FN_PREFERS_NO_MERGE = 1 << 3,
    FN_WIDENS = 1 << 4, /* An aggregate that takes narrower numbers, as none of ksqlDB's does. */
} fn_flag;

struct fn_def {
    const char *signature;
    const char *description; /* A sentence or two for the user. */
    fn_body *body;
    const agg_class *aggregate; /* In place of `body`. */
    unsigned flags;
    /* Optional. Runs when the query is planned, to set binding->result or to refuse the call. */
    oriel_status (*result_type)(fn_binding *binding, arena *a, oriel_error *err);
    const char *warning; /* Optional. Shown when a query that calls this is planned. */
};

/* The rows of one file, which end with {0}. */
typedef struct fn_family {
    const char *title;
    const fn_def *defs;
} fn_family;
