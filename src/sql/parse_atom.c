/* parse_atom.c - What operators work on: columns, calls, CASE, CAST and the constructors.
 *
 * ARRAY, MAP and STRUCT are not reserved, so the token after them decides what they are. */
#include "base/text.h"
#include "sql/grammar.h"
#include "sql/keywords.h"

/* Tells a misspelt WHEN from the form CASE x WHEN. */
static oriel_status fail_without_when(parser *p, ast_expr *node) {
    parser_explain_unexpected(p);
    TRY(parse_operand(p, parse_expr, node));
    if (!parser_at(p, "WHEN")) return ORIEL_INVALID_SQL;
    return fail_sql(p->err, node->pos, "CASE x WHEN y is not supported: write CASE WHEN x = y");
}

/* Each of the next five starts after its opening tokens, and fills in `node`. */

static oriel_status parse_case(parser *p, ast_expr *node) {
    if (!parser_accept(p, "WHEN")) return fail_without_when(p, node);
    do {
        TRY(parse_operand(p, parse_expr, node));
        TRY(parser_expect(p, "THEN"));
        TRY(parse_operand(p, parse_expr, node));
    } while (parser_accept(p, "WHEN"));
    if (parser_accept(p, "ELSE")) TRY(parse_operand(p, parse_expr, node));
    return parser_expect(p, "END");
}

static oriel_status parse_cast(parser *p, ast_expr *node) {
    TRY(parse_operand(p, parse_expr, node));
    TRY(parser_expect(p, "AS"));
    TRY(parse_type(p, &node->type));
    return parser_expect(p, ")");
}

static oriel_status parse_array(parser *p, ast_expr *node) {
    if (parser_at(p, "]"))
        return fail_sql(p->err, node->pos,
                        "ARRAY[] cannot be empty, since its items give it its type");
    return parse_operand_list(p, "]", node);
}

static oriel_status parse_map(parser *p, ast_expr *node) {
    if (parser_at(p, ")"))
        return fail_sql(p->err, node->pos,
                        "MAP() cannot be empty, since its entries give it its type");
    do {
        TRY(parse_operand(p, parse_expr, node));
        TRY(parser_expect(p, ":="));
        TRY(parse_operand(p, parse_expr, node));
    } while (parser_accept(p, ","));
    return parser_expect(p, ")");
}

/* Gives `node` the names of its fields or parameters, which must differ. */
static oriel_status set_names(parser *p, ast_expr *node, const char *noun, ast_name *names,
                              size_t count) {
    for (size_t i = 0; i < count; i++)
        TRY(APPEND(p->arena, node->names, node->name_count, names[i].text, p->err));
    return check_distinct_names(p, noun, names, count);
}

static oriel_status parse_struct(parser *p, ast_expr *node) {
    if (parser_accept(p, ")")) return ORIEL_OK;
    ast_name *names = NULL;
    size_t count = 0;
    do {
        ast_name name;
        TRY(parse_name(p, "a field name", &name));
        TRY(APPEND(p->arena, names, count, name, p->err));
        TRY(parser_expect(p, ":="));
        TRY(parse_operand(p, parse_expr, node));
    } while (parser_accept(p, ","));
    TRY(parser_expect(p, ")"));
    return set_names(p, node, "field", names, count);
}

/* Whether x => or (x, y) => is next. */
static bool at_lambda(const parser *p) {
    lexer ahead = p->lexer;
    if (token_is_name(p->token)) return token_is(lexer_next(&ahead), "=>");
    if (!parser_at(p, "(")) return false;
    token after_name;
    do {
        if (!token_is_name(lexer_next(&ahead))) return false;
        after_name = lexer_next(&ahead);
    } while (token_is(after_name, ","));
    return token_is(after_name, ")") && token_is(lexer_next(&ahead), "=>");
}

static oriel_status parse_lambda(parser *p, ast_expr **out) {
    TRY(node_new(p, AST_LAMBDA, p->token.pos, out));
    bool has_parentheses = parser_accept(p, "(");
    ast_name *names = NULL;
    size_t count = 0;
    do {
        ast_name name;
        TRY(parse_name(p, "a parameter name", &name));
        TRY(APPEND(p->arena, names, count, name, p->err));
    } while (parser_accept(p, ","));
    if (has_parentheses) TRY(parser_expect(p, ")"));
    TRY(parser_expect(p, "=>"));
    TRY(set_names(p, *out, "parameter", names, count));
    return parse_operand(p, parse_expr, *out);
}

/* DAYS is reserved and so always a unit. DAY may well be a column, except where only a unit makes
 * sense: first in DATEADD, TIMESUB and their like. */
static bool may_be_unit(const parser *p, slice function) {
    if (p->token.kind != TOKEN_WORD || !token_is(parser_peek(p), ",")) return false;
    return token_is_reserved(p->token) || slice_ends_with(function, "ADD") ||
           slice_ends_with(function, "SUB");
}

