/* file_framing.c - Finds the ends of CSV records and JSON values without parsing them. A record
 * that is broken ends as soon as that shows, so that it takes no others with it. */
#include "format/file_framing.h"

/* A quote that is still open after this much is a stray one. */
enum { LONGEST_QUOTED_BYTES = 16 << 20 };

static const char *find(const char *from, const char *end, char c) {
    return memchr(from, c, (size_t)(end - from));
}

static const char *find_last(const char *from, const char *end, char c) {
    return memrchr(from, c, (size_t)(end - from));
}

/* CSV text that starts with a record. */
typedef struct csv_text {
    const char *start, *end;
    char delimiter;
    bool is_last;
} csv_text;

static bool starts_field(const csv_text *t, const char *at) {
    return at == t->start || at[-1] == t->delimiter || at[-1] == '\n';
}

static bool ends_field(const csv_text *t, char c) {
    return c == t->delimiter || c == '\n' || c == '\r';
}

/* The next quote before `limit` that is not doubled, or NULL. */
static const char *find_closer(const csv_text *t, const char *at, const char *limit) {
    for (; at < limit && (at = find(at, limit, '"')); at += 2)
        if (at + 1 == t->end || at[1] != '"') return at;
    return NULL;
}

/* The newline that ends a record, from a place in it that is outside quotes. NULL if only more text
 * can tell. A quote holds line breaks only if it is closed at the end of a field. */
static const char *csv_record_end(const csv_text *t, const char *at) {
    const char *newline = find(at, t->end, '\n');
    for (const char *quote; newline && (quote = find(at, newline, '"'));) {
        at = quote + 1;
        if (!starts_field(t, quote)) continue;
        const char *limit = at + MIN(t->end - at, LONGEST_QUOTED_BYTES);
        const char *closer = find_closer(t, at, limit);
        if (!closer) return t->is_last || limit < t->end ? newline : NULL;
        at = closer + 1;
        if (closer < newline) continue;
        while (at < t->end && *at == ' ' && t->delimiter != ' ') at++;
        if (at == t->end) return NULL;
        if (!ends_field(t, *at)) break;
        newline = find(at, t->end, '\n');
    }
    return newline;
}

/* The end of the last whole record after `at`, which is outside quotes; or NULL. The text ends in a
 * newline. */
static const char *pass_csv_records(const csv_text *t, const char *at) {
    const char *whole = NULL;
    for (const char *quote; (quote = find(at, t->end, '"'));) {
        const char *newline = find_last(at, quote, '\n');
        if (newline) whole = newline + 1;
        newline = csv_record_end(t, quote);
        if (!newline) return whole;
        at = whole = newline + 1;
    }
    return t->end;
}

/* A lone quote that ends a field and does not start it is followed by text outside quotes, whatever
 * came before. So most blocks are cut after a look at their last lines. */
static size_t csv_whole_size(const csv_text *t) {
    const char *quote = find_last(t->start, t->end, '"');
    if (!quote) return (size_t)(t->end - t->start);
    while (quote && (starts_field(t, quote) || quote[-1] == '"' || !ends_field(t, quote[1])))
        quote = find_last(t->start, quote, '"');
    const char *whole = quote ? pass_csv_records(t, quote + 1) : NULL;
    if (!whole) whole = pass_csv_records(t, t->start);
    return whole ? (size_t)(whole - t->start) : 0;
}

static bool is_between_values(char c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == ',' || c == '[' || c == ']';
}

/* From an opening quote to the closing one, or to the newline that shows it to be missing. */
static size_t find_string_end(slice text, size_t at) {
    for (at++; at < text.size && text.data[at] != '"' && text.data[at] != '\n'; at++)
        if (text.data[at] == '\\' && at + 1 < text.size && text.data[at + 1] != '\n') at++;
    return at;
}

/* Whether a brace must open the next record, as the one at hand cannot take an object here. */
static bool is_next_record(size_t depth, char last_mark, char before) {
    if (last_mark == ':') return false;
    return depth == 1 || (before == '\n' && last_mark != ',' && last_mark != '[');
}

/* This and the next give 0 if only more text can tell. */
static size_t object_size(slice text) {
    size_t depth = 1;
    char last_mark = '{';
    for (size_t i = 1; i < text.size; i++) {
        char c = text.data[i];
        if ((unsigned char)c <= ' ') continue;
        if (c == '{' && is_next_record(depth, last_mark, text.data[i - 1])) return i;
        if (c == '"')
            i = find_string_end(text, i);
        else if (c == '{' || c == '[')
            depth++;
        else if ((c == '}' || c == ']') && --depth == 0)
            return i + 1;
        last_mark = c;
    }
    return 0;
}

static size_t other_value_size(slice text) {
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '"') i = find_string_end(text, i);
        if (i > 0 && i < text.size && strchr("\n,]{", text.data[i])) return i;
    }
    return 0;
}

static bool take_json_value(slice *rest, bool is_last, slice *record) {
    while (rest->size > 0 && is_between_values(rest->data[0])) *rest = slice_skip(*rest, 1);
    if (rest->size == 0) return false;
    size_t size = rest->data[0] == '{' ? object_size(*rest) : other_value_size(*rest);
    if (size == 0 && !is_last) return false;
    *record = (slice){rest->data, size ? size : rest->size};
    *rest = slice_skip(*rest, record->size);
    return true;
}

bool record_take(const file_dialect *dialect, slice *rest, bool is_last, slice *record) {
    if (framing_is_json(dialect->framing)) return take_json_value(rest, is_last, record);
    csv_text t = {rest->data, rest->data + rest->size, dialect->delimiter, is_last};
    const char *newline =
        dialect->framing == FRAME_CSV ? csv_record_end(&t, t.start) : find(t.start, t.end, '\n');
    if (!newline) return false;
    *record = slice_between(t.start, newline);
    *rest = slice_between(newline + 1, t.end);
    return true;
}

size_t records_whole_size(const file_dialect *dialect, slice text, bool is_last) {
    if (framing_is_json(dialect->framing)) {
        slice rest = text, record;
        while (take_json_value(&rest, is_last, &record)) continue;
        return text.size - rest.size;
    }
    const char *newline = memrchr(text.data, '\n', text.size);
    if (!newline) return 0;
    if (dialect->framing == FRAME_LINES) return (size_t)(newline + 1 - text.data);
    return csv_whole_size(&(csv_text){text.data, newline + 1, dialect->delimiter, is_last});
}
