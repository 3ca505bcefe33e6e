/* lexer.c - Cuts SQL text into tokens, and checks on the way that it is UTF-8 without NUL.
 *
 * As in ksqlDB, the longest match wins: 1e5 is a number and 1e5x a name. A ${variable} stands for
 * exactly one name or literal, so its value can never change the shape of a statement. */
#include "sql/lexer.h"

#include "base/text.h"
#include "base/utf8.h"
#include "sql/keywords.h"

enum { LONGEST_VARIABLE_NAME = 255 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static const char *const long_symbols[] = {"<>", "!=", "<=", ">=", "||", "->", "=>", ":="};
static const char short_symbols[] = "()[],.;+-*/%<>=";

static bool is_word_character(char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '@';
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f';
}

/* NUL beyond the end. */
static char char_at(slice text, size_t index) {
    return (char)(index < text.size ? text.data[index] : '\0');
}

static size_t skip_while(slice text, size_t index, bool (*fits)(char)) {
    while (fits(char_at(text, index))) index++;
    return index;
}

static token token_here(const lexer *l, token_kind kind, size_t size) {
    return (token){
        .kind = kind, .pos = l->pos, .text = {l->rest.data, size}, .start = l->rest.data};
}

static token invalid(token t, const char *problem) {
    t.kind = TOKEN_INVALID;
    t.problem = problem;
    return t;
}

/* The size of the character that `text` starts with, or 0 if SQL may not hold it. */
static size_t character_size(slice text) {
    uint32_t code_point;
    unsigned char first = (unsigned char)text.data[0];
    if (first < 0x80) return first != '\0';
    return utf8_decode(text, &code_point);
}

static token invalid_character(const lexer *l) {
    size_t size = character_size(l->rest);
    token t = token_here(l, TOKEN_INVALID, size);
    char first = l->rest.data[0];
    if (first == '\0') return invalid(t, "SQL cannot hold a NUL byte; save the text as UTF-8");
    if (size == 0) return invalid(t, "this is not valid UTF-8; save the text as UTF-8");
    if (size > 1)
        return invalid(t, "only strings, comments and quoted names may hold this character");
    if (first >= ' ' && first <= '~') return invalid(t, "unexpected character");
    return invalid(token_here(l, TOKEN_INVALID, 0), "unexpected control character");
}

static int32_t count_on(int32_t count) {
    return count < INT32_MAX ? count + 1 : count;
}

/* Moves over `size` bytes. False if it had to stop at a byte that SQL may not hold. */
static bool move(lexer *l, size_t size) {
    const char *end = l->rest.data + size;
    while (l->rest.data < end) {
        size_t step = character_size(l->rest);
        if (step == 0) return false;
        if (l->rest.data[0] == '\n')
            l->pos = (sql_pos){count_on(l->pos.line), 1};
        else
            l->pos.column = count_on(l->pos.column);
        l->rest = slice_skip(l->rest, step);
    }
    return true;
}

/* The size of the blanks or the closed comment that `text` starts with. */
static size_t filler_size(slice text) {
    if (slice_starts_with(text, "--")) {
        size_t size = 0;
        while (size < text.size && text.data[size] != '\n' && text.data[size] != '\r') size++;
        return size;
    }
    if (slice_starts_with(text, "/*")) {
        const char *end = memmem(text.data + 2, text.size - 2, "*/", 2);
        return end ? (size_t)(end - text.data) + 2 : 0;
    }
    return skip_while(text, 0, is_blank);
}

static bool skip_filler(lexer *l) {
    for (;;) {
        while (slice_starts_with(l->rest, BYTE_ORDER_MARK))
            l->rest = slice_skip(l->rest, strlen(BYTE_ORDER_MARK));
        size_t size = filler_size(l->rest);
        if (size == 0) return true;
        if (!move(l, size)) return false;
    }
}

static token scan_quoted(const lexer *l) {
    char quote = l->rest.data[0];
    token_kind kind = quote == '\'' ? TOKEN_STRING : TOKEN_QUOTED_NAME;
    for (size_t i = 1; i < l->rest.size; i++) {
        if (l->rest.data[i] != quote) continue;
        if (char_at(l->rest, ++i) != quote) return token_here(l, kind, i);
    }
    return invalid(token_here(l, kind, 0), kind == TOKEN_STRING
                                               ? "this string has no closing quote"
                                               : "this quoted name has no closing quote");
}

static token scan_number(const lexer *l) {
    token_kind kind = TOKEN_INTEGER;
    size_t size = skip_while(l->rest, 0, is_digit);
    if (char_at(l->rest, size) == '.') {
        kind = TOKEN_DECIMAL;
        size = skip_while(l->rest, size + 1, is_digit);
    }
    if (to_upper(char_at(l->rest, size)) == 'E') {
        char sign = char_at(l->rest, size + 1);
        size_t digits = size + (sign == '+' || sign == '-' ? 2 : 1);
        if (is_digit(char_at(l->rest, digits))) {
            kind = TOKEN_DOUBLE;
            size = skip_while(l->rest, digits, is_digit);
        }
    }
    size_t word_size = skip_while(l->rest, 0, is_word_character);
    return word_size > size ? token_here(l, TOKEN_WORD, word_size) : token_here(l, kind, size);
}

static token scan_symbol(const lexer *l) {
    if (slice_starts_with(l->rest, "/*"))
        return invalid(token_here(l, TOKEN_INVALID, 0), "this comment has no closing */");
    if (slice_starts_with(l->rest, "::"))
        return invalid(token_here(l, TOKEN_INVALID, 0), "there is no ::; write CAST(x AS type)");
    for (size_t i = 0; i < LENGTH(long_symbols); i++)
        if (slice_starts_with(l->rest, long_symbols[i])) return token_here(l, TOKEN_SYMBOL, 2);
    if (memchr(short_symbols, l->rest.data[0], sizeof short_symbols - 1))
        return token_here(l, TOKEN_SYMBOL, 1);
    return invalid_character(l);
}

/* The token that the rest of the text starts with, without moving. */
static token scan(const lexer *l) {
    if (l->rest.size == 0) return token_here(l, TOKEN_END, 0);
    char first = l->rest.data[0];
    if (is_letter(first) || first == '_')
        return token_here(l, TOKEN_WORD, skip_while(l->rest, 0, is_word_character));
    if (is_digit(first) || (first == '.' && is_digit(char_at(l->rest, 1)))) return scan_number(l);
    if (first == '\'' || first == '"' || first == '`') return scan_quoted(l);
    return scan_symbol(l);
}

slice variable_reference(slice text) {
    slice none = {text.data, 0};
    if (!slice_starts_with(text, "${")) return none;
    size_t end = skip_while(text, 2, is_word_character);
    return end > 2 && char_at(text, end) == '}' ? (slice){text.data, end + 1} : none;
}

const char *variable_value(const sql_names *names, slice reference) {
    char name[LONGEST_VARIABLE_NAME + 1];
    size_t size = reference.size - strlen("${}");
    if (!names || !names->find_variable || size > LONGEST_VARIABLE_NAME) return NULL;
    for (size_t i = 0; i < size; i++) name[i] = to_upper(reference.data[i + 2]);
    name[size] = '\0';
    return names->find_variable(names->context, name);
}

/* Turns the token of a reference into that of the variable's value. */
static token substitute(const sql_names *names, token reference) {
    const char *defined = variable_value(names, reference.text);
    if (!defined) return invalid(reference, "no DEFINE has given this variable a value");
    slice text = text_trim(slice_of(defined));
    bool is_negative = slice_starts_with(text, "-");
    lexer inner = {.rest = slice_skip(text, is_negative)};
    token t = scan(&inner);
    bool is_whole = t.text.size == inner.rest.size && utf8_is_valid(text);
    bool may_be_unsigned =
        t.kind == TOKEN_WORD || t.kind == TOKEN_QUOTED_NAME || t.kind == TOKEN_STRING;
    if (!is_whole || !(token_is_number(t) || (may_be_unsigned && !is_negative)))
        return invalid(reference, "outside quotes, a variable must hold one name or one literal");
    reference.kind = t.kind;
    reference.text = text;
    return reference;
}

token lexer_next(lexer *l) {
    sql_pos after_last_token = l->pos;
    if (!skip_filler(l)) return invalid_character(l);
    size_t reference_size = variable_reference(l->rest).size;
    token t = reference_size ? token_here(l, TOKEN_WORD, reference_size) : scan(l);
    if (t.kind == TOKEN_END) t.pos = after_last_token;
    if (!move(l, t.text.size)) return invalid_character(l);
    return reference_size ? substitute(l->names, t) : t;
}

bool token_is(token t, const char *text) {
    return (t.kind == TOKEN_WORD || t.kind == TOKEN_SYMBOL) && text_is(t.text, text);
}

bool token_is_reserved(token t) {
    return t.kind == TOKEN_WORD && is_reserved_word(t.text);
}

bool token_is_name(token t) {
    return t.kind == TOKEN_QUOTED_NAME || (t.kind == TOKEN_WORD && !is_reserved_word(t.text));
}

bool token_is_number(token t) {
    return t.kind == TOKEN_INTEGER || t.kind == TOKEN_DECIMAL || t.kind == TOKEN_DOUBLE;
}
