/* binder.h - Turns an expression's syntax into a typed expr. For use inside this folder. */
#pragma once

#include "plan/plan.h"
#include "plan/scope.h"
#include "plan/settings.h"

/* Where an expression stands, which decides what it may hold. */
typedef struct clause {
    const char *name;
    bool takes_aggregates, takes_table_functions;
    bool is_predicate; /* Any error inside makes it false, so nothing inside catches. */
} clause;

typedef struct binder {
    const catalog *catalog;
    arena *arena;
    oriel_error *err;
    plan *plan; /* Gets the warnings, and counts the sites. */
    scope scope;
    clause clause;
    bool in_panes;   /* The query's windows are merged from partial aggregates. */
    bool must_merge; /* As in an fn_binding. */
    field parameters[EXPR_MAX_PARAMETERS]; /* Of the enclosing lambdas. */
    size_t parameter_count;
} binder;

/* bind_expr.c */
/* Binds a whole expression of a clause. Its errors are caught at its top. */
oriel_status bind_clause(binder *b, clause where, const ast_expr *syntax, expr **out);
oriel_status bind_predicate(binder *b, clause where, const ast_expr *syntax, expr **out);
oriel_status bind_expr(binder *b, const ast_expr *syntax, expr **out);
oriel_status bind_new(binder *b, ast_kind kind, size_t operand_count, expr **out);
/* A copy whose operands can be replaced without changing the original. */
oriel_status bind_copy(binder *b, const expr *original, expr **out);
/* Replaces *e by the column that now holds its value. */
oriel_status bind_replace_by_column(binder *b, expr **e, size_t index);
oriel_status bind_column_at(binder *b, size_t index, const sql_type *type, expr **out);
oriel_status bind_field_at(binder *b, expr *structure, size_t index, expr **out);
/* Makes *e of that type, by a cast unless it is already or is a literal that converts now. */
oriel_status bind_convert(binder *b, expr **e, const sql_type *type);
oriel_status bind_warn(binder *b, sql_pos at, const char *message);
/* "COL (INTEGER)", for messages. */
const char *bind_describe(binder *b, const expr *e);

/* Makes an error in this inner part give NULL there, where ksqlDB does. */
static inline void bind_catch(const binder *b, expr *e) {
    e->catches = !b->clause.is_predicate &&
                 settings_flag(&b->catalog->settings, SETTING_NESTED_ERROR_IS_NULL);
}

/* Takes the result of a type constructor, which is NULL when out of memory. */
static inline oriel_status bind_set_type(binder *b, const sql_type **slot, const sql_type *type) {
    *slot = type;
    return type ? ORIEL_OK : fail_nomem(b->err);
}

/* The rest finish an expression whose operands are bound: they check and convert the operands and
 * set its type. */

/* bind_arithmetic.c */
oriel_status bind_negation(binder *b, expr *e);
oriel_status bind_arithmetic(binder *b, expr *e);

/* bind_comparison.c: also for BETWEEN and IS DISTINCT FROM. */
oriel_status bind_comparison(binder *b, expr *e);

/* bind_list.c */
oriel_status bind_in(binder *b, expr *e);
oriel_status bind_array(binder *b, expr *e);
oriel_status bind_map(binder *b, expr *e);

/* bind_call.c: binds the operands itself, as a lambda's type depends on the function. */
oriel_status bind_call(binder *b, expr *e);
