/* syntax_error.c - Words the message for a token that no rule takes.
 *
 * Nothing here runs until parsing has failed, so recognising another dialect's habits costs valid
 * statements nothing and reserves no word. */
#include "base/text.h"
#include "sql/cursor.h"

static const char no_connectors[] =
    "connectors belong to Kafka Connect: manage them through its REST API, and declare a stream "
    "or table on their topics here";
static const char no_views[] =
    "there are no views: CREATE STREAM ... AS SELECT and CREATE TABLE ... AS SELECT keep a "
    "query's result up to date";
static const char no_union[] =
    "UNION is not supported: merge streams with INSERT INTO stream SELECT ...";

/* Two tokens in a row that show what the writer was after. */
static const struct known_mistake {
    const char *first, *second, *message;
} known_mistakes[] = {
    {"SELECT", "DISTINCT",
     "SELECT DISTINCT is not supported: use DEDUPLICATE BY ... WITHIN after FROM, or GROUP BY the "
     "columns with an aggregate such as COUNT(*)"},
    {"(", "DISTINCT",
     "only COUNT takes DISTINCT, as in COUNT(DISTINCT x); for the distinct values themselves, use "
     "COLLECT_SET or TOPKDISTINCT"},
    {"(", "SELECT",
     "subqueries are not supported: name the inner query with CREATE STREAM ... AS SELECT, without "
     "parentheses, and read from that"},
    {"UNION", "SELECT", no_union},
    {"UNION", "ALL", no_union},
    {"OVER", "(", "OVER is not supported: aggregate over time with WINDOW and GROUP BY"},
    {"AT", "TIME", "AT TIME ZONE is not supported: use CONVERT_TZ(timestamp, from_zone, to_zone)"},
    {"DELETE", "FROM",
     "rows cannot be deleted by a statement: a record with a key and no value deletes a table's "
     "row"},
    {"CREATE", "VIEW", no_views},
    {"MATERIALIZED", "VIEW", no_views},
    {"ALTER", "SYSTEM",
     "ALTER SYSTEM is not supported: ksqlDB has it only for its deprecated shared runtimes; use "
     "SET"},
    {"CREATE", "CONNECTOR", no_connectors},
    {"DROP", "CONNECTOR", no_connectors},
    {"DESCRIBE", "CONNECTOR", no_connectors},
    {"SOURCE", "CONNECTOR", no_connectors},
    {"SOURCE", "CONNECTORS", no_connectors},
    {"SINK", "CONNECTOR", no_connectors},
    {"SINK", "CONNECTORS", no_connectors},
    {"SHOW", "CONNECTORS", no_connectors},
    {"LIST", "CONNECTORS", no_connectors},
    {"CONNECTOR", "PLUGINS", no_connectors},
    {"=", "=", "there is no ==; compare with a single ="},
    {",", ")", "a list cannot end in a comma"},
    {",", "FROM",
     "a list cannot end in a comma; if FROM is meant as a name, put it in backquotes: `FROM`"},
};

static bool explain_known_mistake(token first, token second, oriel_error *err) {
    for (size_t i = 0; i < LENGTH(known_mistakes); i++) {
        const struct known_mistake *mistake = &known_mistakes[i];
        if (token_is(first, mistake->first) && token_is(second, mistake->second)) {
            error_set(err, first.pos, "%s", mistake->message);
            return true;
        }
    }
    return false;
}

static void explain_invalid(token t, oriel_error *err) {
    error_set(err, t.pos, "%s", t.problem);
    if (t.text.size) error_append(err, ": %.*s", SLICE_ARGS(text_excerpt(t.text)));
}

static bool expects(const parser *p, expectation_kind kind) {
    for (size_t i = 0; i < p->expected_count; i++)
        if (p->expected[i].kind == kind) return true;
    return false;
}

/* The expected keyword that `t` may be a slip for, or NULL. */
static const char *intended_keyword(const parser *p, token t) {
    if (t.kind != TOKEN_WORD || token_is_reserved(t)) return NULL;
    char word[32];
    if (t.text.size >= sizeof word) return NULL;
    memcpy(word, t.text.data, t.text.size);
    word[t.text.size] = '\0';
    suggestion closest = {.wanted = word};
    for (size_t i = 0; i < p->expected_count; i++) {
        const expectation *e = &p->expected[i];
        if (e->kind <= EXPECT_UNLISTED && !token_is(t, e->text))
            suggestion_offer(&closest, e->text);
    }
    return closest.best;
}

static bool is_listed(const parser *p, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (strcmp(p->expected[i].text, p->expected[index].text) == 0) return false;
    return p->expected[index].kind != EXPECT_UNLISTED;
}

static void append_expected(const parser *p) {
    const char *listed[MAX_EXPECTATIONS];
    size_t count = 0;
    for (size_t i = 0; i < p->expected_count; i++)
        if (is_listed(p, i)) listed[count++] = p->expected[i].text;
    for (size_t i = 0; i < count; i++) {
        if (i > 0) error_append(p->err, i + 1 < count ? ", " : " or ");
        const char *quote = is_letter(listed[i][0]) ? "" : "'";
        error_append(p->err, "%s%s%s", quote, listed[i], quote);
    }
}

static void append_found(token t, oriel_error *err) {
    slice shown = text_excerpt(t.text);
    const char *line_break = memchr(shown.data, '\n', shown.size);
    if (line_break) shown = slice_between(shown.data, line_break);
    if (t.kind == TOKEN_END)
        error_append(err, "the end of the text");
    else if (t.kind == TOKEN_SYMBOL)
        error_append(err, "'%.*s'", SLICE_ARGS(shown));
    else
        error_append(err, "%s%.*s%s", t.kind == TOKEN_STRING ? "the string " : "",
                     SLICE_ARGS(shown), shown.size < t.text.size ? "..." : "");
}

static void append_advice(const parser *p, token t) {
    const char *keyword = intended_keyword(p, t);
    if (keyword) {
        error_append(p->err, "; did you mean %s?", keyword);
    } else if (token_is_reserved(t) && expects(p, EXPECT_NAME)) {
        error_append(p->err, ", a reserved word; to use it as a name, put it in backquotes: `");
        /* A quoted name keeps its case, and only upper case means what the bare word would. */
        for (size_t i = 0; i < t.text.size; i++)
            error_append(p->err, "%c", to_upper(t.text.data[i]));
        error_append(p->err, "`");
    } else if (t.kind == TOKEN_STRING && expects(p, EXPECT_NAME)) {
        error_append(p->err, "; a name takes backquotes, not single quotes");
    } else if (token_is_name(t) && expects(p, EXPECT_STRING)) {
        error_append(p->err, "; a string takes single quotes");
    }
}

void parser_explain_unexpected(const parser *p) {
    token culprit = p->token;
    if (culprit.kind == TOKEN_INVALID) {
        explain_invalid(culprit, p->err);
        return;
    }
    if (explain_known_mistake(p->previous, culprit, p->err)) return;
    if (explain_known_mistake(culprit, parser_peek(p), p->err)) return;
    /* In SELECT a FORM t, it is t that fails, since FORM passed for an alias. */
    if (p->is_after_bare_alias && intended_keyword(p, p->previous)) culprit = p->previous;
    error_set(p->err, culprit.pos, "expected ");
    append_expected(p);
    error_append(p->err, ", but found ");
    append_found(culprit, p->err);
    append_advice(p, culprit);
}
