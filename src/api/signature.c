/* signature.c - Of the built-in functions' language, only names and plain types are open to
 * programs, so that the rest can still change. */
#include "api/signature.h"

#include "api/fold.h"
#include "base/text.h"

typedef struct reader {
    const char *next;
    buffer out;
    oriel_error *err;
} reader;

static void skip_space(reader *r) {
    r->next += strspn(r->next, " \t\r\n");
}

static oriel_status expected(const reader *r, const char *what) {
    if (!*r->next) return fail(r->err, ORIEL_MISUSE, "the signature ends where %s is due", what);
    return fail(r->err, ORIEL_MISUSE, "the signature has '%.*s' where %s is due",
                SLICE_ARGS(text_excerpt(slice_of(r->next))), what);
}

static bool accept(reader *r, const char *symbol) {
    skip_space(r);
    if (!slice_starts_with(slice_of(r->next), symbol)) return false;
    r->next += strlen(symbol);
    return true;
}

static slice peek_word(reader *r) {
    skip_space(r);
    const char *end = r->next;
    while (is_letter(*end) || (end > r->next && (is_digit(*end) || *end == '_'))) end++;
    return slice_between(r->next, end);
}

static oriel_status copy_name(reader *r, char (*in_case)(char)) {
    slice name = peek_word(r);
    if (name.size == 0) return expected(r, "a name");
    for (size_t i = 0; i < name.size; i++) buffer_append_char(&r->out, in_case(name.data[i]));
    r->next += name.size;
    return ORIEL_OK;
}

static oriel_status copy_type(reader *r) {
    static const char *const spellings[][2] = {
        {"BOOLEAN", "BOOLEAN"}, {"INT", "INTEGER"},    {"BIGINT", "BIGINT"},
        {"DOUBLE", "DOUBLE"},   {"STRING", "VARCHAR"}, {"BYTES", "BYTES"},
        {"DATE", "DATE"},       {"TIME", "TIME"},      {"TIMESTAMP", "TIMESTAMP"}};
    slice word = peek_word(r);
    for (size_t i = 0; i < LENGTH(spellings); i++) {
        if (!text_is(word, spellings[i][0]) && !text_is(word, spellings[i][1])) continue;
        buffer_printf(&r->out, " %s", spellings[i][0]);
        r->next += word.size;
        return ORIEL_OK;
    }
    return expected(r, "BOOLEAN, INT, BIGINT, DOUBLE, STRING, BYTES, DATE, TIME or TIMESTAMP");
}

static oriel_status copy_parameters(reader *r) {
    for (size_t count = 0; !accept(r, ")"); count++) {
        if (count == MOST_PARAMETERS)
            return fail(r->err, ORIEL_MISUSE, "a function can have at most %d parameters",
                        MOST_PARAMETERS);
        if (count > 0 && !accept(r, ",")) return expected(r, "',' or ')'");
        if (count > 0) buffer_append_text(&r->out, ", ");
        TRY(copy_name(r, to_lower));
        TRY(copy_type(r));
    }
    return ORIEL_OK;
}

oriel_status signature_from_program(const char *given, arena *a, const char **out,
                                    oriel_error *err) {
    reader r = {given, buffer_in(a), err};
    TRY(copy_name(&r, to_upper));
    if (!accept(&r, "(")) return expected(&r, "'('");
    buffer_append_char(&r.out, '(');
    TRY(copy_parameters(&r));
    if (!accept(&r, "->")) return expected(&r, "'->'");
    buffer_append_text(&r.out, ") ->");
    TRY(copy_type(&r));
    skip_space(&r);
    if (*r.next) return expected(&r, "its end");
    *out = buffer_text(&r.out);
    return buffer_check(&r.out, err);
}
