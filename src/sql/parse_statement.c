/* parse_statement.c - Chooses a statement's rule by its first word, and holds the short rules. */
#include "sql/grammar.h"
#include "sql/secrets.h"

static bool ends_statement(token t) {
    return t.kind == TOKEN_END || token_is(t, ";");
}

/* An optional list of columns, then `keyword` and a list of values. */
static oriel_status parse_row(parser *p, const char *keyword, statement *s) {
    if (parser_accept(p, "(")) {
        do {
            ast_name target;
            TRY(parse_name(p, "a column name", &target));
            TRY(APPEND(p->arena, s->targets, s->target_count, target, p->err));
        } while (parser_accept(p, ","));
        TRY(parser_expect(p, ")"));
    }
    TRY(parser_expect(p, keyword));
    TRY(parser_expect(p, "("));
    if (parser_accept(p, ")")) return ORIEL_OK;
    do {
        ast_expr *item;
        TRY(parse_expr(p, &item));
        TRY(APPEND(p->arena, s->values, s->value_count, item, p->err));
    } while (parser_accept(p, ","));
    TRY(parser_expect(p, ")"));
    if (parser_at_pair(p, ",", "("))
        return fail_sql(p->err, p->token.pos, "%s takes one row: write a statement for each",
                        keyword);
    return ORIEL_OK;
}

static oriel_status parse_insert(parser *p, statement *s) {
    TRY(parser_expect(p, "INTO"));
    TRY(parse_source_name(p, &s->name));
    TRY(parse_properties(p, s));
    if (s->property_count || parser_at(p, "SELECT")) {
        s->kind = STATEMENT_INSERT_SELECT;
        return parse_query(p, &s->query);
    }
    parser_note(p, EXPECT_TOKEN, "SELECT");
    return parse_row(p, "VALUES", s);
}

static oriel_status parse_unset(parser *p, statement *s) {
    s->name.pos = p->token.pos;
    return parse_string(p, "the name of a setting", &s->name.text);
}

/* The usual message would quote the token that it found, which may be part of a secret. */
static oriel_status parse_assigned_text(parser *p, statement *s) {
    if (is_secret_name(slice_of(s->name.text))) {
        lexer ahead = p->lexer;
        if (!parser_at(p, "=") || lexer_next(&ahead).kind != TOKEN_STRING ||
            !ends_statement(lexer_next(&ahead)))
            return fail_sql(p->err, p->token.pos,
                            "expected = 'value' and then ';'; a quote inside the value is doubled");
    }
    TRY(parser_expect(p, "="));
    return parse_string(p, "a value in single quotes", &s->text);
}

static oriel_status parse_set(parser *p, statement *s) {
    TRY(parse_unset(p, s));
    return parse_assigned_text(p, s);
}

static oriel_status parse_undefine(parser *p, statement *s) {
    return parse_caseless_name(p, "the name of a variable", &s->name);
}

static oriel_status parse_define(parser *p, statement *s) {
    TRY(parse_undefine(p, s));
    return parse_assigned_text(p, s);
}

static oriel_status parse_query_id(parser *p, statement *s) {
    return parser_accept(p, "ALL") ? ORIEL_OK : parse_name(p, "the id of a query", &s->name);
}

static oriel_status parse_show(parser *p, statement *s) {
    static const char *const subjects[] = {
        [SHOW_STREAMS] = "STREAMS",       [SHOW_TABLES] = "TABLES",
        [SHOW_QUERIES] = "QUERIES",       [SHOW_TOPICS] = "TOPICS",
        [SHOW_PROPERTIES] = "PROPERTIES", [SHOW_FUNCTIONS] = "FUNCTIONS",
        [SHOW_TYPES] = "TYPES",           [SHOW_VARIABLES] = "VARIABLES",
    };
    s->shows_all = parser_at_pair(p, "ALL", "TOPICS");
    if (s->shows_all) parser_advance(p);
    for (size_t i = 0; i < LENGTH(subjects); i++) {
        if (!parser_accept(p, subjects[i])) continue;
        s->subject = (show_subject)i;
        s->is_extended = s->subject <= SHOW_TOPICS && parser_accept(p, "EXTENDED");
        return ORIEL_OK;
    }
    return parser_unexpected(p);
}

