/* cursor.h - The parser's place in a statement.
 *
 * Whenever a rule tries for something that is not there, the cursor notes it, and moving on
 * forgets the notes. So at a syntax error they list exactly what could have come next, and no rule
 * has to word a message of its own. */
#pragma once

#include "sql/lexer.h"

enum { MAX_EXPECTATIONS = 48 };

typedef enum expectation_kind {
    EXPECT_TOKEN,    /* A keyword or symbol. */
    EXPECT_UNLISTED, /* A keyword that is too unlikely to list, but that may be misspelt. */
    EXPECT_NAME,     /* From here on, a description: "a column name". */
    EXPECT_STRING,
    EXPECT_OTHER,
} expectation_kind;

typedef struct expectation {
    expectation_kind kind;
    const char *text;
} expectation;

typedef struct parser {
    lexer lexer; /* Just past `token`. */
    token token, previous;
    bool is_after_bare_alias; /* Then `previous` may really be a misspelt keyword. */
    expectation expected[MAX_EXPECTATIONS];
    size_t expected_count;
    const char *start; /* Of the statement. */
    /* What counts towards the limits. */
    int depth;
    size_t type_parts, substituted_bytes;
    arena *arena;
    oriel_error *err;
} parser;

/* Stands on the first token that `source` gives. */
void parser_start(parser *p, lexer source, arena *a, oriel_error *err);
void parser_advance(parser *p);
token parser_peek(const parser *p);

static inline bool parser_at(const parser *p, const char *text) {
    return token_is(p->token, text);
}

bool parser_at_pair(const parser *p, const char *first, const char *second);
void parser_note(parser *p, expectation_kind kind, const char *text);

/* Each takes a keyword or symbol if it is next. They differ in what they note if it is not. */
bool parser_accept(parser *p, const char *text);
bool parser_accept_unlisted(parser *p, const char *keyword);
/* The same for two at once, where the first alone could be a name. */
bool parser_accept_pair(parser *p, const char *first, const char *second);

/* Fills p->err with what is wrong with the current token. */
void parser_explain_unexpected(const parser *p);

static inline oriel_status parser_unexpected(const parser *p) {
    parser_explain_unexpected(p);
    return ORIEL_INVALID_SQL;
}

/* Fails for want of what `description` describes. */
static inline oriel_status parser_missing(parser *p, expectation_kind kind,
                                          const char *description) {
    parser_note(p, kind, description);
    return parser_unexpected(p);
}

static inline oriel_status parser_expect(parser *p, const char *text) {
    return parser_accept(p, text) ? ORIEL_OK : parser_unexpected(p);
}
