/* registry.h - Finds built-in functions by name, and picks the row that fits a call. */
#pragma once

#include "func/function.h"

typedef enum fn_kind { FN_KIND_UNKNOWN, FN_KIND_SCALAR, FN_KIND_AGGREGATE, FN_KIND_TABLE } fn_kind;

/* Every family, in the manual's order; the list ends with {0}. */
extern const fn_family fn_families[];

slice fn_name(const fn_def *def);
/* `name` is in upper case, here and below. */
fn_kind fn_kind_of(const char *name);
/* Fails with ORIEL_INVALID_SQL and a suggestion unless there is such a function. */
oriel_status fn_check_exists(const char *name, arena *a, oriel_error *err);

/* Type-checks a lambda's body once its parameters' types are known. It may be asked again for
 * another row; the last answer for each lambda is the one that holds. */
typedef struct fn_lambda_checker {
    oriel_status (*check)(void *context, size_t index, const sql_type *const *parameters,
                          const sql_type **result, oriel_error *err);
    void *context;
} fn_lambda_checker;

/* Picks the row for a call, by ksqlDB's rules for overloads. The binding lives in `a`. Its
 * arguments have the types that the body expects: where one differs from the type given, the
 * caller must cast. A bare NULL has TYPE_NULL and a lambda no type. If no single row fits, the
 * message lists the signatures. */
oriel_status fn_resolve(const char *name, const fn_argument *args, size_t arg_count,
                        fn_lambda_checker lambdas, arena *a, fn_binding *out, oriel_error *err);
