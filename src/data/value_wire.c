/* value_wire.c - Writes and reads stored values. */
#include "data/value_wire.h"

#include "data/decimal.h"

enum { DEEPEST_NESTING = 1000 }; /* More than any type can have. */

_Static_assert(TYPE_DECIMAL == 4 && TYPE_STRUCT == 13, "the numbers of the kinds are stored");

static void put_decimal(buffer *out, value v) {
    wire_put_signed(out, v.scale);
    wire_put_unsigned(out, v.size);
    if (v.size == 0)
        wire_put_signed(out, v.integer);
    else
        wire_put_unsigned(out, v.is_negative);
    for (size_t i = 0; i < v.size; i++) wire_put_word(out, v.limbs[i]);
}

void wire_put_value(buffer *out, value v) {
    buffer_append_char(out, (char)v.kind);
    switch (v.kind) {
    case TYPE_NULL: break;
    case TYPE_DOUBLE: wire_put_double(out, v.real); break;
    case TYPE_DECIMAL: put_decimal(out, v); break;
    case TYPE_STRING:
    case TYPE_BYTES: wire_put_bytes(out, value_slice(v)); break;
    case TYPE_ARRAY:
    case TYPE_MAP:
    case TYPE_STRUCT:
        wire_put_unsigned(out, v.size);
        for (size_t i = 0; i < value_item_count(v); i++) wire_put_value(out, v.items[i]);
        break;
    default: wire_put_signed(out, v.integer);
    }
}

static value reject(wire_reader *in) {
    wire_reject(in);
    return VALUE_NULL;
}

static value take_decimal(wire_reader *in, arena *scratch) {
    int64_t scale = wire_take_signed(in);
    size_t count = wire_take_count(in);
    if (scale < 0 || scale > DECIMAL_MAX_PRECISION || count > DECIMAL_MOST_LIMBS) return reject(in);
    value v = {.kind = TYPE_DECIMAL, .scale = (int16_t)scale, .size = (uint32_t)count};
    if (v.size == 0) {
        v.integer = wire_take_signed(in);
        return v;
    }
    v.is_negative = wire_take_unsigned(in);
    uint64_t *limbs = ARENA_ARRAY(scratch, uint64_t, v.size);
    if (!limbs) return VALUE_NULL;
    for (size_t i = 0; i < v.size; i++) limbs[i] = wire_take_word(in);
    v.limbs = limbs;
    return limbs[v.size - 1] ? v : reject(in);
}

static value take_value(wire_reader *in, arena *scratch, int depth);

static value take_nested(wire_reader *in, type_kind kind, arena *scratch, int depth) {
    value v = value_nested(kind, NULL, wire_take_count(in));
    value *items = ARENA_ARRAY(scratch, value, value_item_count(v));
    if (!items) return VALUE_NULL;
    for (size_t i = 0; i < value_item_count(v); i++) items[i] = take_value(in, scratch, depth + 1);
    v.items = items;
    return v;
}

static value take_value(wire_reader *in, arena *scratch, int depth) {
    uint64_t number = wire_take_unsigned(in);
    if (number > TYPE_STRUCT || depth > DEEPEST_NESTING) wire_reject(in);
    type_kind kind = in->is_damaged ? TYPE_NULL : (type_kind)number;
    switch (kind) {
    case TYPE_NULL: return VALUE_NULL;
    case TYPE_DOUBLE: return value_double(wire_take_double(in));
    case TYPE_DECIMAL: return take_decimal(in, scratch);
    case TYPE_STRING:
    case TYPE_BYTES: return value_text(kind, wire_take_bytes(in));
    case TYPE_ARRAY:
    case TYPE_MAP:
    case TYPE_STRUCT: return take_nested(in, kind, scratch, depth);
    default: return value_integer(kind, wire_take_signed(in));
    }
}

value wire_take_value(wire_reader *in, arena *scratch) {
    return take_value(in, scratch, 0);
}

static const sql_type *type_of_item(const sql_type *type, size_t index) {
    if (type->kind == TYPE_STRUCT) return type->fields[index].type;
    return type->kind == TYPE_MAP && index % 2 == 0 ? type->key : type->item;
}

static bool has_type(value v, const sql_type *type) {
    if (v.kind != type->kind) return value_is_null(v);
    if (v.kind == TYPE_STRUCT && v.size != type->field_count) return false;
    for (size_t i = 0; kind_is_nested(v.kind) && i < value_item_count(v); i++)
        if (!has_type(v.items[i], type_of_item(type, i))) return false;
    return true;
}

value wire_take_typed(wire_reader *in, const sql_type *type, arena *scratch) {
    value v = wire_take_value(in, scratch);
    return has_type(v, type) ? v : reject(in);
}
