/* csv_output.c - Rows as RFC 4180 CSV under a header, with \n for a line break.
 *
 * NULL is an empty field and the empty string is "", so the two can be told apart. */
#include <utf8proc.h>

#include "base/text.h"
#include "base/utf8.h"
#include "format/csv_quoting.h"
#include "format/json_writer.h"
#include "format/row_writer_class.h"

typedef struct csv_output {
    row_writer base;
    row_template layout;
    char delimiter;
    bool scalars_may_clash; /* Whether a number or a time can hold the delimiter. */
    bool has_header;        /* Whether it is written yet. */
    slice live_ending, deleted_ending;
} csv_output;

/* East Asian spreadsheets take the full-width forms of the signs too. */
static bool is_formula_sign(uint32_t c) {
    enum { FULL_WIDTH_OFFSET = 0xFEE0 };
    if (c > FULL_WIDTH_OFFSET) c -= FULL_WIDTH_OFFSET;
    return c == '=' || c == '+' || c == '-' || c == '@';
}

static bool is_invisible(uint32_t c) {
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)c);
    return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_CC ||
           category == UTF8PROC_CATEGORY_CF;
}

/* A spreadsheet may trim a field before it looks for a sign. */
static NEVER_INLINE bool may_be_formula(slice text) {
    if (text.data[0] == '\t' || text.data[0] == '\r') return true;
    uint32_t c;
    for (size_t size; text.size > 0 && (size = utf8_decode(text, &c)) > 0;
         text = slice_skip(text, size))
        if (!is_invisible(c)) return is_formula_sign(c);
    return false;
}

static inline bool needs_quotes(const csv_output *w, slice text) {
    return text.size == 0 || csv_has_special(text, w->delimiter);
}

static inline bool needs_apostrophe(const csv_output *w, slice text) {
    if (text.size == 0 || LIKELY(is_letter(text.data[0]) || is_digit(text.data[0]))) return false;
    return !w->base.options.exact_csv && may_be_formula(text);
}

/* The base64 of BYTES starts with + if their first six bits are these. */
static bool field_needs_apostrophe(const csv_output *w, value v) {
    enum { BASE64_PLUS = 62 };
    if (v.kind == TYPE_STRING) return needs_apostrophe(w, value_slice(v));
    if (v.kind != TYPE_BYTES || w->base.options.exact_csv) return false;
    slice bytes = value_slice(v);
    return bytes.size > 0 && (unsigned char)bytes.data[0] >> 2 == BASE64_PLUS;
}

static void append_field(const csv_output *w, value v, const sql_type *type, buffer *out) {
    size_t start = out->size;
    if (field_needs_apostrophe(w, v)) buffer_append_char(out, '\'');
    if (kind_is_nested(v.kind))
        json_append_value(out, v, type, TIMES_AS_ISO);
    else
        append_scalar(out, v, TIMES_AS_ISO);
    if (needs_quotes(w, slice_skip(buffer_slice(out), start))) csv_quote_from(out, start);
}

static inline char *write_short(const void *style, UNUSED const template_slot *slot, value v,
                                char *out) {
    const csv_output *w = style;
    if (value_is_null(v)) return out;
    if (v.kind != TYPE_STRING)
        return UNLIKELY(w->scalars_may_clash) ? NULL : write_scalar(out, v, TIMES_AS_ISO);
    slice text = value_slice(v);
    if (text.size > SHORT_STRING_BYTES || needs_apostrophe(w, text) || needs_quotes(w, text))
        return NULL;
    return write_text(out, text);
}

static void append_long(const void *style, const template_slot *slot, value v, buffer *out) {
    append_field(style, v, slot->type, out);
}

/* What follows a line's last column: `mark`, if there is a column for it, and the line break. */
static slice make_ending(csv_output *w, value mark) {
    buffer ending = buffer_in(&w->base.arena);
    if (w->base.format->schema.may_delete) {
        buffer_append_char(&ending, w->delimiter);
        append_field(w, mark, type_of(mark.kind), &ending);
    }
    buffer_append_char(&ending, '\n');
    return buffer_slice(&ending);
}

static oriel_status csv_open(row_writer *base, oriel_error *err) {
    csv_output *w = (csv_output *)base;
    char delimiter = (char)(base->options.delimiter ? base->options.delimiter : ',');
    w->delimiter = delimiter;
    w->scalars_may_clash = is_digit(delimiter) || is_letter(delimiter) || strchr("+-.:", delimiter);
    w->live_ending = make_ending(w, value_boolean(false));
    w->deleted_ending = make_ending(w, value_boolean(true));
    for (size_t i = 0; i < base->shown_count; i++) {
        slice prefix = {&delimiter, i > 0 ? 1 : 0};
        TRY(row_template_add(&w->layout, &base->arena, prefix, base->shown[i],
                             shown_column(base, i)->type, err));
    }
    return arena_check(&base->arena, err);
}

static void append_name(const csv_output *w, size_t place, const char *name, buffer *out) {
    if (place > 0) buffer_append_char(out, w->delimiter);
    append_field(w, value_string(slice_of(name)), type_of(TYPE_STRING), out);
}

static void csv_ensure_header(row_writer *base, buffer *out) {
    csv_output *w = (csv_output *)base;
    if (w->has_header) return;
    w->has_header = true;
    for (size_t i = 0; i < base->shown_count; i++)
        append_name(w, i, shown_column(base, i)->name, out);
    if (base->format->schema.may_delete) append_name(w, base->shown_count, DELETED_COLUMN, out);
    buffer_append_char(out, '\n');
}

static oriel_status csv_write(row_writer *base, const batch *rows, buffer *out,
                              UNUSED oriel_error *err) {
    const csv_output *w = (const csv_output *)base;
    csv_ensure_header(base, out);
    FOR_EACH_ROW (rows, row) {
        slice ending = rows->flags[row] & ROW_DELETED ? w->deleted_ending : w->live_ending;
        row_template_write(&w->layout, (value_spelling){write_short, append_long}, w, rows->columns,
                           row, ending, out);
    }
    return ORIEL_OK;
}

static void csv_save(const row_writer *base, buffer *out) {
    wire_put_unsigned(out, ((const csv_output *)base)->has_header);
}

static oriel_status csv_load(row_writer *base, wire_reader *in, UNUSED oriel_error *err) {
    ((csv_output *)base)->has_header = wire_take_unsigned(in);
    return ORIEL_OK;
}

const row_writer_class csv_output_class = {
    .size = sizeof(csv_output),
    .open = csv_open,
    .write = csv_write,
    .finish = csv_ensure_header,
    .save = csv_save,
    .load = csv_load,
};
