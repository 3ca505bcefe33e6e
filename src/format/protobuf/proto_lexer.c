/* proto_lexer.c - Cuts .proto text into tokens, and reads names, strings and integers. */
#include "format/protobuf/proto_lexer.h"

#include "base/take.h"
#include "base/utf8.h"
#include "format/protobuf/proto_wire.h"

static void skip_bytes(proto_lexer *l, size_t count) {
    for (size_t i = 0; i < count; i++) l->line += l->rest.data[i] == '\n';
    l->rest = slice_skip(l->rest, count);
}

/* Stops at the start of a comment that has no end. */
static void skip_blanks(proto_lexer *l) {
    while (l->rest.size > 0) {
        slice rest = l->rest;
        size_t size = (unsigned char)rest.data[0] <= ' ';
        if (slice_starts_with(rest, "//")) {
            const char *end = memchr(rest.data, '\n', rest.size);
            size = end ? (size_t)(end - rest.data) : rest.size;
        } else if (slice_starts_with(rest, "/*")) {
            const char *end = memmem(rest.data + 2, rest.size - 2, "*/", 2);
            size = end ? (size_t)(end + 2 - rest.data) : 0;
        }
        if (size == 0) return;
        skip_bytes(l, size);
    }
}

static bool is_word_character(char c) {
    return is_letter(c) || is_digit(c) || c == '_';
}

static size_t word_size(slice text) {
    size_t size = 1;
    while (size < text.size && is_word_character(text.data[size])) size++;
    return size;
}

static size_t number_size(slice text) {
    size_t size = 1;
    for (; size < text.size; size++) {
        char c = text.data[size];
        bool is_exponent_sign = (c == '-' || c == '+') && to_upper(text.data[size - 1]) == 'E';
        if (!is_word_character(c) && c != '.' && !is_exponent_sign) break;
    }
    return size;
}

/* 0 if the string does not end on its line. */
static size_t string_size(slice text) {
    for (size_t i = 1; i < text.size && text.data[i] != '\n'; i++) {
        if (text.data[i] == text.data[0]) return i + 1;
        if (text.data[i] == '\\') i++;
    }
    return 0;
}

static proto_token_kind measure_token(slice text, size_t *size) {
    *size = 0;
    if (text.size == 0) return PROTO_TOKEN_END;
    if (slice_starts_with(text, "/*")) return PROTO_TOKEN_UNCLOSED;
    char first = text.data[0];
    if (first == '"' || first == '\'') {
        *size = string_size(text);
        return *size ? PROTO_TOKEN_STRING : PROTO_TOKEN_UNCLOSED;
    }
    if (is_digit(first) || (first == '.' && text.size > 1 && is_digit(text.data[1]))) {
        *size = number_size(text);
        return PROTO_TOKEN_NUMBER;
    }
    *size = is_word_character(first) ? word_size(text) : 1;
    return is_word_character(first) ? PROTO_TOKEN_WORD : PROTO_TOKEN_SYMBOL;
}

void lex_advance(proto_lexer *l) {
    skip_blanks(l);
    l->token.data = l->rest.data;
    l->kind = measure_token(l->rest, &l->token.size);
    l->rest = slice_skip(l->rest, l->token.size);
}

proto_lexer lex_start(slice text, arena *a, oriel_error *err) {
    proto_lexer l = {.rest = text, .line = 1, .arena = a, .err = err};
    take_word(&l.rest, slice_of("\xEF\xBB\xBF")); /* A byte order mark. */
    lex_advance(&l);
    return l;
}

bool lex_is(const proto_lexer *l, const char *text) {
    return slice_equal(l->token, slice_of(text));
}

bool lex_next_is(const proto_lexer *l, const char *text) {
    proto_lexer ahead = *l;
    lex_advance(&ahead);
    return lex_is(&ahead, text);
}

bool lex_take(proto_lexer *l, const char *text) {
    if (!lex_is(l, text)) return false;
    lex_advance(l);
    return true;
}

void lex_describe_unexpected(const proto_lexer *l, const char *expected) {
    error_set(l->err, NO_POS, "line %d: expected %s, not ", l->line, expected);
    if (l->kind == PROTO_TOKEN_END)
        error_append(l->err, "the end");
    else if (l->kind == PROTO_TOKEN_UNCLOSED)
        error_append(l->err, "a %s that is never closed",
                     l->rest.data[0] == '/' ? "comment" : "string");
    else if (!utf8_is_valid(l->token))
        error_append(l->err, "a character beyond ASCII");
    else
        error_append(l->err, "'%.*s'", SLICE_ARGS(text_excerpt(l->token)));
}

