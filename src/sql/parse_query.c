/* parse_query.c - SELECT and its clauses. */
#include "sql/grammar.h"
#include "sql/operators.h"

enum { MAX_ROWS_PER_WINDOW = 100000 };

static const char *const clause_keywords[] = {
    "JOIN", "DEDUPLICATE", "WINDOW", "WHERE", "GROUP", "PARTITION", "HAVING", "ORDER", "EMIT"};

/* These words are not reserved, so they are aliases unless they begin their clause. */
static bool at_bare_alias(const parser *p) {
    if (parser_at(p, "EMIT")) return !token_is_name(parser_peek(p));
    return token_is_name(p->token) && !parser_at_pair(p, "PARTITION", "BY") &&
           !parser_at_pair(p, "DEDUPLICATE", "BY") && !parser_at_pair(p, "ORDER", "BY");
}

static oriel_status parse_alias(parser *p, ast_name *alias) {
    if (parser_accept_unlisted(p, "AS")) return parse_name(p, "an alias", alias);
    if (!at_bare_alias(p)) return ORIEL_OK;
    size_t noted = p->expected_count;
    TRY(parse_name(p, "an alias", alias));
    /* Keep the operators that could have stood there, in case the alias is a slip for one. */
    p->expected_count = noted;
    p->is_after_bare_alias = true;
    return ORIEL_OK;
}

static bool at_qualified_star(const parser *p) {
    lexer ahead = p->lexer;
    return token_is_name(p->token) && token_is(lexer_next(&ahead), ".") &&
           token_is(lexer_next(&ahead), "*");
}

static oriel_status parse_item(parser *p, ast_item *item) {
    *item = (ast_item){.kind = ITEM_STAR, .pos = p->token.pos};
    if (at_qualified_star(p)) {
        ast_name source;
        TRY(parse_source_name(p, &source));
        item->qualifier = source.text;
        TRY(parser_expect(p, "."));
    }
    if (parser_accept_unlisted(p, "*")) return ORIEL_OK;
    TRY(parse_expr(p, &item->expr));
    item->kind = parser_accept_pair(p, "->", "*") ? ITEM_FIELDS : ITEM_EXPR;
    return item->kind == ITEM_EXPR ? parse_alias(p, &item->alias) : ORIEL_OK;
}

static oriel_status parse_source(parser *p, ast_source *source) {
    TRY(parse_source_name(p, &source->name));
    if (parser_at(p, "("))
        return fail_sql(
            p->err, source->name.pos,
            "FROM and JOIN take a stream or table; a table function goes in the SELECT list");
    TRY(parse_alias(p, &source->alias));
    if (parser_at(p, ","))
        return fail_sql(p->err, p->token.pos,
                        "FROM takes one stream or table; add others with JOIN ... ON");
    return source->alias.text ? check_source_name(p, source->alias) : ORIEL_OK;
}

/* Takes the words before JOIN, and says whether there were any. */
static bool accept_join_kind(parser *p, join_kind *kind) {
    *kind = JOIN_INNER;
    if (parser_accept_unlisted(p, "LEFT"))
        *kind = JOIN_LEFT;
    else if (parser_accept_unlisted(p, "RIGHT"))
        *kind = JOIN_RIGHT;
    else if (parser_accept_unlisted(p, "FULL"))
        *kind = JOIN_FULL;
    else
        return parser_accept_unlisted(p, "INNER");
    parser_accept(p, "OUTER");
    return true;
}

static oriel_status parse_joins(parser *p, ast_query *query) {
    for (;;) {
        ast_join join = {.pos = p->token.pos};
        bool has_kind = accept_join_kind(p, &join.kind);
        if (!parser_accept(p, "JOIN")) return has_kind ? parser_unexpected(p) : ORIEL_OK;
        TRY(parse_source(p, &join.source));
        if (parser_accept(p, "WITHIN")) TRY(parse_within(p, &join));
        TRY(parser_expect(p, "ON"));
        TRY(parse_expr(p, &join.on));
        TRY(APPEND(p->arena, query->joins, query->join_count, join, p->err));
    }
}

