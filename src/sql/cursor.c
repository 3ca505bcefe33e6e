/* cursor.c - Moves through the tokens of a statement, and notes what was looked for in vain. */
#include "sql/cursor.h"

void parser_start(parser *p, lexer source, arena *a, oriel_error *err) {
    *p = (parser){.lexer = source, .arena = a, .err = err};
    p->token = lexer_next(&p->lexer);
    p->start = p->token.start;
}

void parser_advance(parser *p) {
    p->previous = p->token;
    p->token = lexer_next(&p->lexer);
    p->is_after_bare_alias = false;
    p->expected_count = 0;
    if (p->token.kind != TOKEN_END && p->lexer.rest.data - p->start > SQL_MAX_STATEMENT_BYTES) {
        _Static_assert(SQL_MAX_STATEMENT_BYTES == 4 << 20, "the message states the limit");
        p->token.kind = TOKEN_INVALID;
        p->token.problem = "a statement cannot be longer than 4 MiB";
        p->token.text.size = 0;
    }
}

token parser_peek(const parser *p) {
    lexer ahead = p->lexer;
    return lexer_next(&ahead);
}

bool parser_at_pair(const parser *p, const char *first, const char *second) {
    return parser_at(p, first) && token_is(parser_peek(p), second);
}

void parser_note(parser *p, expectation_kind kind, const char *text) {
    if (p->expected_count < MAX_EXPECTATIONS)
        p->expected[p->expected_count++] = (expectation){kind, text};
}

static bool accept(parser *p, expectation_kind kind, const char *text) {
    if (!parser_at(p, text)) {
        parser_note(p, kind, text);
        return false;
    }
    parser_advance(p);
    return true;
}

bool parser_accept(parser *p, const char *text) {
    return accept(p, EXPECT_TOKEN, text);
}

bool parser_accept_unlisted(parser *p, const char *keyword) {
    return accept(p, EXPECT_UNLISTED, keyword);
}

bool parser_accept_pair(parser *p, const char *first, const char *second) {
    if (!parser_at_pair(p, first, second)) return false;
    parser_advance(p);
    parser_advance(p);
    return true;
}