static oriel_status parse_describe(parser *p, statement *s) {
    if (parser_at(p, "STREAMS") || parser_at(p, "TABLES")) {
        s->kind = STATEMENT_SHOW;
        TRY(parse_show(p, s));
        s->is_extended = true;
        return ORIEL_OK;
    }
    if (parser_at(p, "CONNECTOR") && token_is_name(parser_peek(p))) return parser_unexpected(p);
    if (parser_at(p, "FUNCTION") && token_is_name(parser_peek(p))) {
        s->kind = STATEMENT_DESCRIBE_FUNCTION;
        parser_advance(p);
        return parse_caseless_name(p, "a function", &s->name);
    }
    /* Old scripts have EXTENDED before the name. */
    s->is_extended = parser_accept_unlisted(p, "EXTENDED");
    TRY(parse_source_name(p, &s->name));
    s->is_extended = s->is_extended || parser_accept(p, "EXTENDED");
    return ORIEL_OK;
}

static oriel_status parse_explain(parser *p, statement *s) {
    if (token_is_name(p->token) && ends_statement(parser_peek(p)))
        return parse_name(p, "the id of a query", &s->name);
    if (parser_at(p, "EXPLAIN"))
        return fail_sql(p->err, p->token.pos, "EXPLAIN cannot explain itself");
    parser_note(p, EXPECT_OTHER, "the id of a query");
    return parse_statement(p, &s->explained);
}

static oriel_status parse_print(parser *p, statement *s) {
    TRY(parse_topic_name(p, &s->name));
    s->print.is_from_beginning = parser_accept(p, "FROM");
    if (s->print.is_from_beginning) TRY(parser_expect(p, "BEGINNING"));
    s->print.interval = 1;
    if (parser_accept(p, "INTERVAL") || parser_accept_unlisted(p, "SAMPLE"))
        TRY(parse_bounded_integer(p, "INTERVAL", 1, INT32_MAX, &s->print.interval));
    return parse_limit(p, &s->print.limit);
}

static oriel_status parse_run_script(parser *p, statement *s) {
    TRY(parser_expect(p, "SCRIPT"));
    return parse_string(p, "the path of a file", &s->text);
}

static oriel_status parse_assert_topic(parser *p, statement *s) {
    s->kind = STATEMENT_ASSERT_TOPIC;
    TRY(parse_topic_name(p, &s->name));
    TRY(parse_properties(p, s));
    return parser_accept(p, "TIMEOUT") ? parse_span(p, &s->span) : ORIEL_OK;
}

static oriel_status parse_assert_schema(parser *p, statement *s) {
    s->kind = STATEMENT_ASSERT_SCHEMA;
    if (parser_accept(p, "SUBJECT")) TRY(parse_topic_name(p, &s->name));
    if (parser_accept(p, "ID")) TRY(parse_bounded_integer(p, "ID", 1, INT32_MAX, &s->schema_id));
    if (!s->name.text && !s->schema_id) return parser_unexpected(p);
    return parser_accept(p, "TIMEOUT") ? parse_span(p, &s->span) : ORIEL_OK;
}

static oriel_status parse_advance_clock(parser *p, statement *s) {
    TRY(parser_expect(p, "CLOCK"));
    TRY(parser_expect(p, "BY"));
    return parse_span(p, &s->span);
}

