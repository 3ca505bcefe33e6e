/* expr.h - An expression whose names are resolved and whose types are known.
 *
 * It keeps the syntax tree's kinds, but every conversion is now an AST_CAST, so an operator's
 * operands agree in representation. Nothing changes an expression once it is part of a plan. */
#pragma once

#include "func/function.h"
#include "sql/ast.h"

typedef struct expr {
    ast_kind kind;
    const sql_type *type;
    struct expr **operands;
    size_t operand_count;
    const ast_expr *syntax; /* For messages. NULL if the planner made it up. */
    size_t site;            /* Numbers a plan's expressions, so a task can keep state for each. */
    value literal;
    /* AST_COLUMN: in the batch. AST_FIELD: in the struct. AST_LAMBDA: of its first parameter. */
    size_t index;
    bool is_parameter; /* An AST_COLUMN that is a lambda's parameter: `index` counts those. */
    bool catches;      /* An error here is reported and becomes NULL. */
    const fn_binding *call;
} expr;

/* Lambda parameters that can be in scope at once. */
enum { EXPR_MAX_PARAMETERS = 64 };

static inline bool expr_is_column(const expr *e) {
    return e->kind == AST_COLUMN && !e->is_parameter;
}

static inline bool expr_is_aggregate(const expr *e) {
    return e->kind == AST_CALL && e->call->def->aggregate;
}

static inline bool expr_is_table_function(const expr *e) {
    return e->kind == AST_CALL && (e->call->def->flags & FN_TABLE);
}

static inline bool expr_is_volatile(const expr *e) {
    return e->kind == AST_CALL && (e->call->def->flags & FN_VOLATILE);
}

/* Whether both compute the same thing in the same way. */
bool expr_equal(const expr *a, const expr *b);

/* The first part of `e`, itself included, that passes `test`; or NULL. */
const expr *expr_find(const expr *e, bool (*test)(const expr *));

/* Sets the mark of every column that `e` reads. Accepts NULL. */
void expr_mark_columns(const expr *e, bool *marks);

/* Whether every column that `e` reads is marked. */
bool expr_reads_only(const expr *e, const bool *marks);

static inline sql_pos expr_pos(const expr *e) {
    return e->syntax ? ast_start(e->syntax) : NO_POS;
}