static oriel_status parse_first_argument(parser *p, ast_expr *call) {
    if (at_lambda(p))
        return fail_sql(p->err, p->token.pos, "a lambda must follow the other arguments");
    if (!may_be_unit(p, slice_of(call->name))) return parse_operand(p, parse_expr, call);
    TRY(refuse_calendar_unit(p));
    const span_unit *unit = time_unit_named(p->token.text);
    if (!unit) return parse_operand(p, parse_expr, call);
    ast_expr *node;
    TRY(node_new(p, AST_UNIT, p->token.pos, &node));
    node->literal = value_bigint(unit->ms);
    node->type = type_of(TYPE_BIGINT);
    parser_advance(p);
    return node_add(p, call, node);
}

static oriel_status parse_call(parser *p, ast_expr **out) {
    ast_name name;
    TRY(parse_caseless_name(p, "a function", &name));
    TRY(node_new(p, AST_CALL, name.pos, out));
    ast_expr *call = *out;
    call->name = name.text;
    TRY(parser_expect(p, "("));
    if (parser_accept(p, ")") || parser_accept_pair(p, "*", ")")) return ORIEL_OK;
    call->is_distinct = strcmp(call->name, "COUNT") == 0 && parser_accept_unlisted(p, "DISTINCT");
    TRY(parse_first_argument(p, call));
    bool has_lambda = false;
    while (parser_accept(p, ",")) {
        has_lambda = has_lambda || at_lambda(p);
        if (has_lambda && !at_lambda(p)) return parser_missing(p, EXPECT_OTHER, "another lambda");
        TRY(parse_operand(p, has_lambda ? parse_lambda : parse_expr, call));
    }
    return parser_expect(p, ")");
}

static oriel_status parse_column(parser *p, ast_expr **out) {
    bool is_double_quoted = slice_starts_with(p->token.text, "\"");
    ast_name name;
    TRY(parse_name(p, "an expression", &name));
    TRY(node_new(p, AST_COLUMN, name.pos, out));
    (*out)->is_double_quoted = is_double_quoted && !parser_at(p, ".");
    if (parser_at(p, ".")) {
        parser_advance(p);
        (*out)->qualifier = name.text;
        TRY(parse_name(p, "a column name", &name));
    }
    (*out)->name = name.text;
    if (parser_at(p, "."))
        return fail_sql(
            p->err, p->token.pos,
            "a dot only follows the name of a stream or table; for a field of a struct, use ->");
    return ORIEL_OK;
}

static oriel_status refuse_typed_literal(parser *p) {
    if (parser_at(p, "INTERVAL"))
        return fail_sql(p->err, p->token.pos,
                        "INTERVAL literals are not supported: use TIMESTAMPADD(unit, count, "
                        "timestamp), or add milliseconds to a BIGINT");
    if (parser_at(p, "DATE") || parser_at(p, "TIME") || parser_at(p, "TIMESTAMP"))
        return fail_sql(p->err, p->token.pos,
                        "typed literals are not supported: write CAST(%.*s AS %.*s)",
                        SLICE_ARGS(text_excerpt(parser_peek(p).text)), SLICE_ARGS(p->token.text));
    return ORIEL_OK;
}

static const struct keyword_form {
    const char *keyword, *opener;
    ast_kind kind;
    oriel_status (*parse)(parser *p, ast_expr *node);
} keyword_forms[] = {
    {"CASE", NULL, AST_CASE, parse_case},      {"CAST", "(", AST_CAST, parse_cast},
    {"ARRAY", "[", AST_ARRAY, parse_array},    {"MAP", "(", AST_MAP, parse_map},
    {"STRUCT", "(", AST_STRUCT, parse_struct},
};

static bool accept_form(parser *p, const struct keyword_form *form) {
    return form->opener ? parser_accept_pair(p, form->keyword, form->opener)
                        : parser_accept_unlisted(p, form->keyword);
}

oriel_status parse_atom(parser *p, ast_expr **out) {
    if (at_literal(p)) return parse_literal(p, out);
    if (parser_accept_unlisted(p, "(")) {
        TRY(parse_nested(p, parse_expr, out));
        return parser_expect(p, ")");
    }
    sql_pos at = p->token.pos;
    for (size_t i = 0; i < LENGTH(keyword_forms); i++) {
        if (!accept_form(p, &keyword_forms[i])) continue;
        TRY(node_new(p, keyword_forms[i].kind, at, out));
        return keyword_forms[i].parse(p, *out);
    }
    token next = parser_peek(p);
    if (next.kind == TOKEN_STRING) TRY(refuse_typed_literal(p));
    return token_is_name(p->token) && token_is(next, "(") ? parse_call(p, out)
                                                          : parse_column(p, out);
}
