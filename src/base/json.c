/* json.c - Parses JSON into a tree, and writes it back. */
#include "base/json.h"

#include "base/json_scan.h"
#include "base/utf8.h"

/* The scanner needs padding, so it reads a copy. The tree points into the original. */
typedef struct parser {
    json_cursor cursor;
    const char *copy, *original;
    arena *arena;
    oriel_error *err;
} parser;

static slice in_original(const parser *p, slice copied) {
    return (slice){p->original + (copied.data - p->copy), copied.size};
}

static void append_place(const parser *p) {
    size_t line = 1, column = 1;
    for (const char *at = p->copy; at < p->cursor.at; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + !utf8_is_continuation(*at);
    }
    if (line > 1)
        error_append(p->err, " at line %zu, column %zu", line, column);
    else
        error_append(p->err, " at column %zu", column);
}

static oriel_status malformed(const parser *p, const char *cause) {
    error_set(p->err, NO_POS, "invalid JSON: %s", cause);
    append_place(p);
    return ORIEL_BAD_DATA;
}

static oriel_status expected(const parser *p, const char *what) {
    error_set(p->err, NO_POS, "invalid JSON: expected %s but found ", what);
    unsigned char found = (unsigned char)*p->cursor.at;
    if (p->cursor.at == p->cursor.end)
        error_append(p->err, "the end");
    else if (found >= ' ' && found <= '~')
        error_append(p->err, "'%c'", found);
    else
        error_append(p->err, "byte 0x%02X", found);
    append_place(p);
    return ORIEL_BAD_DATA;
}

static oriel_status parse_string(parser *p, slice *text) {
    json_cursor *c = &p->cursor;
    json_string string;
    if (json_take_string(c, CPU_BASELINE, &string)) {
        *text =
            string.has_escapes ? json_string_text(string, p->arena) : in_original(p, string.raw);
        return arena_check(p->arena, p->err);
    }
    if (c->at == c->end) return expected(p, "a closing quote");
    if (*c->at == '\\') return malformed(p, "a bad escape");
    if ((unsigned char)*c->at < ' ') return malformed(p, "a control character in a string");
    return malformed(p, "a byte that is not UTF-8");
}

static oriel_status parse_number(parser *p) {
    json_number number;
    if (json_take_number(&p->cursor, CPU_BASELINE, &number)) return ORIEL_OK;
    if (is_digit(*p->cursor.at)) return malformed(p, "a number with a leading zero");
    return expected(p, "a digit");
}

static oriel_status parse_name(parser *p, slice *name) {
    if (!json_take(&p->cursor, '"')) return expected(p, "a name in double quotes");
    TRY(parse_string(p, name));
    return json_take(&p->cursor, ':') ? ORIEL_OK : expected(p, "':'");
}

static oriel_status parse_value(parser *p, int depth, json *node);

static oriel_status parse_children(parser *p, int depth, json *parent) {
    if (depth == JSON_MAX_DEPTH) return malformed(p, "nesting over 500 levels deep");
    bool is_object = parent->kind == JSON_OBJECT;
    char closer = is_object ? '}' : ']';
    if (json_take(&p->cursor, closer)) return ORIEL_OK;
    json **link = &parent->first;
    do {
        json *child;
        TRY(ALLOCATE(p->arena, child, 1, p->err));
        if (is_object) TRY(parse_name(p, &child->name));
        TRY(parse_value(p, depth + 1, child));
        *link = child;
        link = &child->next;
        parent->count++;
    } while (json_take(&p->cursor, ','));
    if (json_take(&p->cursor, closer)) return ORIEL_OK;
    return expected(p, is_object ? "',' or '}'" : "',' or ']'");
}

static oriel_status parse_value(parser *p, int depth, json *node) {
    json_cursor *c = &p->cursor;
    json_skip_space(c);
    const char *start = c->at;
    if (json_take(c, '"')) {
        node->kind = JSON_STRING;
        TRY(parse_string(p, &node->text));
    } else if (json_take(c, '{') || json_take(c, '[')) {
        node->kind = *start == '{' ? JSON_OBJECT : JSON_ARRAY;
        TRY(parse_children(p, depth, node));
    } else if (*start == '-' || is_digit(*start)) {
        node->kind = JSON_NUMBER;
        TRY(parse_number(p));
    } else if (json_take_word(c, "true")) {
        node->kind = JSON_TRUE;
    } else if (json_take_word(c, "false")) {
        node->kind = JSON_FALSE;
    } else if (!json_take_word(c, "null")) {
        return expected(p, "a value");
    }
    node->source = in_original(p, slice_between(start, c->at));
    if (node->kind != JSON_STRING) node->text = node->source;
    return ORIEL_OK;
}

