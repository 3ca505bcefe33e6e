/* csv_fields.c - The grammar of a CSV field. It needs no padding. */
#include "format/csv_fields.h"

static bool at_field_end(const csv_cursor *c) {
    if (c->rest.size == 0) return true;
    char next = c->rest.data[0];
    return next == c->delimiter || next == '\r' || next == '\n';
}

static slice take_unquoted(csv_cursor *c) {
    const char *start = c->rest.data;
    while (!at_field_end(c)) c->rest = slice_skip(c->rest, 1);
    return slice_between(start, c->rest.data);
}

static const char *take_quoted(csv_cursor *c, slice *text) {
    buffer undoubled = buffer_in(c->arena);
    do {
        c->rest = slice_skip(c->rest, 1);
        const char *quote = memchr(c->rest.data, '"', c->rest.size);
        if (!quote) return "its opening quote is not closed";
        *text = slice_between(c->rest.data, quote);
        c->rest = slice_skip(c->rest, text->size + 1);
        bool is_doubled = slice_starts_with(c->rest, "\"");
        if (is_doubled || undoubled.size > 0)
            buffer_append(&undoubled, (slice){text->data, text->size + is_doubled});
    } while (slice_starts_with(c->rest, "\""));
    if (undoubled.size > 0) *text = buffer_slice(&undoubled);

    for (; !at_field_end(c); c->rest = slice_skip(c->rest, 1))
        if (c->rest.data[0] != ' ' && c->rest.data[0] != '\t')
            return "there is text after its closing quote";
    return NULL;
}

const char *csv_take_field(csv_cursor *c, csv_field *out) {
    bool is_padded = c->is_padded && c->delimiter != ' ';
    while (is_padded && slice_starts_with(c->rest, " ")) c->rest = slice_skip(c->rest, 1);
    out->is_quoted = slice_starts_with(c->rest, "\"");
    if (out->is_quoted) {
        const char *problem = take_quoted(c, &out->text);
        if (problem) return problem;
    } else {
        out->text = take_unquoted(c);
        while (is_padded && slice_ends_with(out->text, " ")) out->text.size--;
    }
    c->has_ended = c->rest.size == 0 || c->rest.data[0] != c->delimiter;
    if (!c->has_ended) c->rest = slice_skip(c->rest, 1);
    return NULL;
}
