/* completion.c - The token before the word decides what kind of name to offer. The server is asked
 * at each Tab, so what other clients have made or dropped is never stale. */
#include "cli/shell/completion.h"

#include <stdlib.h>

#include "base/text.h"
#include "base/utf8.h"
#include "cli/shell/splitter.h"
#include "sql/keywords.h"
#include "sql/lexer.h"

enum { MOST_LISTED = 120, GUTTER = 2 };

static const char statement_words[] =
    "ALTER ASSERT CREATE DEFINE DESCRIBE DROP EXIT EXPLAIN HELP INSERT LIST PAUSE PRINT QUIT "
    "RESUME RUN SELECT SET SHOW TERMINATE UNDEFINE UNSET";

static const char inner_words[] =
    "ADVANCE AND ARRAY AS BEGINNING BETWEEN BIGINT BOOLEAN BY BYTES CASE CAST CHANGES DATE DAY "
    "DAYS DECIMAL DEDUPLICATE DELETE DISTINCT DOUBLE ELSE EMIT EMPTY END EVERY EXISTS EXTENDED "
    "FALSE FILL FINAL FOR FROM FULL GRACE GROUP HAVING HEADERS HOPPING HOUR HOURS IF IN INNER "
    "INTEGER INTERVAL IS JOIN KAFKA_TOPIC KEY KEY_FORMAT LEFT LIKE LIMIT MAP MILLISECONDS MINUTE "
    "MINUTES NOT NULL ON OR ORDER OUTER PARTITION PARTITIONS PER PERIOD PRIMARY REPLICAS RETENTION "
    "RIGHT ROWOFFSET ROWPARTITION ROWTIME SECOND SECONDS SELECT SESSION SIZE SLIDING STREAM STRING "
    "STRUCT TABLE THEN TIME TIMESTAMP TIMESTAMP_FORMAT TIMESTAMP_UNIT TOPIC TRUE TUMBLING VALUES "
    "VALUE_FORMAT VALUE_PATTERN VARCHAR WHEN WHERE WINDOW WINDOWEND WINDOWSTART WITH WITHIN";

#define SHOWN_WORDS "ALL FUNCTIONS PROPERTIES QUERIES STREAMS TABLES TOPICS TYPES VARIABLES"

/* Bits. */
enum { SOURCES = 1, QUERIES = 2, TOPICS = 4, FUNCTIONS = 8, COLUMNS = 16 };

/* The first that fits applies. */
static const struct context {
    const char *first, *previous; /* Tokens of the statement; NULL for any. */
    const char *keywords;
    unsigned names;
} contexts[] = {
    {NULL, "SHOW", SHOWN_WORDS, 0},
    {NULL, "LIST", SHOWN_WORDS, 0},
    {"SHOW", "ALL", "TOPICS", 0},
    {"SHOW", NULL, "EXTENDED", 0},
    {NULL, "CREATE", "OR SOURCE STREAM TABLE TYPE", 0},
    {NULL, "DROP", "STREAM TABLE TYPE", 0},
    {NULL, "ALTER", "STREAM TABLE", 0},
    {NULL, "INSERT", "INTO", 0},
    {NULL, "RUN", "SCRIPT", 0},
    {NULL, "EMIT", "CHANGES FINAL", 0},
    {NULL, "WINDOW", "HOPPING SESSION SLIDING TUMBLING", 0},
    {NULL, "DESCRIBE", "FUNCTION STREAMS TABLES", SOURCES},
    {"DESCRIBE", "FUNCTION", "", FUNCTIONS},
    {"DESCRIBE", NULL, "EXTENDED", 0},
    {NULL, "PRINT", "", TOPICS},
    {"PRINT", NULL, "BEGINNING FROM INTERVAL LIMIT", 0},
    {NULL, "EXPLAIN", "CREATE INSERT SELECT", QUERIES},
    {"TERMINATE", NULL, "ALL", QUERIES},
    {"PAUSE", NULL, "ALL", QUERIES},
    {"RESUME", NULL, "ALL", QUERIES},
    {NULL, "FROM", "", SOURCES},
    {NULL, "JOIN", "", SOURCES},
    {NULL, "INTO", "", SOURCES},
    {NULL, "STREAM", "IF", SOURCES},
    {NULL, "TABLE", "IF", SOURCES},
    {NULL, "EXISTS", "", SOURCES},
    {NULL, ".", "ROWTIME WINDOWEND WINDOWSTART", COLUMNS},
    {NULL, NULL, inner_words, COLUMNS | FUNCTIONS},
};

