/* proto_lexer.h - The tokens of .proto text, and the small steps of a parser that takes them. */
#pragma once

#include "base/buffer.h"

typedef enum proto_token_kind {
    PROTO_TOKEN_END,
    PROTO_TOKEN_WORD,
    PROTO_TOKEN_NUMBER,
    PROTO_TOKEN_STRING, /* With its quotes and escapes. */
    PROTO_TOKEN_SYMBOL,
    PROTO_TOKEN_UNCLOSED, /* A string or a comment. No parser takes it. */
} proto_token_kind;

typedef struct proto_lexer {
    proto_token_kind kind; /* Of the token at hand. */
    slice token;
    slice rest;
    int line;
    int depth; /* Of the brackets that the parser is in. */
    arena *arena;
    oriel_error *err;
} proto_lexer;

proto_lexer lex_start(slice text, arena *a, oriel_error *err);
void lex_advance(proto_lexer *l);

/* These are for a word or a symbol. */
bool lex_is(const proto_lexer *l, const char *text);
bool lex_next_is(const proto_lexer *l, const char *text);
bool lex_take(proto_lexer *l, const char *text);
oriel_status lex_expect(proto_lexer *l, const char *text);

/* Fails at the token at hand. */
#define lex_fail(l, ...)                                                                     \
    (error_set((l)->err, NO_POS, __VA_ARGS__), error_prefix((l)->err, "line %d", (l)->line), \
     ORIEL_INVALID_SQL)
void lex_describe_unexpected(const proto_lexer *l, const char *expected);
#define lex_unexpected(l, expected) (lex_describe_unexpected(l, expected), ORIEL_INVALID_SQL)

/* Takes an opening bracket, and fails if there are too many. The caller later lowers `depth`. */
oriel_status lex_open(proto_lexer *l, const char *bracket);

oriel_status lex_name(proto_lexer *l, const char **out);
/* Names with dots between them, and perhaps one before. */
oriel_status lex_dotted_name(proto_lexer *l, const char **out);
/* One string or several in a row, without escapes. NUL follows the result. */
oriel_status lex_string(proto_lexer *l, slice *out);
oriel_status lex_integer(proto_lexer *l, int64_t least, int64_t most, int64_t *out);

/* Decimal, octal or hexadecimal digits. False if malformed or beyond 64 bits. */
bool proto_parse_unsigned(slice text, uint64_t *out);
/* Appends what text with C's escapes stands for. False if one is malformed. */
bool proto_unescape(buffer *out, slice text);
