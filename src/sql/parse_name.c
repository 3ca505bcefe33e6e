/* parse_name.c - Names and strings: quotes, letter case and the ${variables} inside them. */
#include <stdlib.h>

#include "base/text.h"
#include "sql/grammar.h"

/* Appends the inside of a quoted token. An undefined variable stays as written, as in ksqlDB. */
static oriel_status append_unquoted(parser *p, buffer *out) {
    char quote = p->token.text.data[0];
    slice rest = {p->token.text.data + 1, p->token.text.size - 2};
    while (rest.size) {
        slice reference = variable_reference(rest);
        const char *defined = reference.size ? variable_value(p->lexer.names, reference) : NULL;
        if (!defined) {
            buffer_append_char(out, rest.data[0]);
            rest = slice_skip(rest, rest.data[0] == quote ? 2 : 1);
            continue;
        }
        p->substituted_bytes += strlen(defined);
        if (p->substituted_bytes > SQL_MAX_STATEMENT_BYTES)
            return fail_sql(p->err, p->token.pos,
                            "variables make this statement longer than %d bytes",
                            SQL_MAX_STATEMENT_BYTES);
        buffer_append_text(out, defined);
        rest = slice_skip(rest, reference.size);
    }
    return ORIEL_OK;
}

oriel_status take_text(parser *p, bool in_upper_case, ast_name *out) {
    buffer text = buffer_in(p->arena);
    if (p->token.kind == TOKEN_WORD)
        buffer_append(&text, p->token.text);
    else
        TRY(append_unquoted(p, &text));
    TRY(buffer_check(&text, p->err));
    if (text.size == 0 && p->token.kind == TOKEN_QUOTED_NAME)
        return fail_sql(p->err, p->token.pos, "a name cannot be empty; an empty string is ''");
    for (size_t i = 0; in_upper_case && i < text.size; i++) text.data[i] = to_upper(text.data[i]);
    *out = (ast_name){buffer_text(&text), p->token.pos};
    parser_advance(p);
    return ORIEL_OK;
}

oriel_status parse_name(parser *p, const char *what, ast_name *out) {
    if (!token_is_name(p->token)) return parser_missing(p, EXPECT_NAME, what);
    return take_text(p, p->token.kind == TOKEN_WORD, out);
}

oriel_status parse_caseless_name(parser *p, const char *what, ast_name *out) {
    if (!token_is_name(p->token)) return parser_missing(p, EXPECT_NAME, what);
    return take_text(p, true, out);
}

oriel_status check_source_name(parser *p, ast_name name) {
    for (const char *c = name.text; *c; c++)
        if (!is_letter(*c) && !is_digit(*c) && *c != '_' && *c != '-')
            return fail_sql(
                p->err, name.pos,
                "`%.*s` cannot name a stream or table: only A-Z, a-z, 0-9, _ and - are allowed",
                SLICE_ARGS(text_excerpt(slice_of(name.text))));
    return ORIEL_OK;
}

oriel_status parse_source_name(parser *p, ast_name *out) {
    TRY(parse_name(p, "the name of a stream or table", out));
    return check_source_name(p, *out);
}

oriel_status parse_topic_name(parser *p, ast_name *out) {
    if (p->token.kind != TOKEN_STRING && !token_is_name(p->token))
        return parser_missing(p, EXPECT_NAME, "a topic");
    TRY(take_text(p, false, out));
    if (parser_at(p, "-") || parser_at(p, "."))
        return fail_sql(p->err, out->pos, "a topic name with - or . in it needs single quotes");
    return ORIEL_OK;
}

oriel_status parse_string(parser *p, const char *what, const char **out) {
    if (p->token.kind != TOKEN_STRING) return parser_missing(p, EXPECT_STRING, what);
    ast_name string;
    TRY(take_text(p, false, &string));
    *out = string.text;
    return ORIEL_OK;
}

static int compare_names(const void *left, const void *right) {
    const ast_name *a = left, *b = right;
    int order = strcmp(a->text, b->text);
    if (order == 0) order = COMPARE(a->pos.line, b->pos.line);
    return order ? order : COMPARE(a->pos.column, b->pos.column);
}

oriel_status check_distinct_names(parser *p, const char *noun, ast_name *names, size_t count) {
    if (count < 2) return ORIEL_OK;
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 1; i < count; i++)
        if (strcmp(names[i - 1].text, names[i].text) == 0)
            return fail_sql(p->err, names[i].pos, "duplicate %s %s", noun, names[i].text);
    return ORIEL_OK;
}
