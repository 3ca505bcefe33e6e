/* properties_file.c - Follows java.util.Properties.load, but takes UTF-8 as well as Latin-1. */
#include "cli/properties_file.h"

#include "base/text.h"
#include "base/utf8.h"

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f';
}

static slice skip_blanks(slice text) {
    while (text.size && is_blank(text.data[0])) text = slice_skip(text, 1);
    return text;
}

static slice take_line(properties_file *f) {
    slice line = {f->rest.data, 0};
    while (line.size < f->rest.size && line.data[line.size] != '\n' && line.data[line.size] != '\r')
        line.size++;
    f->rest = slice_skip(f->rest, line.size);
    f->rest = slice_skip(f->rest, slice_starts_with(f->rest, "\r\n") ? 2 : MIN(f->rest.size, 1));
    f->lines_taken++;
    return skip_blanks(line);
}

static bool is_continued(slice line) {
    size_t backslashes = 0;
    while (backslashes < line.size && line.data[line.size - 1 - backslashes] == '\\') backslashes++;
    return backslashes % 2 == 1;
}

static void append_as_utf8(buffer *out, slice line) {
    if (utf8_is_valid(line))
        buffer_append(out, line);
    else
        for (size_t i = 0; i < line.size; i++) utf8_append(out, (unsigned char)line.data[i]);
}

/* Joins an entry's lines. `out` stays empty at the end of the file. */
static void take_entry(properties_file *f, buffer *out) {
    while (f->rest.size > 0 && out->size == 0) {
        slice line = take_line(f);
        f->line = f->lines_taken;
        if (slice_starts_with(line, "#") || slice_starts_with(line, "!")) continue;
        for (; is_continued(line); line = take_line(f))
            append_as_utf8(out, (slice){line.data, line.size - 1});
        append_as_utf8(out, line);
    }
}

static slice take_name(slice *entry) {
    slice name = {entry->data, 0};
    for (; name.size < entry->size; name.size++) {
        char c = name.data[name.size];
        if (c == '=' || c == ':' || is_blank(c)) break;
        if (c == '\\' && name.size + 1 < entry->size) name.size++;
    }
    *entry = skip_blanks(slice_skip(*entry, name.size));
    if (slice_starts_with(*entry, "=") || slice_starts_with(*entry, ":"))
        *entry = slice_skip(*entry, 1);
    return name;
}

/* Takes \uXXXX. Returns its UTF-16 unit, or 0 if it is not there. */
static uint32_t take_unit(slice *text) {
    if (text->size < 6 || !slice_starts_with(*text, "\\u")) return 0;
    uint32_t unit = 0;
    for (size_t i = 2; i < 6; i++) {
        int digit = hex_digit_value(text->data[i]);
        if (digit < 0) return 0;
        unit = unit << 4 | (uint32_t)digit;
    }
    *text = slice_skip(*text, 6);
    return unit;
}

static bool take_code_point(slice *text, buffer *out) {
    uint32_t code = take_unit(text);
    if (code == 0 || (code & 0xFC00) == 0xDC00) return false;
    if ((code & 0xFC00) == 0xD800) {
        uint32_t low = take_unit(text);
        if ((low & 0xFC00) != 0xDC00) return false;
        code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
    }
    utf8_append(out, code);
    return true;
}

static char take_character(slice *text) {
    bool is_escape = text->data[0] == '\\' && text->size > 1;
    char c = text->data[is_escape];
    *text = slice_skip(*text, is_escape ? 2 : 1);
    if (!is_escape) return c;
    switch (c) {
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    default: return c;
    }
}

/* Trims the result, as Kafka does to every value. */
static oriel_status unescape(arena *a, slice text, const char **out, oriel_error *err) {
    buffer plain = buffer_in(a);
    while (text.size > 0) {
        if (!slice_starts_with(text, "\\u"))
            buffer_append_char(&plain, take_character(&text));
        else if (!take_code_point(&text, &plain))
            return fail(err, ORIEL_MISUSE,
                        "\\u must begin a character's code, such as \\u00e9; a backslash is \\\\");
    }
    *out = arena_text(a, text_trim(buffer_slice(&plain)));
    return arena_check(a, err);
}

oriel_status properties_file_next(properties_file *f, named_text *out, oriel_error *err) {
    *out = (named_text){0};
    buffer joined = buffer_in(f->arena);
    take_entry(f, &joined);
    TRY(buffer_check(&joined, err));
    slice entry = buffer_slice(&joined);
    if (entry.size == 0) return ORIEL_OK;
    if (memchr(entry.data, '\0', entry.size))
        return fail(err, ORIEL_MISUSE, "this is not text; save the file as UTF-8");
    TRY(unescape(f->arena, take_name(&entry), &out->name, err));
    return unescape(f->arena, entry, &out->text, err);
}
