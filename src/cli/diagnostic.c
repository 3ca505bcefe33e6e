/* diagnostic.c - Errors and warnings, laid out as compilers do so that editors can follow them:
 *
 *     orders.sql:3:8: error: unknown column ZIP; did you mean ZIPCODE?
 *         3 | SELECT zip FROM orders;
 *           |        ^
 */
#include <unistd.h>

#include "base/glyphs.h"
#include "base/utf8.h"
#include "cli/cli.h"
#include "sql/secrets.h"

/* A longer line is cut down to the part around the caret. */
enum { SHOWN_CHARACTERS = 100, SHOWN_AFTER_CARET = 30 };

static const char ellipsis[] = "...";
static const char tab_as_spaces[] = "    ";

/* Finds a line by its number, and leaves out its ending. */
static bool find_line(slice text, int32_t number, slice *line) {
    for (;;) {
        const char *end = text.size ? memchr(text.data, '\n', text.size) : NULL;
        *line = end ? slice_between(text.data, end) : text;
        if (--number == 0) break;
        if (!end) return false;
        text = slice_skip(text, line->size + 1);
    }
    if (slice_ends_with(*line, "\r")) line->size--;
    return true;
}

static size_t count_characters(slice text) {
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) count += !utf8_is_continuation(text.data[i]);
    return count;
}

/* Takes up to `count` characters from the start of `text`. */
static slice take_characters(slice *text, size_t count) {
    size_t size = 0;
    for (; count && size < text->size; count--) {
        size++;
        while (size < text->size && utf8_is_continuation(text->data[size])) size++;
    }
    slice taken = {text->data, size};
    *text = slice_skip(*text, size);
    return taken;
}

/* Returns how many columns the code fills. A tab's width would depend on the terminal. */
static size_t append_code(buffer *out, slice code) {
    size_t start = out->size;
    while (code.size) {
        slice character = take_characters(&code, 1);
        bool is_tab = character.data[0] == '\t';
        append_printable(out, is_tab ? slice_of(tab_as_spaces) : character);
    }
    return columns_of(slice_skip(buffer_slice(out), start));
}

static void append_excerpt(buffer *out, bool colour, slice line, sql_pos at) {
    size_t length = count_characters(line);
    size_t caret = MIN((size_t)MAX(at.column, 1) - 1, length);
    size_t end = MIN(length, MAX(caret + SHOWN_AFTER_CARET, SHOWN_CHARACTERS));
    size_t start = end > SHOWN_CHARACTERS ? end - SHOWN_CHARACTERS : 0;

    size_t line_start = out->size;
    buffer_printf(out, "%5d ", at.line);
    size_t gutter = out->size - line_start;
    buffer_append_text(out, "| ");
    take_characters(&line, start);
    size_t indent = start ? append_code(out, slice_of(ellipsis)) : 0;
    indent += append_code(out, take_characters(&line, caret - start));
    append_code(out, take_characters(&line, end - caret));
    buffer_printf(out, "%s\n", line.size ? ellipsis : "");

    buffer_repeat(out, ' ', gutter);
    buffer_append_text(out, "| ");
    buffer_repeat(out, ' ', indent);
    append_styled(out, colour, STYLE_GREEN, "^");
    buffer_append_char(out, '\n');
}

/* Copies a line of `sql` with an asterisk for each character of a secret, so columns stay put. */
static void append_without_secrets(buffer *out, slice sql, slice line) {
    const char *end = line.data + line.size;
    slice secret;
    while (sql_next_secret(&sql, &secret) && secret.data < end) {
        const char *from = MAX(secret.data, line.data), *to = MIN(secret.data + secret.size, end);
        if (from >= to) continue;
        buffer_append(out, slice_between(line.data, from));
        buffer_repeat(out, '*', count_characters(slice_between(from, to)));
        line = slice_between(to, end);
    }
    buffer_append(out, line);
}

static void append_source(buffer *out, bool colour, slice sql, sql_pos at) {
    slice line;
    if (!find_line(sql, at.line, &line)) return;
    buffer shown = {0};
    append_without_secrets(&shown, sql, line);
    append_excerpt(out, colour, buffer_slice(&shown), at);
    buffer_release(&shown);
}

void print_diagnostic(severity level, const sql_file *file, sql_pos at, const char *message) {
    bool colour = wants_colour(STDERR_FILENO);
    bool has_place = file && at.line > 0;
    buffer out = {0};
    if (has_place && file->name) {
        append_printable(&out, slice_of(file->name));
        buffer_printf(&out, ":%d:%d: ", at.line, at.column);
    }
    if (level == SEVERITY_ERROR)
        append_styled(&out, colour, STYLE_RED, "error: ");
    else
        append_styled(&out, colour, STYLE_YELLOW, "warning: ");
    append_printable(&out, slice_of(message));
    buffer_append_char(&out, '\n');
    if (has_place) append_source(&out, colour, file->text, at);
    print_and_release(&out);
}

int report_status(oriel_status status, const sql_file *file, const oriel_error *err) {
    if (status != ORIEL_OK)
        print_diagnostic(SEVERITY_ERROR, file, (sql_pos){err->line, err->column}, err->message);
    return exit_code_of(status);
}
