/* proto_options.h - Options in .proto text. Any is accepted, and the few that matter are kept. */
#pragma once

#include "format/protobuf/proto_lexer.h"
#include "format/protobuf/proto_schema.h"

/* A name and its value: a scalar, or the options between braces. */
typedef struct proto_option {
    const char *name;             /* Without parentheses. */
    slice text;                   /* Of a scalar. NUL follows it. */
    struct proto_option *members; /* A list gives a member of its name for each item. */
    size_t member_count;
} proto_option;

/* What follows the word `option`, up to and with the semicolon. */
oriel_status proto_parse_option(proto_lexer *l, proto_option *out);
bool proto_option_is_set(const proto_option *option, const char *name);

/* The options in square brackets, if there are any. `f` is NULL if they are not a field's. */
oriel_status proto_parse_bracketed_options(proto_lexer *l, proto_field *f);