/* A failure to add a choice shows in the arena. */
typedef struct search {
    shell *shell;
    arena *arena;
    slice statement;
    slice stem; /* What was typed, less an opening backquote. */
    bool is_quoted, wants_lower_case;
    completions *found;
} search;

static bool is_word_character(char c) {
    return is_letter(c) || is_digit(c) || c == '_' || (unsigned char)c >= 0x80;
}

static bool has_stem(const search *s, slice name) {
    if (name.size < s->stem.size) return false;
    for (size_t i = 0; i < s->stem.size; i++)
        if (to_upper(name.data[i]) != to_upper(s->stem.data[i])) return false;
    return true;
}

static void add(search *s, const char *word) {
    if (word) (void)APPEND(s->arena, s->found->words, s->found->count, word, &(oriel_error){0});
}

static void offer_word(search *s, slice word) {
    if (s->is_quoted || !has_stem(s, word)) return;
    char *text = arena_text(s->arena, word);
    for (char *c = text; c && *c && s->wants_lower_case; c++) *c = to_lower(*c);
    add(s, text);
}

static void offer_words(search *s, const char *words) {
    for (size_t size; *words; words += size + (words[size] == ' ')) {
        size = strcspn(words, " ");
        offer_word(s, (slice){words, size});
    }
}

static bool is_bare_word(slice name) {
    token t = lexer_next(&(lexer){.rest = name});
    return t.kind == TOKEN_WORD && t.text.size == name.size && !is_reserved_word(name);
}

static bool has_any(slice text, char first, char last) {
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] >= first && text.data[i] <= last) return true;
    return false;
}

static const char *quoted(arena *a, slice name) {
    buffer text = buffer_in(a);
    buffer_append_char(&text, '`');
    for (size_t i = 0; i < name.size; i++)
        buffer_repeat(&text, name.data[i], 1 + (name.data[i] == '`'));
    buffer_append_char(&text, '`');
    return buffer_text(&text);
}

/* A topic's name keeps its case without quotes, unlike any other. */
static void offer_name(search *s, slice name, bool is_topic) {
    buffer shown = buffer_in(s->arena);
    append_printable(&shown, name);
    if (!has_stem(s, name) || !slice_equal(buffer_slice(&shown), name)) return;
    if (s->is_quoted || !is_bare_word(name) || (!is_topic && has_any(name, 'a', 'z')))
        add(s, quoted(s->arena, name));
    else if (is_topic)
        add(s, buffer_text(&shown));
    else
        offer_word(s, name);
}

/* A member of the first entity that answers `sql`, or NULL. */
static const json *ask(search *s, const char *sql, const char *member) {
    const json *entity = NULL;
    if (sql && !signal_watch_asks_to_stop(&s->shell->signals))
        (void)shell_send(s->shell, slice_of(sql), s->arena, &entity, &(oriel_error){0});
    return json_given(entity, member);
}

static const json *first_of(const json *array) {
    return array ? array->first : NULL;
}

static void offer_names(search *s, const json *array, const char *member, bool are_topics) {
    for (const json *item = first_of(array); item; item = item->next)
        offer_name(s, reply_text(item, member), are_topics);
}

/* Offers the columns of the sources that the statement names, and says whether there were any. */
static bool offer_named_columns(search *s) {
    bool has_source = false;
    lexer l = {.rest = s->statement};
    for (token before = {0}, t; (t = lexer_next(&l)).text.size > 0; before = t) {
        if (!token_is_name(t) ||
            !(token_is(before, "FROM") || token_is(before, "JOIN") || token_is(before, "INTO")))
            continue;
        const char *sql = arena_printf(s->arena, "DESCRIBE %.*s;", SLICE_ARGS(t.text));
        const json *source = ask(s, sql, "sourceDescription");
        offer_names(s, json_given(source, "fields"), "name", false);
        has_source |= source != NULL;
    }
    return has_source;
}

static void offer_columns(search *s) {
    static const char *const questions[] = {"DESCRIBE STREAMS;", "DESCRIBE TABLES;"};
    if (offer_named_columns(s)) return;
    for (size_t i = 0; i < LENGTH(questions); i++)
        for (const json *source = first_of(ask(s, questions[i], "sourceDescriptions")); source;
             source = source->next)
            offer_names(s, json_given(source, "fields"), "name", false);
}

