/* page.c - Measures text as a terminal does, and folds it to fit. */
#include "cli/inspect/page.h"

#include <unistd.h>

#include "base/text.h"
#include "base/utf8.h"

#define ELLIPSIS "…"
#define CLAUSE_ENDS ".:;"

const char *printable(arena *a, slice text) {
    buffer out = buffer_in(a);
    append_printable(&out, text);
    return buffer_text(&out);
}

uint32_t take_character(slice *rest) {
    uint32_t c;
    size_t size = utf8_decode(*rest, &c);
    *rest = slice_skip(*rest, MAX(size, 1));
    return size ? c : UTF8_REPLACEMENT_CHARACTER;
}

/* As much as fits, but at least one character. */
static slice start_within(slice text, size_t columns) {
    slice rest = text;
    for (size_t used = 0; rest.size;) {
        const char *end = rest.data;
        used += take_glyph(&rest);
        if (used > columns && end > text.data) return slice_between(text.data, end);
    }
    return text;
}

const char *keep_start(arena *a, const char *text, size_t columns) {
    if (columns_of(slice_of(text)) <= columns) return text;
    buffer out = buffer_in(a);
    buffer_append(&out, start_within(slice_of(text), columns - 1));
    buffer_append_text(&out, ELLIPSIS);
    return buffer_text(&out);
}

const char *keep_end(arena *a, const char *text, size_t columns) {
    slice rest = slice_of(text);
    size_t left = columns_of(rest);
    if (left <= columns) return text;
    while (left >= columns) left -= take_glyph(&rest);
    buffer out = buffer_in(a);
    buffer_printf(&out, ELLIPSIS "%s", rest.data);
    return buffer_text(&out);
}

/* The size of the longest line that fits and ends before a space, or 0. With `marks`, its last
 * character must be one of them. */
static size_t size_before_space(slice text, size_t columns, const char *marks) {
    size_t size = start_within(text, columns).size;
    if (size == text.size) return size;
    while (size && (text.data[size] != ' ' || (marks && !strchr(marks, text.data[size - 1]))))
        size--;
    return size;
}

static slice take_start(slice *rest, size_t size) {
    slice start = {rest->data, size};
    *rest = text_trim(slice_skip(*rest, size));
    return start;
}

slice take_clauses(slice *rest, size_t columns) {
    return take_start(rest, size_before_space(*rest, columns, CLAUSE_ENDS));
}

slice take_words(slice *rest, size_t columns) {
    size_t size = size_before_space(*rest, columns, NULL);
    return take_start(rest, size ? size : start_within(*rest, columns).size);
}

slice take_line(slice *rest, size_t columns) {
    size_t size = size_before_space(*rest, columns, CLAUSE_ENDS);
    if (size <= columns / 3) size = size_before_space(*rest, columns, ",");
    return size > columns / 3 ? take_start(rest, size) : take_words(rest, columns);
}

page page_for_standard_output(arena *a) {
    size_t width = terminal_width(STDOUT_FILENO);
    if (width == 0) width = isatty(STDOUT_FILENO) ? 80 : UNFOLDED;
    return (page){a, buffer_in(a), width, wants_colour(STDOUT_FILENO)};
}

void page_styled(page *p, text_style style, slice text) {
    const char *copy = arena_text(p->arena, text);
    if (copy && *copy) append_styled(&p->text, p->colour, style, copy);
}

static void pad(page *p, const char *text, size_t columns) {
    size_t used = columns_of(slice_of(text));
    if (used < columns) buffer_repeat(&p->text, ' ', columns - used);
}

void page_left(page *p, const char *text, size_t columns) {
    buffer_append_text(&p->text, text);
    pad(p, text, columns);
}

void page_right(page *p, const char *text, size_t columns) {
    pad(p, text, columns);
    buffer_append_text(&p->text, text);
}

void page_end_line(page *p) {
    while (slice_ends_with(buffer_slice(&p->text), " ")) p->text.size--;
    buffer_append_char(&p->text, '\n');
}

void page_heading(page *p, slice text) {
    for (slice rest = slice_of(printable(p->arena, text)); rest.size; page_end_line(p))
        page_styled(p, STYLE_BOLD, take_line(&rest, p->width));
}

void page_paragraph(page *p, slice text) {
    for (slice rest = slice_of(printable(p->arena, text_trim(text))); rest.size; page_end_line(p))
        buffer_append(&p->text, take_line(&rest, p->width));
}
