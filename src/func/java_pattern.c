/* java_pattern.c - Rewrites the few things that Java and PCRE2 spell differently.
 *
 *     \u00e9                \x{e9}
 *     \p{Alpha}             [[:alpha:]]
 *     \p{IsLatin}           \p{Latin}
 *     [\w-.]                [\w\-.]
 *     [a-z&&[^aeiou]]       a lookahead for each side of the &&, then any character
 *     (?iu)                 (?i)
 */
#include "func/java_pattern.h"

#include "base/take.h"
#include "func/text_units.h"

enum { MAX_CLASS_DEPTH = 32 };

#define NEVER "(?!)"
#define ANY_CHARACTER "(?s:.)"

typedef struct translation {
    slice rest;
    buffer *out;
    bool wants_unicode_classes;
} translation;

static const char *const posix_classes[] = {
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit",  "graph",
    "lower", "print", "punct", "space", "upper", "xdigit",
};

static void emit(translation *t, const char *text) {
    buffer_append_text(t->out, text);
}

static void copy(translation *t, size_t size) {
    size = MIN(size, t->rest.size);
    buffer_append(t->out, (slice){t->rest.data, size});
    t->rest = slice_skip(t->rest, size);
}

/* From \p{ or \P{ on. */
static void translate_property(translation *t, bool is_in_class) {
    const char *end = memchr(t->rest.data, '}', t->rest.size);
    if (!end) {
        copy(t, t->rest.size);
        return;
    }
    char letter = t->rest.data[1];
    slice name = slice_between(t->rest.data + strlen("\\p{"), end);
    t->rest = slice_skip(t->rest, name.size + strlen("\\p{}"));
    for (size_t i = 0; i < LENGTH(posix_classes); i++) {
        if (!text_is(name, posix_classes[i])) continue;
        buffer_printf(t->out, is_in_class ? "[:%s%s:]" : "[[:%s%s:]]", letter == 'P' ? "^" : "",
                      posix_classes[i]);
        return;
    }
    if (slice_starts_with(name, "Is")) name = slice_skip(name, strlen("Is"));
    if (text_is(name, "Letter")) name = slice_of("L");
    buffer_printf(t->out, "\\%c{%.*s}", letter, SLICE_ARGS(name));
}

/* The size of the escape that `text` starts with, as far as brackets inside it must be passed. */
static size_t escape_size(slice text) {
    if (!slice_starts_with(text, "\\Q"))
        return MIN(text.size, slice_starts_with(text, "\\c") ? 3U : 2U);
    const char *end = memmem(text.data, text.size, "\\E", 2);
    return end ? (size_t)(end - text.data) + 2 : text.size;
}

static void translate_escape(translation *t, bool is_in_class) {
    bool is_class = t->rest.size > 1 && t->rest.data[1] && strchr("dDwWsShHvVpP", t->rest.data[1]);
    uint32_t code_point;
    if (take_unicode_escape(&t->rest, &code_point))
        buffer_printf(t->out, "\\x{%x}", code_point);
    else if (slice_starts_with(t->rest, "\\p{") || slice_starts_with(t->rest, "\\P{"))
        translate_property(t, is_in_class);
    else
        copy(t, escape_size(t->rest));
    if (is_in_class && is_class && take_char(&t->rest, '-')) emit(t, "\\-");
}

static bool at_class_syntax(slice text) {
    return text.size == 0 || text.data[0] == '[' || text.data[0] == ']' ||
           slice_starts_with(text, "&&");
}

/* The characters and ranges of a class up to its next bracket or &&. The first is taken even if it
 * is a ], as at the start of a class. */
static void translate_members(translation *t) {
    do {
        if (t->rest.data[0] == '\\') {
            translate_escape(t, true);
            continue;
        }
        /* PCRE2 gives these a meaning at the start of a class. */
        if (t->rest.data[0] && strchr("^]:.=", t->rest.data[0])) emit(t, "\\");
        copy(t, 1);
    } while (!at_class_syntax(t->rest));
}

/* Whether the inside of a class, which `text` starts with, has neither a class nor && in it. */
static bool is_simple_class(slice text) {
    bool is_first_a_member = take_char(&text, ']');
    if (!is_first_a_member && at_class_syntax(text)) return false;
    while (!at_class_syntax(text))
        text = slice_skip(text, text.data[0] == '\\' ? escape_size(text) : 1);
    return take_char(&text, ']');
}

static void translate_class(translation *t, int depth);

/* A lookahead for one side of &&: any of its members and inner classes. */
static void translate_union(translation *t, int depth, bool is_first) {
    emit(t, "(?=" NEVER);
    while (t->rest.size && !slice_starts_with(t->rest, "&&") &&
           (is_first || t->rest.data[0] != ']')) {
        emit(t, "|");
        if (take_char(&t->rest, '[')) {
            translate_class(t, depth + 1);
        } else {
            emit(t, "[");
            translate_members(t);
            emit(t, "]");
        }
        is_first = false;
    }
    emit(t, ")");
}

/* From after the opening bracket. */
static void translate_class(translation *t, int depth) {
    bool is_negated = take_char(&t->rest, '^');
    if (depth > MAX_CLASS_DEPTH) t->rest.size = 0;
    if (is_simple_class(t->rest)) {
        emit(t, is_negated ? "[^" : "[");
        translate_members(t);
        copy(t, 1);
        return;
    }
    emit(t, is_negated ? "(?:(?!" : "(?:(?=");
    translate_union(t, depth, true);
    while (take_word(&t->rest, slice_of("&&"))) translate_union(t, depth, false);
    emit(t, take_char(&t->rest, ']') ? ")" ANY_CHARACTER ")" : "[");
}

/* From after (?. PCRE2 always folds case by Unicode, has no d, and means another thing by U. */
static void translate_flags(translation *t) {
    emit(t, "(?");
    while (t->rest.size && (is_letter(t->rest.data[0]) || t->rest.data[0] == '-')) {
        char flag = t->rest.data[0];
        t->rest = slice_skip(t->rest, 1);
        if (flag == 'U') t->wants_unicode_classes = true;
        if (flag != 'U' && flag != 'u' && flag != 'd') buffer_append_char(t->out, flag);
    }
}

void java_pattern_translate(buffer *out, slice pattern, bool *wants_unicode_classes) {
    translation t = {.rest = pattern, .out = out};
    while (t.rest.size) {
        if (t.rest.data[0] == '\\')
            translate_escape(&t, false);
        else if (take_char(&t.rest, '['))
            translate_class(&t, 1);
        else if (take_word(&t.rest, slice_of("(?")))
            translate_flags(&t);
        else
            copy(&t, 1);
    }
    *wants_unicode_classes = t.wants_unicode_classes;
}
