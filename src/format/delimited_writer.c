/* delimited_writer.c - Writing DELIMITED payloads, with quotes exactly where ksqlDB puts them. */
#include "base/text.h"
#include "format/csv_quoting.h"
#include "format/format_class.h"
#include "format/row_template.h"

typedef struct delimited_writer {
    payload_writer base;
    row_template layout;
    char delimiter;
} delimited_writer;

static bool needs_quotes(const delimited_writer *w, const template_slot *slot, slice text) {
    bool is_first = slot->column == 0;
    if (text.size == 0) return is_first;
    unsigned char first = (unsigned char)text.data[0];
    unsigned char last = (unsigned char)text.data[text.size - 1];
    if (is_first && !is_letter(text.data[0]) && !is_digit(text.data[0])) return true;
    return first <= '#' || last <= ' ' || csv_has_special(text, w->delimiter);
}

static inline char *write_short(const void *style, const template_slot *slot, value v, char *out) {
    if (value_is_null(v)) return out;
    char *end = write_scalar(out, v, TIMES_AS_NUMBERS);
    return end && !needs_quotes(style, slot, slice_between(out, end)) ? end : NULL;
}

static void append_long(const void *style, const template_slot *slot, value v, buffer *out) {
    size_t start = out->size;
    append_scalar(out, v, TIMES_AS_NUMBERS);
    if (needs_quotes(style, slot, slice_skip(buffer_slice(out), start))) csv_quote_from(out, start);
}

static oriel_status write_payload(const payload_writer *base, value *const *columns, size_t row,
                                  buffer *out, UNUSED oriel_error *err) {
    const delimited_writer *w = (const delimited_writer *)base;
    row_template_write(&w->layout, (value_spelling){write_short, append_long}, w, columns, row,
                       slice_of(""), out);
    return ORIEL_OK;
}

oriel_status delimited_new_writer(const payload_shape *shape, arena *a, payload_writer **out,
                                  oriel_error *err) {
    delimited_writer *w;
    TRY(ALLOCATE(a, w, 1, err));
    w->base.write = write_payload;
    w->delimiter = (char)(shape->delimiter ? shape->delimiter : ',');
    for (size_t i = 0; i < shape->field_count; i++) {
        slice prefix = {&w->delimiter, i > 0 ? 1 : 0};
        TRY(row_template_add(&w->layout, a, prefix, i, shape->fields[i].type, err));
    }
    *out = &w->base;
    return ORIEL_OK;
}
