/* type.c - Building, comparing and naming SQL types. */
#include "data/type.h"

#include <assert.h>

enum { INT_DIGITS = 10, BIGINT_DIGITS = 19 };

static const struct {
    const char *name;
    sql_type type;
} kinds[] = {
    [TYPE_NULL] = {"NULL", {.kind = TYPE_NULL}},
    [TYPE_BOOLEAN] = {"BOOLEAN", {.kind = TYPE_BOOLEAN}},
    [TYPE_INT] = {"INTEGER", {.kind = TYPE_INT}},
    [TYPE_BIGINT] = {"BIGINT", {.kind = TYPE_BIGINT}},
    [TYPE_DECIMAL] = {.name = "DECIMAL"},
    [TYPE_DOUBLE] = {"DOUBLE", {.kind = TYPE_DOUBLE}},
    [TYPE_DATE] = {"DATE", {.kind = TYPE_DATE}},
    [TYPE_TIME] = {"TIME", {.kind = TYPE_TIME}},
    [TYPE_TIMESTAMP] = {"TIMESTAMP", {.kind = TYPE_TIMESTAMP}},
    [TYPE_STRING] = {"STRING", {.kind = TYPE_STRING}},
    [TYPE_BYTES] = {"BYTES", {.kind = TYPE_BYTES}},
    [TYPE_ARRAY] = {.name = "ARRAY"},
    [TYPE_MAP] = {.name = "MAP"},
    [TYPE_STRUCT] = {.name = "STRUCT"},
    [TYPE_ERROR] = {.name = "ERROR"},
};

const sql_type *type_of(type_kind kind) {
    assert(kinds[kind].type.kind == kind);
    return &kinds[kind].type;
}

static const sql_type *place(arena *a, sql_type type) {
    sql_type *placed = arena_alloc(a, sizeof *placed);
    if (placed) *placed = type;
    return placed;
}

const sql_type *type_decimal(arena *a, int precision, int scale) {
    return place(a, (sql_type){.kind = TYPE_DECIMAL, .precision = precision, .scale = scale});
}

const sql_type *type_array(arena *a, const sql_type *item) {
    return item ? place(a, (sql_type){.kind = TYPE_ARRAY, .item = item}) : NULL;
}

const sql_type *type_map(arena *a, const sql_type *key, const sql_type *item) {
    return key && item ? place(a, (sql_type){.kind = TYPE_MAP, .key = key, .item = item}) : NULL;
}

const sql_type *type_struct(arena *a, const field *fields, size_t field_count) {
    return place(a, (sql_type){.kind = TYPE_STRUCT, .fields = fields, .field_count = field_count});
}

static bool fields_equal(const sql_type *a, const sql_type *b) {
    if (a->field_count != b->field_count) return false;
    for (size_t i = 0; i < a->field_count; i++) {
        if (strcmp(a->fields[i].name, b->fields[i].name) != 0) return false;
        if (!type_equal(a->fields[i].type, b->fields[i].type)) return false;
    }
    return true;
}

bool type_equal(const sql_type *a, const sql_type *b) {
    if (a->kind != b->kind) return false;
    switch (a->kind) {
    case TYPE_DECIMAL: return a->precision == b->precision && a->scale == b->scale;
    case TYPE_ARRAY: return type_equal(a->item, b->item);
    case TYPE_MAP: return type_equal(a->key, b->key) && type_equal(a->item, b->item);
    case TYPE_STRUCT: return fields_equal(a, b);
    default: return true;
    }
}

bool type_contains(const sql_type *type, type_kind kind) {
    if (type->kind == kind) return true;
    if (type->key && type_contains(type->key, kind)) return true;
    if (type->item && type_contains(type->item, kind)) return true;
    for (size_t i = 0; i < type->field_count; i++)
        if (type_contains(type->fields[i].type, kind)) return true;
    return false;
}

int type_find_field(const sql_type *type, const char *name) {
    for (size_t i = 0; i < type->field_count; i++)
        if (strcmp(type->fields[i].name, name) == 0) return (int)i;
    return -1;
}

sql_type type_as_decimal(const sql_type *type) {
    if (type->kind == TYPE_DECIMAL) return *type;
    int digits = type->kind == TYPE_INT ? INT_DIGITS : BIGINT_DIGITS;
    return (sql_type){.kind = TYPE_DECIMAL, .precision = digits};
}

const sql_type *type_widen(arena *a, const sql_type *left, const sql_type *right) {
    type_kind kind = MAX(left->kind, right->kind);
    if (kind != TYPE_DECIMAL) return type_of(kind);
    sql_type l = type_as_decimal(left), r = type_as_decimal(right);
    int scale = MAX(l.scale, r.scale);
    return type_decimal(a, MAX(l.precision - l.scale, r.precision - r.scale) + scale, scale);
}

const char *kind_name(type_kind kind) {
    return kinds[kind].name;
}

void type_append(buffer *out, const sql_type *type) {
    buffer_append_text(out, kind_name(type->kind));
    if (type->kind == TYPE_DECIMAL) buffer_printf(out, "(%d, %d)", type->precision, type->scale);
    if (!kind_is_nested(type->kind)) return;
    buffer_append_char(out, '<');
    if (type->key) {
        type_append(out, type->key);
        buffer_append_text(out, ", ");
    }
    if (type->item) type_append(out, type->item);
    for (size_t i = 0; i < type->field_count; i++) {
        buffer_printf(out, "%s`%s` ", i ? ", " : "", type->fields[i].name);
        type_append(out, type->fields[i].type);
    }
    buffer_append_char(out, '>');
}

const char *type_name(arena *a, const sql_type *type) {
    buffer name = buffer_in(a);
    type_append(&name, type);
    return buffer_text(&name);
}