static oriel_status parse_assert(parser *p, statement *s) {
    if (parser_accept(p, "VALUES")) {
        s->kind = STATEMENT_ASSERT_VALUES;
        TRY(parse_source_name(p, &s->name));
        return parse_row(p, "VALUES", s);
    }
    if (parser_accept(p, "NULL")) {
        s->kind = STATEMENT_ASSERT_TOMBSTONE;
        TRY(parser_expect(p, "VALUES"));
        TRY(parse_source_name(p, &s->name));
        return parse_row(p, "KEY", s);
    }
    s->has_condition = parser_accept(p, "NOT");
    if (s->has_condition) TRY(parser_expect(p, "EXISTS"));
    if (parser_accept(p, "TOPIC")) return parse_assert_topic(p, s);
    if (parser_accept(p, "SCHEMA")) return parse_assert_schema(p, s);
    if (s->has_condition) return parser_unexpected(p);
    TRY(parse_source_kind(p, s));
    TRY(parse_source_name(p, &s->name));
    TRY(parse_columns(p, s));
    return parse_properties(p, s);
}

/* A rule starts after its keyword, and may change the kind. */
static const struct statement_rule {
    const char *keyword;
    statement_kind kind;
    oriel_status (*parse)(parser *p, statement *s);
} statement_rules[] = {
    {"INSERT", STATEMENT_INSERT_VALUES, parse_insert},
    {"CREATE", STATEMENT_CREATE, parse_create},
    {"DROP", STATEMENT_DROP, parse_drop},
    {"ALTER", STATEMENT_ALTER, parse_alter},
    {"SET", STATEMENT_SET, parse_set},
    {"UNSET", STATEMENT_SET, parse_unset},
    {"DEFINE", STATEMENT_DEFINE, parse_define},
    {"UNDEFINE", STATEMENT_DEFINE, parse_undefine},
    {"TERMINATE", STATEMENT_TERMINATE, parse_query_id},
    {"PAUSE", STATEMENT_PAUSE, parse_query_id},
    {"RESUME", STATEMENT_RESUME, parse_query_id},
    {"SHOW", STATEMENT_SHOW, parse_show},
    {"LIST", STATEMENT_SHOW, parse_show},
    {"DESCRIBE", STATEMENT_DESCRIBE, parse_describe},
    {"EXPLAIN", STATEMENT_EXPLAIN, parse_explain},
    {"PRINT", STATEMENT_PRINT, parse_print},
    {"RUN", STATEMENT_RUN_SCRIPT, parse_run_script},
    {"ASSERT", STATEMENT_ASSERT_SOURCE, parse_assert},
    {"ADVANCE", STATEMENT_ADVANCE_CLOCK, parse_advance_clock},
};

static oriel_status parse_by_keyword(parser *p, statement *s) {
    if (parser_at(p, "SELECT")) {
        s->kind = STATEMENT_SELECT;
        return parse_query(p, &s->query);
    }
    parser_note(p, EXPECT_UNLISTED, "SELECT");
    for (size_t i = 0; i < LENGTH(statement_rules); i++) {
        if (!parser_accept_unlisted(p, statement_rules[i].keyword)) continue;
        s->kind = statement_rules[i].kind;
        return statement_rules[i].parse(p, s);
    }
    if (parser_at(p, "UPDATE"))
        return fail_sql(
            p->err, p->token.pos,
            "UPDATE is not supported: INSERT a row with the same key to replace a table's row");
    if (parser_at(p, "WITH"))
        return fail_sql(p->err, p->token.pos,
                        "a statement cannot start with WITH: name an inner query with CREATE "
                        "STREAM ... AS SELECT");
    return parser_missing(p, EXPECT_OTHER, "a statement such as SELECT, CREATE or INSERT");
}

oriel_status parse_statement(parser *p, statement **out) {
    TRY(ALLOCATE(p->arena, *out, 1, p->err));
    statement *s = *out;
    const char *start = p->token.start;
    s->pos = p->token.pos;
    TRY(parse_by_keyword(p, s));
    if (!ends_statement(p->token)) return parser_missing(p, EXPECT_TOKEN, ";");
    s->sql = arena_text(p->arena, slice_between(start, p->token.start + p->token.text.size));
    return arena_check(p->arena, p->err);
}
