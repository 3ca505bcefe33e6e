/* parser.h - SQL text to syntax trees, a statement at a time, since a statement can define a
 * variable or a type that the next one uses. */
#pragma once

#include "sql/ast.h"

enum {
    SQL_MAX_DEPTH = 400, /* Of an expression's tree or a type, so that walks may recurse. */
    SQL_MAX_STATEMENT_BYTES = 4 << 20,
    SQL_MAX_TYPE_PARTS = 1 << 20, /* In one statement, with its named types written out. */
};

/* The longest span of time, so that sums of a few spans and a timestamp cannot overflow. */
#define SQL_MAX_SPAN_MS (INT64_C(1) << 56)

/* What earlier statements defined. The names of types and variables are always in upper case, here
 * and in the tree. Each lookup returns NULL for an unknown name. */
typedef struct sql_names {
    const sql_type *(*find_type)(const void *context, const char *name);
    const char *(*find_variable)(const void *context, const char *name);
    const void *context;
} sql_names;

/* The part of a script that is still to be parsed. */
typedef struct sql_script {
    slice rest;
    sql_pos pos;
} sql_script;

static inline sql_script sql_script_of(slice text) {
    return (sql_script){text, {1, 1}};
}

/* Parses the next statement into `a` and moves `script` past it. At the end *out is NULL. The
 * last statement of a script may go without its semicolon. */
oriel_status sql_parse_next(sql_script *script, const sql_names *names, arena *a, statement **out,
                            oriel_error *err);

/* A column, and then the fields that lead into it: a->b. */
typedef struct sql_path {
    const char **names;
    size_t count;
} sql_path;

/* Parse the text of a WITH property: a path, and a span such as "5 MINUTES". A failure has no
 * position. */
oriel_status sql_parse_path(slice text, arena *a, sql_path *out, oriel_error *err);
oriel_status sql_parse_span(slice text, int64_t *ms, oriel_error *err);