static void offer_in_context(search *s, const struct context *c) {
    if (c->names & COLUMNS) offer_columns(s);
    if (c->names & COLUMNS && s->stem.size == 0) return; /* They would drown in the rest. */
    offer_words(s, c->keywords);
    if (c->names & SOURCES) {
        offer_names(s, ask(s, "SHOW STREAMS;", "streams"), "name", false);
        offer_names(s, ask(s, "SHOW TABLES;", "tables"), "name", false);
    }
    if (c->names & QUERIES) offer_names(s, ask(s, "SHOW QUERIES;", "queries"), "id", false);
    if (c->names & TOPICS) offer_names(s, ask(s, "SHOW TOPICS;", "topics"), "name", true);
    if (c->names & FUNCTIONS)
        for (const json *f = first_of(ask(s, "SHOW FUNCTIONS;", "functions")); f; f = f->next)
            offer_word(s, reply_text(f, "name"));
}

/* `lead` is the statement up to the word. */
static void offer_after(search *s, slice lead) {
    lexer l = {.rest = lead};
    token first = lexer_next(&l), previous = first;
    if (first.kind == TOKEN_END) {
        offer_words(s, statement_words);
        return;
    }
    for (token t = first; t.text.size > 0; t = lexer_next(&l)) previous = t;
    const struct context *c = contexts;
    while ((c->first && !token_is(first, c->first)) ||
           (c->previous && !token_is(previous, c->previous)))
        c++;
    offer_in_context(s, c);
}

/* The statement that the cursor is in, from the end of the one before it. */
static slice statement_around(slice text, const char *cursor) {
    sql_script script = sql_script_of(text), next;
    for (const char *start = text.data;; start = script.rest.data) {
        if (!split_statement(&script, &next)) return slice_between(start, text.data + text.size);
        if (script.rest.data > cursor) return slice_between(start, script.rest.data);
    }
}

static int compare_words(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void settle(completions *found) {
    if (found->count == 0) return;
    qsort((void *)found->words, found->count, sizeof found->words[0], compare_words);
    size_t count = 1;
    for (size_t i = 1; i < found->count; i++)
        if (strcmp(found->words[i], found->words[count - 1]) != 0)
            found->words[count++] = found->words[i];
    found->count = count;
    const char *first = found->words[0], *last = found->words[count - 1];
    size_t size = 0;
    while (first[size] && first[size] == last[size]) size++;
    found->shared = utf8_cut(slice_of(first), size);
}

oriel_status complete(shell *sh, slice text, size_t cursor, arena *a, completions *out,
                      oriel_error *err) {
    const char *end = text.data + cursor, *start = end;
    search s = {.shell = sh, .arena = a, .statement = statement_around(text, end), .found = out};
    slice open = open_enclosure(slice_between(s.statement.data, end));
    s.is_quoted = slice_starts_with(open, "`");
    while (start > text.data && is_word_character(start[-1])) start--;
    *out = (completions){.typed = s.is_quoted ? open : slice_between(start, end)};
    if (open.size > 0 && !s.is_quoted) return ORIEL_OK;
    s.stem = slice_skip(out->typed, s.is_quoted);
    s.wants_lower_case = has_any(s.stem, 'a', 'z');
    offer_after(&s, slice_between(s.statement.data, out->typed.data));
    settle(out);
    return arena_check(a, err);
}

static size_t width_of(const char *word) {
    buffer unused = {0};
    size_t width = append_printable(&unused, slice_of(word));
    buffer_release(&unused);
    return width;
}

void append_completions(buffer *out, const completions *found, size_t width) {
    size_t count = MIN(found->count, MOST_LISTED), pitch = GUTTER;
    for (size_t i = 0; i < count; i++) pitch = MAX(pitch, width_of(found->words[i]) + GUTTER);
    size_t per_line = MAX(width / pitch, 1), line_count = (count + per_line - 1) / per_line;
    for (size_t line = 0; line < line_count; line++) {
        for (size_t i = line; i < count; i += line_count) {
            buffer_append_text(out, found->words[i]);
            if (i + line_count < count) buffer_repeat(out, ' ', pitch - width_of(found->words[i]));
        }
        buffer_append_char(out, '\n');
    }
    if (count < found->count) buffer_printf(out, "and %zu more\n", found->count - count);
}
