/* sorted_json.c - A scalar is spelt as CAST spells it, in quotes if JSON has no such literal. */
#include "func/sorted_json.h"

#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "data/cast.h"

/* A STRUCT's field or a MAP's entry. */
typedef struct named_value {
    slice name;
    value sort_key; /* A scalar. */
    value content;
    const sql_type *type;
} named_value;

static int compare_named_values(const void *left, const void *right) {
    value a = ((const named_value *)left)->sort_key, b = ((const named_value *)right)->sort_key;
    return a.kind == b.kind ? value_compare(a, b) : COMPARE(a.kind, b.kind);
}

static slice cast_text(arena *a, value v, const sql_type *type) {
    if (v.kind == TYPE_STRING) return value_slice(v);
    buffer text = buffer_in(a);
    cast_append_text(&text, v, type);
    return buffer_slice(&text);
}

static named_value member_at(arena *a, value v, const sql_type *type, size_t index) {
    if (v.kind == TYPE_STRUCT) {
        slice name = slice_of(type->fields[index].name);
        return (named_value){name, value_string(name), v.items[index], type->fields[index].type};
    }
    value key = v.items[2 * index];
    slice name = cast_text(a, key, type->key);
    if (value_is_null(key) || kind_is_nested(key.kind)) key = value_string(name);
    return (named_value){name, key, v.items[2 * index + 1], type->item};
}

static void append_sorted_object(buffer *out, value v, const sql_type *type) {
    named_value *members = ARENA_ARRAY(out->arena, named_value, v.size);
    if (!members) return;
    for (size_t i = 0; i < v.size; i++) members[i] = member_at(out->arena, v, type, i);
    qsort(members, v.size, sizeof *members, compare_named_values);
    buffer_append_char(out, '{');
    for (size_t i = 0; i < v.size; i++) {
        if (i > 0) buffer_append_char(out, ',');
        json_append_string(out, members[i].name);
        buffer_append_char(out, ':');
        append_sorted_json(out, members[i].content, members[i].type);
    }
    buffer_append_char(out, '}');
}

static void append_array(buffer *out, value array, const sql_type *type) {
    buffer_append_char(out, '[');
    for (size_t i = 0; i < array.size; i++) {
        if (i > 0) buffer_append_char(out, ',');
        append_sorted_json(out, array.items[i], type->item);
    }
    buffer_append_char(out, ']');
}

static bool needs_quotes(value v) {
    if (v.kind == TYPE_DOUBLE) return !isfinite(v.real);
    return v.kind == TYPE_STRING || v.kind == TYPE_BYTES || kind_is_temporal(v.kind);
}

void append_sorted_json(buffer *out, value v, const sql_type *type) {
    if (v.kind == TYPE_ARRAY)
        append_array(out, v, type);
    else if (kind_is_nested(v.kind))
        append_sorted_object(out, v, type);
    else if (needs_quotes(v))
        json_append_string(out, cast_text(out->arena, v, type));
    else
        cast_append_text(out, v, type);
}
