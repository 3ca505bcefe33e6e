/* parser.c - The ways into the parser. It never reads past a statement's semicolon, since what
 * follows may depend on that statement having run. */
#include "base/text.h"
#include "sql/grammar.h"

oriel_status sql_parse_next(sql_script *script, const sql_names *names, arena *a, statement **out,
                            oriel_error *err) {
    *out = NULL;
    if (script->rest.size == 0) return ORIEL_OK;
    parser p;
    parser_start(&p, (lexer){script->rest, script->pos, names}, a, err);
    while (parser_at(&p, ";")) parser_start(&p, p.lexer, a, err);
    statement *parsed = NULL;
    if (p.token.kind != TOKEN_END) TRY(parse_statement(&p, &parsed));
    *script = (sql_script){p.lexer.rest, p.lexer.pos};
    *out = parsed;
    return ORIEL_OK;
}

oriel_status sql_parse_name(slice text, arena *a, const char **name, oriel_error *err) {
    parser p;
    parser_start(&p, (lexer){.rest = text}, a, err);
    bool is_word = p.token.kind == TOKEN_WORD;
    bool is_name =
        is_word || (p.token.kind == TOKEN_QUOTED_NAME && p.token.text.size > strlen("``"));
    if (!is_name || parser_peek(&p).kind != TOKEN_END)
        return fail_sql(err, NO_POS,
                        "'%.*s' is not a column name; one with unusual characters needs backquotes "
                        "inside the string",
                        SLICE_ARGS(text_excerpt(text)));
    ast_name parsed;
    TRY(take_text(&p, is_word, &parsed));
    *name = parsed.text;
    return ORIEL_OK;
}

oriel_status sql_parse_span(slice text, int64_t *ms, oriel_error *err) {
    parser p;
    parser_start(&p, (lexer){.rest = text}, NULL, err);
    ast_span span;
    oriel_status status = parse_span(&p, &span);
    if (status == ORIEL_OK && p.token.kind != TOKEN_END)
        status = parser_missing(&p, EXPECT_OTHER, "nothing after the unit");
    if (status != ORIEL_OK) {
        err->line = err->column = 0;
        error_prefix(err, "in '%.*s'", SLICE_ARGS(text_excerpt(text)));
        return status;
    }
    *ms = span.ms;
    return ORIEL_OK;
}
