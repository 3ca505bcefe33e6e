/* grammar.h - The rules that the parser's files share. Each starts at the cursor and leaves it
 * just past what it took. A `what` describes the thing wanted, for a message: "a column name". */
#pragma once

#include "sql/cursor.h"

/* parse_name.c */

oriel_status parse_name(parser *p, const char *what, ast_name *out);
/* For what ignores case even in quotes: functions, types, variables and properties. */
oriel_status parse_caseless_name(parser *p, const char *what, ast_name *out);
oriel_status parse_source_name(parser *p, ast_name *out);
oriel_status parse_topic_name(parser *p, ast_name *out);
oriel_status parse_string(parser *p, const char *what, const char **out);
/* Takes any word, quoted name or string, and gives its text without quotes. */
oriel_status take_text(parser *p, bool in_upper_case, ast_name *out);
oriel_status check_source_name(parser *p, ast_name name);
/* Fails if a name comes twice; `noun` says what they name. Reorders `names`. */
oriel_status check_distinct_names(parser *p, const char *noun, ast_name *names, size_t count);

/* parse_literal.c */

bool at_literal(const parser *p);
oriel_status parse_literal(parser *p, ast_expr **out);
/* An integer from `least` to `most`; `subject` names it in a message. */
oriel_status parse_bounded_integer(parser *p, const char *subject, int64_t least, int64_t most,
                                   int64_t *out);
oriel_status parse_span(parser *p, ast_span *out);
/* The same, but also in WEEKS, MONTHS or YEARS. */
oriel_status parse_calendar_span(parser *p, ast_span *out);
/* Fails with advice if the cursor is on a unit of no fixed length, such as MONTHS. */
oriel_status refuse_calendar_unit(parser *p);

/* parse_type.c */

oriel_status parse_type(parser *p, const sql_type **out);

/* parse_expr.c and parse_atom.c */

oriel_status parse_expr(parser *p, ast_expr **out);
/* An expression short of comparisons and logic. */
oriel_status parse_value(parser *p, ast_expr **out);
oriel_status parse_atom(parser *p, ast_expr **out);
oriel_status node_new(parser *p, ast_kind kind, sql_pos pos, ast_expr **out);
/* Fails if that makes the tree too deep. */
oriel_status node_add(parser *p, ast_expr *node, ast_expr *operand);

typedef oriel_status expr_rule(parser *p, ast_expr **out);

/* Adds what `rule` parses to the operands of `node`. Every cycle of the expression grammar goes
 * through here or through parse_nested, which bound the recursion. */
oriel_status parse_operand(parser *p, expr_rule *rule, ast_expr *node);
oriel_status parse_nested(parser *p, expr_rule *rule, ast_expr **out);
/* Adds expressions, with commas between them, up to and including `closer`. */
oriel_status parse_operand_list(parser *p, const char *closer, ast_expr *node);

/* parse_query.c and parse_window.c */

/* From SELECT on. */
oriel_status parse_query(parser *p, ast_query **out);
/* Each starts after its keyword, and the last takes an optional LIMIT or gives -1. */
oriel_status parse_window(parser *p, ast_window *window);
oriel_status parse_within(parser *p, ast_join *join);
oriel_status parse_limit(parser *p, int64_t *limit);

/* parse_definition.c and parse_statement.c */

/* Each starts after its keyword. */
oriel_status parse_create(parser *p, statement *s);
oriel_status parse_drop(parser *p, statement *s);
oriel_status parse_alter(parser *p, statement *s);
/* STREAM or TABLE. */
oriel_status parse_source_kind(parser *p, statement *s);
/* Each takes its clause if that is next. */
oriel_status parse_columns(parser *p, statement *s);
oriel_status parse_properties(parser *p, statement *s);
/* Up to the semicolon. */
oriel_status parse_statement(parser *p, statement **out);