oriel_status lex_expect(proto_lexer *l, const char *text) {
    if (lex_take(l, text)) return ORIEL_OK;
    const char *quoted = arena_printf(l->arena, "'%s'", text);
    return quoted ? lex_unexpected(l, quoted) : fail_nomem(l->err);
}

oriel_status lex_open(proto_lexer *l, const char *bracket) {
    if (++l->depth >= PROTO_MAX_DEPTH)
        return lex_fail(l, "the schema is nested %d levels deep", PROTO_MAX_DEPTH);
    return lex_expect(l, bracket);
}

oriel_status lex_name(proto_lexer *l, const char **out) {
    if (l->kind != PROTO_TOKEN_WORD) return lex_unexpected(l, "a name");
    *out = arena_text(l->arena, l->token);
    lex_advance(l);
    return *out ? ORIEL_OK : fail_nomem(l->err);
}

oriel_status lex_dotted_name(proto_lexer *l, const char **out) {
    buffer name = buffer_in(l->arena);
    bool has_dot = lex_take(l, ".");
    do {
        if (l->kind != PROTO_TOKEN_WORD) return lex_unexpected(l, "a name");
        if (has_dot) buffer_append_char(&name, '.');
        buffer_append(&name, l->token);
        lex_advance(l);
        has_dot = lex_take(l, ".");
    } while (has_dot);
    *out = buffer_text(&name);
    return buffer_check(&name, l->err);
}

/* Takes from `least` to `most` digits of that base. */
static bool take_in_base(slice *rest, int base, size_t least, size_t most, uint64_t *out) {
    size_t count = 0;
    for (*out = 0; count < most && count < rest->size; count++) {
        int digit = hex_digit_value(rest->data[count]);
        if (digit < 0 || digit >= base) break;
        if (__builtin_mul_overflow(*out, base, out) || __builtin_add_overflow(*out, digit, out))
            return false;
    }
    *rest = slice_skip(*rest, count);
    return count >= least;
}

bool proto_parse_unsigned(slice text, uint64_t *out) {
    int base = slice_starts_with(text, "0") ? 8 : 10;
    if (take_word(&text, slice_of("0x"))) base = 16;
    return take_in_base(&text, base, 1, SIZE_MAX, out) && text.size == 0;
}

/* Takes what follows a backslash. */
static bool take_escape(slice *rest, buffer *out) {
    static const char letters[] = "abfnrtv\\'\"?", meanings[] = "\a\b\f\n\r\t\v\\'\"?";
    for (size_t i = 0; letters[i]; i++) {
        if (!take_char(rest, letters[i])) continue;
        buffer_append_char(out, meanings[i]);
        return true;
    }
    uint64_t code;
    size_t digits = slice_starts_with(*rest, "u") ? 4 : 8;
    if (take_word(rest, slice_of("u"))) {
        if (!take_in_base(rest, 16, digits, digits, &code) || code > 0x10FFFF) return false;
        utf8_append(out, (uint32_t)code);
        return true;
    }
    bool is_hex = take_word(rest, slice_of("x"));
    if (!take_in_base(rest, is_hex ? 16 : 8, 1, is_hex ? 2 : 3, &code)) return false;
    buffer_append_char(out, (char)code);
    return true;
}

bool proto_unescape(buffer *out, slice text) {
    while (text.size > 0) {
        char c = text.data[0];
        text = slice_skip(text, 1);
        if (c != '\\')
            buffer_append_char(out, c);
        else if (!take_escape(&text, out))
            return false;
    }
    return true;
}

oriel_status lex_string(proto_lexer *l, slice *out) {
    if (l->kind != PROTO_TOKEN_STRING) return lex_unexpected(l, "a string");
    buffer text = buffer_in(l->arena);
    for (; l->kind == PROTO_TOKEN_STRING; lex_advance(l))
        if (!proto_unescape(&text, (slice){l->token.data + 1, l->token.size - 2}))
            return lex_fail(l, "a string has an invalid escape");
    *out = (slice){buffer_text(&text), text.size};
    return buffer_check(&text, l->err);
}

oriel_status lex_integer(proto_lexer *l, int64_t least, int64_t most, int64_t *out) {
    bool is_negative = lex_take(l, "-");
    uint64_t magnitude;
    if (!proto_parse_unsigned(l->token, &magnitude)) return lex_unexpected(l, "an integer");
    int64_t limited = (int64_t)MIN(magnitude, INT64_MAX);
    *out = is_negative ? -limited : limited;
    if (*out < least || *out > most)
        return lex_fail(l, "the number must be from %lld to %lld", (long long)least,
                        (long long)most);
    lex_advance(l);
    return ORIEL_OK;
}
