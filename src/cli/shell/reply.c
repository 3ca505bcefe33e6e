/* reply.c - Members that may be missing, and messages that may begin with a place. */
#include "cli/shell/reply.h"

#include "base/number.h"
#include "base/text.h"
#include "sql/parser.h"

slice reply_text(const json *object, const char *name) {
    const json *member = json_given(object, name);
    return member && member->text.data ? member->text : slice_of("");
}

bool reply_is_true(const json *object, const char *name) {
    const json *member = json_given(object, name);
    return member && member->kind == JSON_TRUE;
}

const json *reply_items(const json *object, const char *name) {
    const json *member = json_given(object, name);
    return member ? member->first : NULL;
}

/* Takes a number and the text that must follow it. */
static bool take_number(slice *text, const char *follower, int32_t *out) {
    size_t size = 0;
    while (size < text->size && is_digit(text->data[size])) size++;
    int64_t number;
    if (!parse_int64((slice){text->data, size}, &number) || number > SQL_MAX_STATEMENT_BYTES ||
        !slice_starts_with(slice_skip(*text, size), follower))
        return false;
    *out = (int32_t)number;
    *text = slice_skip(*text, size + strlen(follower));
    return true;
}

/* Takes "line L:C: " from the start of a message. */
static sql_pos take_place(slice *message) {
    if (!slice_starts_with(*message, "line ")) return NO_POS;
    slice rest = slice_skip(*message, strlen("line "));
    sql_pos at;
    if (!take_number(&rest, ":", &at.line) || !take_number(&rest, ": ", &at.column)) return NO_POS;
    *message = rest;
    return at;
}

void reply_take_error(const json *error, oriel_error *err) {
    slice message = reply_text(error, "message");
    sql_pos at = take_place(&message);
    error_set(err, at, "%.*s", SLICE_ARGS(text_trim(message)));
    for (char *c = strchr(err->message, '\n'); c; c = strchr(c, '\n')) *c = ' ';
}
