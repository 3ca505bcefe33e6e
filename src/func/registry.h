/* registry.h - Finds functions by name, and picks the row that fits a call. */
#pragma once

#include "func/function.h"

typedef enum fn_kind { FN_KIND_UNKNOWN, FN_KIND_SCALAR, FN_KIND_AGGREGATE, FN_KIND_TABLE } fn_kind;

/* Every family, in the manual's order; the list ends with {0}. */
extern const fn_family fn_families[];

/* The rows that a program has added. Each hides the built-in ones of its name. */
typedef struct fn_additions {
    const fn_def **defs;
    size_t count;
} fn_additions;

/* Walks the rows of the function `name`, or every row if that is NULL. */
typedef struct fn_cursor {
    const char *name; /* In upper case, here and below. */
    fn_additions added;
    size_t added_row, family, row;
    const char *title; /* Of the last row's family. */
} fn_cursor;

/* NULL after the last row. */
const fn_def *fn_next(fn_cursor *cursor);

slice fn_name(const fn_def *def);
fn_kind fn_kind_of(fn_additions added, const char *name);
/* Fails with ORIEL_INVALID_SQL and a suggestion unless there is such a function. */
oriel_status fn_check_exists(fn_additions added, const char *name, arena *a, oriel_error *err);

/* Type-checks a lambda's body once its parameters' types are known. It is asked once for each
 * lambda, from left to right. */
typedef struct fn_lambda_checker {
    oriel_status (*check)(void *context, size_t index, const sql_type *const *parameters,
                          const sql_type **result, oriel_error *err);
    void *context;
} fn_lambda_checker;

/* Picks the row for a call, by ksqlDB's rules for overloads. The binding lives in `a`. Its
 * arguments have the types that the body expects: where one differs from the type given, the
 * caller must cast. A bare NULL has TYPE_NULL and a lambda no type. If no single row fits, the
 * message lists the signatures. */
oriel_status fn_resolve(fn_additions added, const char *name, const fn_argument *args,
                        size_t arg_count, fn_lambda_checker lambdas, arena *a, fn_binding *out,
                        oriel_error *err);
