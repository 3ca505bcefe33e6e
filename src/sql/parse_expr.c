/* parse_expr.c - The operators of an expression, from the tightest to the loosest.
 *
 * Two things are bounded by SQL_MAX_DEPTH: the parser's recursion, which parentheses deepen
 * without adding a node, and the tree, which a + b + c deepens without recursion. */
#include "base/utf8.h"
#include "sql/grammar.h"
#include "sql/operators.h"

static oriel_status fail_too_deep(parser *p, sql_pos at) {
    return fail_sql(p->err, at, "an expression cannot nest more than %d levels deep",
                    SQL_MAX_DEPTH);
}

oriel_status node_new(parser *p, ast_kind kind, sql_pos pos, ast_expr **out) {
    TRY(ALLOCATE(p->arena, *out, 1, p->err));
    (*out)->kind = kind;
    (*out)->pos = pos;
    return ORIEL_OK;
}

oriel_status node_add(parser *p, ast_expr *node, ast_expr *operand) {
    node->height = MAX(node->height, operand->height + 1);
    if (node->height >= SQL_MAX_DEPTH) return fail_too_deep(p, node->pos);
    return APPEND(p->arena, node->operands, node->operand_count, operand, p->err);
}

/* Replaces *operand with a new node that has it as its first operand. */
static oriel_status node_wrap(parser *p, ast_kind kind, sql_pos pos, ast_expr **operand) {
    ast_expr *inner = *operand;
    TRY(node_new(p, kind, pos, operand));
    return node_add(p, *operand, inner);
}

oriel_status parse_nested(parser *p, expr_rule *rule, ast_expr **out) {
    if (p->depth >= SQL_MAX_DEPTH) return fail_too_deep(p, p->token.pos);
    p->depth++;
    TRY(rule(p, out));
    p->depth--;
    return ORIEL_OK;
}

oriel_status parse_operand(parser *p, expr_rule *rule, ast_expr *node) {
    ast_expr *operand;
    TRY(parse_nested(p, rule, &operand));
    return node_add(p, node, operand);
}

oriel_status parse_operand_list(parser *p, const char *closer, ast_expr *node) {
    do {
        TRY(parse_operand(p, parse_expr, node));
    } while (parser_accept(p, ","));
    return parser_expect(p, closer);
}

/* Takes an operator of that precedence, if one is next. */
static const infix_operator *accept_operator(parser *p, precedence level) {
    if (p->token.kind != TOKEN_SYMBOL) return NULL;
    const infix_operator *op = operator_spelt(p->token.text);
    if (!op || op->precedence != level) return NULL;
    parser_advance(p);
    return op;
}

static oriel_status parse_postfix(parser *p, ast_expr **out) {
    TRY(parse_atom(p, out));
    for (;;) {
        sql_pos at = p->token.pos;
        if (parser_at(p, "[")) {
            parser_advance(p);
            TRY(node_wrap(p, AST_SUBSCRIPT, at, out));
            TRY(parse_operand(p, parse_expr, *out));
            TRY(parser_expect(p, "]"));
        } else if (parser_at(p, "->") && !token_is(parser_peek(p), "*")) {
            parser_advance(p);
            ast_name name;
            TRY(parse_name(p, "a field name", &name));
            TRY(node_wrap(p, AST_FIELD, at, out));
            (*out)->name = name.text;
        } else {
            return ORIEL_OK;
        }
    }
}

static oriel_status parse_signed(parser *p, ast_expr **out) {
    while (parser_at(p, "+")) parser_advance(p);
    if (!parser_at(p, "-") || at_literal(p)) return parse_postfix(p, out);
    TRY(node_new(p, AST_NEGATE, p->token.pos, out));
    parser_advance(p);
    return parse_operand(p, parse_signed, *out);
}

/* Operands of the rule `tighter`, joined from the left by operators of one precedence. */
static oriel_status parse_chain(parser *p, precedence level, expr_rule *tighter, ast_expr **out) {
    TRY(tighter(p, out));
    for (const infix_operator *op; (op = accept_operator(p, level)) != NULL;) {
        TRY(node_wrap(p, op->kind, p->previous.pos, out));
        (*out)->name = op->function;
        TRY(parse_operand(p, tighter, *out));
    }
    return ORIEL_OK;
}

static oriel_status parse_product(parser *p, ast_expr **out) {
    return parse_chain(p, PRECEDENCE_PRODUCT, parse_signed, out);
}

static oriel_status parse_sum(parser *p, ast_expr **out) {
    return parse_chain(p, PRECEDENCE_SUM, parse_product, out);
}

oriel_status parse_value(parser *p, ast_expr **out) {
    return parse_chain(p, PRECEDENCE_CONCAT, parse_sum, out);
}

