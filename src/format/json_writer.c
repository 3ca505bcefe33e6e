/* json_writer.c - Writing JSON: compact, in schema order, with explicit nulls. */
#include "format/json_writer.h"

#include <math.h>

#include "base/json.h"
#include "format/format_class.h"

/* Whether a scalar other than NULL stands as a JSON string. */
static inline bool is_quoted(value v, time_notation times) {
    if (v.kind == TYPE_DOUBLE) return !isfinite(v.real);
    return v.kind >= (times == TIMES_AS_NUMBERS ? TYPE_STRING : TYPE_DATE);
}

static void append_as_string(buffer *out, value v, time_notation times) {
    if (v.kind == TYPE_STRING) {
        json_append_string(out, value_slice(v));
        return;
    }
    buffer_append_char(out, '"');
    append_scalar(out, v, times);
    buffer_append_char(out, '"');
}

/* JSON has only strings for names, so any other key is given as its text. */
static void append_map_key(buffer *out, value key, const sql_type *type, time_notation times) {
    if (!value_is_null(key) && !kind_is_nested(key.kind)) {
        append_as_string(out, key, times);
        return;
    }
    buffer text = {0};
    json_append_value(&text, key, type, times);
    json_append_string(out, buffer_slice(&text));
    out->exhausted |= text.exhausted;
    buffer_release(&text);
}

static void append_array(buffer *out, value array, const sql_type *type, time_notation times) {
    buffer_append_char(out, '[');
    for (size_t i = 0; i < array.size; i++) {
        if (i > 0) buffer_append_char(out, ',');
        json_append_value(out, array.items[i], type->item, times);
    }
    buffer_append_char(out, ']');
}

static void append_map(buffer *out, value map, const sql_type *type, time_notation times) {
    buffer_append_char(out, '{');
    for (size_t i = 0; i < value_item_count(map); i += 2) {
        if (i > 0) buffer_append_char(out, ',');
        append_map_key(out, map.items[i], type->key, times);
        buffer_append_char(out, ':');
        json_append_value(out, map.items[i + 1], type->item, times);
    }
    buffer_append_char(out, '}');
}

static void append_struct(buffer *out, value v, const sql_type *type, time_notation times) {
    if (times == TIMES_AS_IN_REST) times = TIMES_AS_NUMBERS;
    buffer_append_char(out, '{');
    for (size_t i = 0; i < v.size; i++) {
        if (i > 0) buffer_append_char(out, ',');
        json_append_string(out, slice_of(type->fields[i].name));
        buffer_append_char(out, ':');
        json_append_value(out, v.items[i], type->fields[i].type, times);
    }
    buffer_append_char(out, '}');
}

void json_append_value(buffer *out, value v, const sql_type *type, time_notation times) {
    switch (v.kind) {
    case TYPE_NULL: buffer_append_text(out, "null"); break;
    case TYPE_ARRAY: append_array(out, v, type, times); break;
    case TYPE_MAP: append_map(out, v, type, times); break;
    case TYPE_STRUCT: append_struct(out, v, type, times); break;
    default:
        if (is_quoted(v, times))
            append_as_string(out, v, times);
        else
            append_scalar(out, v, times);
    }
}

/* Returns NULL if the text is long or needs an escape. */
static inline char *write_plain_string(char *out, slice text) {
    if (text.size > SHORT_STRING_BYTES) return NULL;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (UNLIKELY((unsigned char)c < ' ' || c == '"' || c == '\\')) return NULL;
        *out++ = c;
    }
    return out;
}

static inline char *write_short(const void *style, UNUSED const template_slot *slot, value v,
                                char *out) {
    time_notation times = *(const time_notation *)style;
    if (kind_is_integer(v.kind)) return write_int64(out, v.integer);
    if (value_is_null(v)) return write_text(out, slice_of("null"));
    if (!is_quoted(v, times)) return write_scalar(out, v, times);
    *out++ = '"';
    char *end = v.kind == TYPE_STRING ? write_plain_string(out, value_slice(v))
                                      : write_scalar(out, v, times);
    if (end) *end++ = '"';
    return end;
}

static void append_long(const void *style, const template_slot *slot, value v, buffer *out) {
    json_append_value(out, v, slot->type, *(const time_notation *)style);
}

oriel_status json_template_add(row_template *t, arena *a, field member, size_t column,
                               oriel_error *err) {
    buffer prefix = buffer_in(a);
    buffer_append_char(&prefix, t->slot_count == 0 ? '{' : ',');
    json_append_string(&prefix, slice_of(member.name));
    buffer_append_char(&prefix, ':');
    TRY(buffer_check(&prefix, err));
    return row_template_add(t, a, buffer_slice(&prefix), column, member.type, err);
}

void json_template_write(const row_template *t, time_notation times, value *const *columns,
                         size_t row, slice ending, buffer *out) {
    if (UNLIKELY(t->slot_count == 0)) buffer_append_char(out, '{');
    row_template_write(t, (value_spelling){write_short, append_long}, &times, columns, row, ending,
                       out);
}

typedef struct json_writer {
    payload_writer base;
    row_template layout;
    slice ending;
} json_writer;

static oriel_status write_payload(const payload_writer *base, value *const *columns, size_t row,
                                  buffer *out, UNUSED oriel_error *err) {
    const json_writer *w = (const json_writer *)base;
    json_template_write(&w->layout, TIMES_AS_NUMBERS, columns, row, w->ending, out);
    return ORIEL_OK;
}

oriel_status json_new_writer(const payload_shape *shape, arena *a, payload_writer **out,
                             oriel_error *err) {
    json_writer *w;
    TRY(ALLOCATE(a, w, 1, err));
    w->base.write = write_payload;
    *out = &w->base;
    if (shape->field_count == 1 && !shape->is_wrapped) {
        w->ending = slice_of("");
        return row_template_add(&w->layout, a, slice_of(""), 0, shape->fields[0].type, err);
    }
    w->ending = slice_of("}");
    for (size_t i = 0; i < shape->field_count; i++)
        TRY(json_template_add(&w->layout, a, shape->fields[i], i, err));
    return ORIEL_OK;
}
