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

static bool is_at_any_name(const parser *p) {
    return p->token.kind == TOKEN_WORD ||
           (p->token.kind == TOKEN_QUOTED_NAME && p->token.text.size > strlen("``"));
}

oriel_status sql_parse_path(slice text, arena *a, sql_path *out, oriel_error *err) {
    parser p;
    parser_start(&p, (lexer){.rest = text}, a, err);
    *out = (sql_path){0};
    while (is_at_any_name(&p)) {
        ast_name name;
        TRY(take_text(&p, p.token.kind == TOKEN_WORD, &name));
        TRY(APPEND(a, out->names, out->count, name.text, err));
        if (p.token.kind == TOKEN_END) return ORIEL_OK;
        if (!parser_accept(&p, "->")) break;
    }
    return fail_sql(err, NO_POS,
                    "'%.*s' is not a column name; one with unusual characters needs backquotes "
                    "inside the string, and a field of a STRUCT is column->field",
                    SLICE_ARGS(text_excerpt(text)));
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