static oriel_status parse_document(arena *a, slice text, bool ignores_rest, const json **out,
                                   oriel_error *err) {
    slice copy = scan_padded_copy(a, text);
    if (!copy.data) return fail_nomem(err);
    parser p = {{copy.data, copy.data + copy.size}, copy.data, text.data, a, err};
    json *root;
    TRY(ALLOCATE(a, root, 1, err));
    TRY(parse_value(&p, 0, root));
    bool is_closed = root->kind >= JSON_STRING || (unsigned char)*p.cursor.at <= ' ';
    if (!(ignores_rest && is_closed) && !json_take_end(&p.cursor)) return expected(&p, "the end");
    *out = root;
    return ORIEL_OK;
}

oriel_status json_parse(arena *a, slice text, const json **out, oriel_error *err) {
    return parse_document(a, text, false, out, err);
}

oriel_status json_parse_first(arena *a, slice text, const json **out, oriel_error *err) {
    return parse_document(a, text, true, out, err);
}

const json *json_member(const json *object, slice name) {
    if (!object || object->kind != JSON_OBJECT) return NULL;
    const json *found = NULL;
    for (const json *member = object->first; member; member = member->next)
        if (slice_equal(member->name, name)) found = member;
    return found;
}

const json *json_given(const json *object, const char *name) {
    const json *member = json_member(object, slice_of(name));
    return member && member->kind != JSON_NULL ? member : NULL;
}

void json_append_with(buffer *out, const json *node, json_number_writer *append_number) {
    if (node->kind == JSON_STRING) {
        json_append_string(out, node->text);
    } else if (node->kind == JSON_NUMBER) {
        append_number(out, node->source);
    } else if (node->kind == JSON_ARRAY || node->kind == JSON_OBJECT) {
        bool is_object = node->kind == JSON_OBJECT;
        buffer_append_char(out, is_object ? '{' : '[');
        for (const json *child = node->first; child; child = child->next) {
            if (is_object) {
                json_append_string(out, child->name);
                buffer_append_char(out, ':');
            }
            json_append_with(out, child, append_number);
            if (child->next) buffer_append_char(out, ',');
        }
        buffer_append_char(out, is_object ? '}' : ']');
    } else {
        buffer_append(out, node->source);
    }
}

void json_append(buffer *out, const json *node) {
    json_append_with(out, node, buffer_append);
}

/* Copies `text` up to the first byte that needs an escape, and returns how far that is. */
static size_t copy_unescaped(char *to, slice text) {
    size_t i = 0;
    for (; i + WORD_BYTES <= text.size; i += WORD_BYTES) {
        uint64_t word = load_le64(text.data + i);
        if (word_mark_below(word, ' ') | word_mark_equal(word, '"') | word_mark_equal(word, '\\'))
            break;
        memcpy(to + i, text.data + i, WORD_BYTES);
    }
    for (; i < text.size; i++) {
        char c = text.data[i];
        if ((unsigned char)c < ' ' || c == '"' || c == '\\') break;
        to[i] = c;
    }
    return i;
}

static void append_escape(buffer *out, char c) {
    switch (c) {
    case '"': buffer_append_text(out, "\\\""); break;
    case '\\': buffer_append_text(out, "\\\\"); break;
    case '\b': buffer_append_text(out, "\\b"); break;
    case '\f': buffer_append_text(out, "\\f"); break;
    case '\n': buffer_append_text(out, "\\n"); break;
    case '\r': buffer_append_text(out, "\\r"); break;
    case '\t': buffer_append_text(out, "\\t"); break;
    default: buffer_printf(out, "\\u%04X", (unsigned)c);
    }
}

void json_append_string(buffer *out, slice text) {
    buffer_append_char(out, '"');
    for (char *to; (to = buffer_reserve(out, text.size + 1));) {
        size_t copied = copy_unescaped(to, text);
        out->size += copied;
        if (copied == text.size) break;
        append_escape(out, text.data[copied]);
        text = slice_skip(text, copied + 1);
    }
    buffer_append_char(out, '"');
}
