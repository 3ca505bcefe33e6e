/* lexer.h - SQL text to tokens. A lexer allocates nothing and is a plain value, so a copy of it
 * can look ahead. What cannot be read becomes a token too, which no rule of the grammar takes. */
#pragma once

#include "sql/parser.h"

typedef enum token_kind {
    TOKEN_END,
    TOKEN_INVALID,
    TOKEN_WORD, /* A keyword or a bare name. */
    TOKEN_SYMBOL,
    TOKEN_QUOTED_NAME,
    TOKEN_STRING,
    TOKEN_INTEGER,
    TOKEN_DECIMAL,
    TOKEN_DOUBLE,
} token_kind;

typedef struct token {
    token_kind kind;
    sql_pos pos;
    slice text;          /* As written, with any quotes. For a ${variable}, its value. */
    const char *start;   /* Where it stands in the script. */
    const char *problem; /* Why it is invalid; `text` then holds what to show, if anything. */
} token;

typedef struct lexer {
    slice rest;
    sql_pos pos;
    const sql_names *names; /* May be NULL. */
} lexer;

token lexer_next(lexer *l);

/* Whether the token is that keyword or symbol. */
bool token_is(token t, const char *text);
bool token_is_reserved(token t);
/* A quoted name, or a word that is not reserved. */
bool token_is_name(token t);
bool token_is_number(token t);

/* The ${name} that `text` starts with; empty if there is none. */
slice variable_reference(slice text);
/* The value for such a reference, or NULL. */
const char *variable_value(const sql_names *names, slice reference);