/* Tells (a, b) from (a + b) * c: whether the parenthesis at the cursor holds a comma of its own. */
static bool at_parenthesised_list(const parser *p) {
    if (!parser_at(p, "(")) return false;
    lexer ahead = p->lexer;
    for (size_t depth = 1; depth > 0;) {
        token t = lexer_next(&ahead);
        if (t.kind == TOKEN_END || t.kind == TOKEN_INVALID || token_is(t, ";")) return false;
        if (depth == 1 && token_is(t, ",")) return true;
        if (token_is(t, "(") || token_is(t, "[")) depth++;
        if (token_is(t, ")") || token_is(t, "]")) depth--;
    }
    return false;
}

/* Whether what is next would make a condition of the value before it. */
static bool at_condition(const parser *p) {
    const infix_operator *op = operator_spelt(p->token.text);
    return op || parser_at(p, "IS") || parser_at(p, "IN") || parser_at(p, "LIKE") ||
           parser_at(p, "BETWEEN");
}

/* What follows GROUP, PARTITION or DEDUPLICATE. */
static oriel_status parse_keys(parser *p, const char *keyword, ast_keys *keys) {
    keys->pos = p->previous.pos;
    TRY(parser_expect(p, "BY"));
    if (parser_at_pair(p, "(", ")"))
        return fail_sql(p->err, p->token.pos, "%s BY needs at least one expression", keyword);
    bool has_parentheses = at_parenthesised_list(p);
    if (has_parentheses) parser_advance(p);
    do {
        ast_expr *key;
        TRY(parse_value(p, &key));
        if (at_condition(p))
            return fail_sql(
                p->err, p->token.pos,
                "%s BY takes values with commas between them; a condition needs parentheses",
                keyword);
        TRY(APPEND(p->arena, keys->exprs, keys->count, key, p->err));
    } while (parser_accept(p, ","));
    return has_parentheses ? parser_expect(p, ")") : ORIEL_OK;
}

static oriel_status parse_positive_span(parser *p, const char *subject, ast_span *out) {
    TRY(parse_span(p, out));
    return out->ms ? ORIEL_OK : fail_sql(p->err, out->pos, "%s must be at least 1 ms", subject);
}

static oriel_status parse_deduplicate(parser *p, ast_query *query) {
    TRY(parse_keys(p, "DEDUPLICATE", &query->deduplicate_by));
    if (parser_accept(p, "WITHIN")) return parse_span(p, &query->deduplicate_within);
    return fail_sql(p->err, p->token.pos,
                    "DEDUPLICATE BY needs to know how long to remember a record, as in WITHIN 10 "
                    "MINUTES");
}

static oriel_status parse_order_by(parser *p, ast_top *top) {
    top->pos = p->previous.pos;
    TRY(parser_expect(p, "BY"));
    do {
        ast_order order = {0};
        TRY(parse_expr(p, &order.expr));
        order.is_descending = parser_accept(p, "DESC");
        if (!order.is_descending) parser_accept(p, "ASC");
        TRY(APPEND(p->arena, top->orders, top->order_count, order, p->err));
    } while (parser_accept(p, ","));
    return ORIEL_OK;
}

static oriel_status parse_emit_changes(parser *p, ast_query *query) {
    query->emit = EMIT_CHANGES;
    if (parser_accept_unlisted(p, "EVERY")) TRY(parse_positive_span(p, "EVERY", &query->every));
    if (!parser_at(p, "FILL")) return ORIEL_OK;
    return fail_sql(
        p->err, p->token.pos,
        "FILL EMPTY needs EMIT FINAL: a window is known to be empty only once it closes");
}

static oriel_status parse_emit_final(parser *p, ast_query *query) {
    query->emit = EMIT_FINAL;
    TRY(parser_expect(p, "FINAL"));
    if (parser_accept_unlisted(p, "FILL")) {
        TRY(parser_expect(p, "EMPTY"));
        TRY(parser_expect(p, "FOR"));
        TRY(parse_positive_span(p, "FILL EMPTY FOR", &query->fill));
    }
    if (!parser_at(p, "EVERY")) return ORIEL_OK;
    return fail_sql(p->err, p->token.pos,
                    "EVERY needs EMIT CHANGES: EMIT FINAL gives each window's row only once");
}