/* Each of the next four starts after its keyword, and replaces the value in *out with the test. */

static oriel_status parse_between(parser *p, ast_expr **out) {
    TRY(node_wrap(p, AST_BETWEEN, p->previous.pos, out));
    TRY(parse_operand(p, parse_value, *out));
    TRY(parser_expect(p, "AND"));
    return parse_operand(p, parse_value, *out);
}

static oriel_status parse_in(parser *p, ast_expr **out) {
    TRY(node_wrap(p, AST_IN, p->previous.pos, out));
    TRY(parser_expect(p, "("));
    return parse_operand_list(p, ")", *out);
}

static oriel_status parse_like(parser *p, ast_expr **out) {
    TRY(node_wrap(p, AST_LIKE, p->previous.pos, out));
    TRY(parse_operand(p, parse_value, *out));
    if (!parser_at(p, "ESCAPE") || parser_peek(p).kind != TOKEN_STRING) return ORIEL_OK;
    parser_advance(p);
    ast_expr *escape;
    TRY(parse_literal(p, &escape));
    slice text = value_slice(escape->literal);
    uint32_t code_point;
    if (text.size == 0 || utf8_decode(text, &code_point) != text.size)
        return fail_sql(p->err, escape->pos, "ESCAPE takes exactly one character");
    return node_add(p, *out, escape);
}

static oriel_status parse_is(parser *p, ast_expr **out) {
    sql_pos at = p->previous.pos;
    bool is_negated = parser_accept(p, "NOT");
    if (parser_accept(p, "NULL")) {
        TRY(node_wrap(p, AST_IS_NULL, at, out));
    } else {
        TRY(parser_expect(p, "DISTINCT"));
        TRY(parser_expect(p, "FROM"));
        TRY(node_wrap(p, AST_IS_DISTINCT, at, out));
        TRY(parse_operand(p, parse_value, *out));
    }
    return is_negated ? node_wrap(p, AST_NOT, at, out) : ORIEL_OK;
}

static oriel_status parse_negated_test(parser *p, ast_expr **out) {
    sql_pos at = p->previous.pos;
    if (parser_accept(p, "BETWEEN"))
        TRY(parse_between(p, out));
    else if (parser_accept(p, "IN"))
        TRY(parse_in(p, out));
    else if (parser_accept(p, "LIKE"))
        TRY(parse_like(p, out));
    else
        return parser_unexpected(p);
    return node_wrap(p, AST_NOT, at, out);
}

static oriel_status parse_comparison(parser *p, ast_kind kind, ast_expr **out) {
    TRY(node_wrap(p, kind, p->previous.pos, out));
    TRY(parse_operand(p, parse_value, *out));
    if (accept_operator(p, PRECEDENCE_TEST))
        return fail_sql(p->err, p->previous.pos, "comparisons do not chain: join them with AND");
    return ORIEL_OK;
}

static oriel_status parse_test(parser *p, ast_expr **out) {
    TRY(parse_value(p, out));
    const infix_operator *op = accept_operator(p, PRECEDENCE_TEST);
    if (op) return parse_comparison(p, op->kind, out);
    if (parser_accept_unlisted(p, "BETWEEN")) return parse_between(p, out);
    if (parser_accept_unlisted(p, "IN")) return parse_in(p, out);
    if (parser_accept_unlisted(p, "LIKE")) return parse_like(p, out);
    if (parser_accept_unlisted(p, "IS")) return parse_is(p, out);
    if (parser_accept_unlisted(p, "NOT")) return parse_negated_test(p, out);
    return ORIEL_OK;
}

static oriel_status parse_not(parser *p, ast_expr **out) {
    if (!parser_accept_unlisted(p, "NOT")) return parse_test(p, out);
    TRY(node_new(p, AST_NOT, p->previous.pos, out));
    return parse_operand(p, parse_not, *out);
}

/* A whole run of ANDs, or of ORs, is one node. */
static oriel_status parse_run(parser *p, ast_kind kind, expr_rule *tighter, ast_expr **out) {
    const char *keyword = operator_of(kind)->text;
    TRY(tighter(p, out));
    if (!parser_accept_unlisted(p, keyword)) return ORIEL_OK;
    TRY(node_wrap(p, kind, p->previous.pos, out));
    do {
        TRY(parse_operand(p, tighter, *out));
    } while (parser_accept_unlisted(p, keyword));
    return ORIEL_OK;
}

static oriel_status parse_and(parser *p, ast_expr **out) {
    return parse_run(p, AST_AND, parse_not, out);
}

oriel_status parse_expr(parser *p, ast_expr **out) {
    return parse_run(p, AST_OR, parse_and, out);
}
