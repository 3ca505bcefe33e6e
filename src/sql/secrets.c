/* secrets.c - Tells secrets by the names that they are given. It works on tokens and not on
 * statements, since what a message quotes is most often a statement that did not parse. */
#include "sql/secrets.h"

#include "base/text.h"
#include "sql/lexer.h"

static bool holds_word(slice text, const char *word) {
    size_t size = strlen(word);
    for (size_t i = 0; i + size <= text.size; i++)
        if (text_is((slice){text.data + i, size}, word)) return true;
    return false;
}

bool is_secret_name(slice name) {
    static const char *const marks[] = {"password", "sasl",      "jaas",      "secret",
                                        "token",    "user.info", "ssl.key",   "credential",
                                        "api.key",  "license",   "passphrase"};
    for (size_t i = 0; i < LENGTH(marks); i++)
        if (holds_word(name, marks[i])) return true;
    return false;
}

bool is_url_with_user(slice text) {
    const char *address = text.size ? memmem(text.data, text.size, "://", strlen("://")) : NULL;
    return address && holds_word(slice_between(address, text.data + text.size), "@");
}

/* Whether `name` begins a SET, a DEFINE or a property, with a secret for its value. */
static bool names_secret(token before, token name, token after) {
    bool is_quoted = name.kind == TOKEN_STRING || name.kind == TOKEN_QUOTED_NAME;
    bool is_assigned = token_is(before, "SET") || token_is(before, "DEFINE") ||
                       (is_quoted && token_is(after, "="));
    return is_assigned && is_secret_name(name.text);
}

/* Takes all up to the end of the statement or property, since quotes inside a secret are easily
 * left undoubled. Where the text cannot be read, nobody can say where the secret ends. */
static slice take_value(slice *sql) {
    lexer l = {.rest = *sql};
    token t = lexer_next(&l);
    if (token_is(t, "=")) t = lexer_next(&l);
    const char *start = t.start;
    while (t.kind != TOKEN_END && t.kind != TOKEN_INVALID && !token_is(t, ";") &&
           !token_is(t, ",") && !token_is(t, ")"))
        t = lexer_next(&l);
    const char *end = t.kind == TOKEN_INVALID ? sql->data + sql->size : t.start;
    *sql = slice_skip(*sql, (size_t)(end - sql->data));
    return slice_between(start, end);
}

bool sql_next_secret(slice *sql, slice *secret) {
    token before = {0};
    while (sql->size > 0) {
        lexer l = {.rest = *sql};
        token t = lexer_next(&l);
        *sql = l.rest.size < sql->size ? l.rest : slice_skip(*sql, 1);
        bool is_url = t.kind == TOKEN_STRING && is_url_with_user(t.text);
        if (is_url || names_secret(before, t, lexer_next(&l))) {
            *secret = is_url ? t.text : take_value(sql);
            return true;
        }
        before = t;
    }
    return false;
}
