/* splitter.c - Knows only quotes, comments and semicolons. The lexer will not do, since it stops at
 * what is invalid, and a statement that holds a mistake must still end. */
#include "cli/shell/splitter.h"

#include "base/text.h"
#include "base/utf8.h"

/* A quote that is doubled ends one stretch and begins another, which comes to the same. */
static const struct enclosure {
    const char *opener, *closer;
    bool is_comment;
} enclosures[] = {
    {"'", "'", false},  {"`", "`", false},  {"\"", "\"", false},
    {"--", "\n", true}, {"/*", "*/", true},
};

/* All that an enclosure holds, or else one byte. */
typedef struct stretch {
    size_t size;
    const struct enclosure *enclosure;
    bool is_open;
} stretch;

static stretch first_stretch(slice text) {
    for (const struct enclosure *e = enclosures; e < enclosures + LENGTH(enclosures); e++) {
        if (text.data[0] != e->opener[0] || !slice_starts_with(text, e->opener)) continue;
        slice inside = slice_skip(text, strlen(e->opener));
        const char *end = memmem(inside.data, inside.size, e->closer, strlen(e->closer));
        if (!end) return (stretch){text.size, e, true};
        return (stretch){(size_t)(end - text.data) + strlen(e->closer), e, false};
    }
    return (stretch){.size = 1};
}

static bool is_filler(slice text, stretch s) {
    if (!s.enclosure) return text.data[0] && strchr(" \t\r\n\f;", text.data[0]);
    return s.enclosure->is_comment && (!s.is_open || s.enclosure->closer[0] == '\n');
}

static slice skip_filler(slice text) {
    while (text.size > 0) {
        stretch s = first_stretch(text);
        if (!is_filler(text, s)) break;
        text = slice_skip(text, s.size);
    }
    return text;
}

sql_pos pos_after(sql_pos start, slice text) {
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\n')
            start = (sql_pos){start.line + (start.line < INT32_MAX), 1};
        else if (!utf8_is_continuation(text.data[i]))
            start.column += start.column < INT32_MAX;
    }
    return start;
}

bool split_statement(sql_script *script, sql_script *statement_text) {
    slice rest = skip_filler(script->rest);
    sql_pos start = pos_after(script->pos, slice_between(script->rest.data, rest.data));
    *statement_text = (sql_script){rest, start};
    while (rest.size > 0 && rest.data[0] != ';') rest = slice_skip(rest, first_stretch(rest).size);
    if (rest.size == 0) return false;
    rest = slice_skip(rest, 1);
    statement_text->rest.size -= rest.size;
    *script = (sql_script){rest, pos_after(start, statement_text->rest)};
    return true;
}

bool split_final_statement(sql_script *script, sql_script *statement_text) {
    if (split_statement(script, statement_text)) return true;
    script->rest = slice_skip(script->rest, script->rest.size);
    return statement_text->rest.size > 0;
}

slice open_enclosure(slice text) {
    while (text.size > 0) {
        stretch s = first_stretch(text);
        if (s.is_open) break;
        text = slice_skip(text, s.size);
    }
    return text;
}

shell_word shell_word_of(slice statement_text) {
    slice word = text_trim(statement_text);
    if (slice_ends_with(word, ";")) word = text_trim((slice){word.data, word.size - 1});
    if (text_is(word, "exit") || text_is(word, "quit")) return WORD_EXIT;
    return text_is(word, "help") ? WORD_HELP : WORD_NONE;
}
