/* json_values.c - The conversions are those that SQL makes unasked, and a DECIMAL is rounded. */
#include "server/rest/json_values.h"

#include "base/text.h"
#include "data/cast.h"
#include "data/decimal.h"
#include "data/map.h"
#include "format/coerce.h"

bool name_matches(slice given, const char *name) {
    bool is_quoted = given.size >= 2 && (given.data[0] == '`' || given.data[0] == '"') &&
                     given.data[given.size - 1] == given.data[0];
    if (is_quoted) return slice_equal((slice){given.data + 1, given.size - 2}, slice_of(name));
    return slice_equal(given, slice_of(name)) || coerce_folds_to(given, name);
}

const json *member_for(const json *object, const char *name) {
    const json *found = json_member(object, slice_of(name));
    if (found) return found;
    for (const json *member = object->first; member; member = member->next)
        if (name_matches(member->name, name)) found = member;
    return found;
}

static bool is_whole(slice number) {
    for (size_t i = 0; i < number.size; i++)
        if (number.data[i] == '.' || to_lower(number.data[i]) == 'e') return false;
    return true;
}

static bool suits(const json *node, type_kind kind) {
    switch (node->kind) {
    case JSON_TRUE:
    case JSON_FALSE: return kind == TYPE_BOOLEAN;
    case JSON_NUMBER:
        return kind == TYPE_DOUBLE || kind == TYPE_DECIMAL ||
               ((kind_is_integer(kind) || kind_is_temporal(kind)) && is_whole(node->text));
    case JSON_STRING: return kind >= TYPE_DECIMAL && kind <= TYPE_BYTES;
    case JSON_ARRAY: return kind == TYPE_ARRAY;
    default: return kind == TYPE_MAP || kind == TYPE_STRUCT;
    }
}

static value scalar_of(arena *a, slice text, bool is_string, const sql_type *type) {
    if (type->kind == TYPE_DECIMAL)
        return decimal_parse_as(a, text, type, ROUND_HALF_AWAY_FROM_ZERO);
    if (is_string && kind_is_temporal(type->kind))
        return cast_value(a, value_string(text), type_of(TYPE_STRING), type);
    return coerce_text((coercion){.arena = a}, text, type);
}

static oriel_status check(arena *a, value v, oriel_error *err) {
    TRY(arena_check(a, err));
    return value_is_error(v) ? fail(err, ORIEL_BAD_DATA, "%s", v.bytes) : ORIEL_OK;
}

static oriel_status read_array(arena *a, const json *node, const sql_type *type, value *out,
                               oriel_error *err) {
    value *items;
    TRY(ALLOCATE(a, items, node->count, err));
    *out = value_nested(TYPE_ARRAY, items, node->count);
    for (const json *item = node->first; item; item = item->next)
        TRY(value_from_json(a, item, type->item, items++, err));
    return ORIEL_OK;
}

static oriel_status read_map(arena *a, const json *node, const sql_type *type, value *out,
                             oriel_error *err) {
    value *items, *next;
    TRY(ALLOCATE(a, items, 2 * node->count, err));
    next = items;
    for (const json *member = node->first; member; member = member->next, next += 2) {
        next[0] = scalar_of(a, member->name, true, type->key);
        TRY(check(a, next[0], err));
        TRY(value_from_json(a, member, type->item, &next[1], err));
    }
    *out = map_build(a, items, node->count);
    return check(a, *out, err);
}

static oriel_status read_struct(arena *a, const json *node, const sql_type *type, value *out,
                                oriel_error *err) {
    value *items;
    TRY(ALLOCATE(a, items, type->field_count, err));
    *out = value_nested(TYPE_STRUCT, items, type->field_count);
    for (const field *f = type->fields; f < type->fields + type->field_count; f++)
        TRY(value_from_json(a, member_for(node, f->name), f->type, items++, err));
    return ORIEL_OK;
}

oriel_status value_from_json(arena *a, const json *node, const sql_type *type, value *out,
                             oriel_error *err) {
    *out = VALUE_NULL;
    if (!node || node->kind == JSON_NULL) return ORIEL_OK;
    if (!suits(node, type->kind))
        return fail(err, ORIEL_BAD_DATA, "%.*s is no %s", SLICE_ARGS(text_excerpt(node->source)),
                    type_name(a, type));
    if (type->kind == TYPE_ARRAY) return read_array(a, node, type, out, err);
    if (type->kind == TYPE_MAP) return read_map(a, node, type, out, err);
    if (type->kind == TYPE_STRUCT) return read_struct(a, node, type, out, err);
    *out = scalar_of(a, node->text, node->kind == JSON_STRING, type);
    return check(a, *out, err);
}