static oriel_status parse_emit(parser *p, ast_query *query) {
    query->emit_pos = p->previous.pos;
    return parser_accept(p, "CHANGES") ? parse_emit_changes(p, query) : parse_emit_final(p, query);
}

oriel_status parse_limit(parser *p, int64_t *limit) {
    *limit = -1;
    return parser_accept(p, "LIMIT") ? parse_bounded_integer(p, "LIMIT", 0, INT32_MAX, limit)
                                     : ORIEL_OK;
}

/* A LIMIT that is PER WINDOW belongs to ORDER BY. */
static oriel_status parse_query_limit(parser *p, ast_query *query) {
    sql_pos at = p->token.pos;
    TRY(parse_limit(p, &query->limit));
    if (query->limit < 0 || !parser_accept_unlisted(p, "PER")) return ORIEL_OK;
    TRY(parser_expect(p, "WINDOW"));
    if (query->top.order_count == 0)
        return fail_sql(
            p->err, at,
            "LIMIT ... PER WINDOW needs ORDER BY, before EMIT, to say which rows to keep");
    if (query->limit == 0 || query->limit > MAX_ROWS_PER_WINDOW)
        return fail_sql(p->err, at, "LIMIT ... PER WINDOW must be from 1 to %d",
                        MAX_ROWS_PER_WINDOW);
    query->top.count = query->limit;
    query->limit = -1;
    return ORIEL_OK;
}

static oriel_status check_order_by(parser *p, const ast_top *top) {
    if (top->order_count == 0 || top->count > 0) return ORIEL_OK;
    return fail_sql(p->err, top->pos,
                    "ORDER BY is not supported on its own, as a stream has no end to sort up to; "
                    "for the top rows of each window, end with EMIT FINAL LIMIT n PER WINDOW");
}

static oriel_status refuse_misplaced_clause(parser *p) {
    for (size_t i = 0; i < LENGTH(clause_keywords); i++)
        if (parser_at(p, clause_keywords[i]))
            return fail_sql(p->err, p->token.pos,
                            "%s is out of place: the order is FROM, JOIN, DEDUPLICATE BY, WINDOW, "
                            "WHERE, GROUP BY, PARTITION BY, HAVING, ORDER BY, EMIT, LIMIT",
                            clause_keywords[i]);
    return ORIEL_OK;
}

static oriel_status parse_clauses(parser *p, ast_query *query) {
    if (parser_accept_unlisted(p, "DEDUPLICATE")) TRY(parse_deduplicate(p, query));
    if (parser_accept(p, "WINDOW")) TRY(parse_window(p, &query->window));
    if (parser_accept(p, "WHERE")) TRY(parse_expr(p, &query->where));
    if (parser_accept(p, "GROUP")) TRY(parse_keys(p, "GROUP", &query->group_by));
    if (parser_accept(p, "PARTITION")) TRY(parse_keys(p, "PARTITION", &query->partition_by));
    if (parser_accept(p, "HAVING")) TRY(parse_expr(p, &query->having));
    if (parser_accept_unlisted(p, "ORDER")) TRY(parse_order_by(p, &query->top));
    if (parser_accept(p, "EMIT")) TRY(parse_emit(p, query));
    TRY(parse_query_limit(p, query));
    TRY(refuse_misplaced_clause(p));
    return check_order_by(p, &query->top);
}

oriel_status parse_query(parser *p, ast_query **out) {
    TRY(ALLOCATE(p->arena, *out, 1, p->err));
    ast_query *query = *out;
    query->pos = p->token.pos;
    TRY(parser_expect(p, "SELECT"));
    do {
        ast_item item;
        TRY(parse_item(p, &item));
        TRY(APPEND(p->arena, query->items, query->item_count, item, p->err));
    } while (parser_accept(p, ","));
    TRY(parser_expect(p, "FROM"));
    TRY(parse_source(p, &query->from));
    TRY(parse_joins(p, query));
    return parse_clauses(p, query);
}
