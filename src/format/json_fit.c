/* json_fit.c - Walks a document and a type together. */
#include "format/json_fit.h"

#include "base/text.h"
#include "data/map.h"
#include "format/coerce.h"

const json *json_fit_member(const json *object, const char *name) {
    const json *found = json_member(object, slice_of(name));
    if (found) return found;
    for (const json *member = object->first; member; member = member->next)
        if (text_is(member->name, name) || coerce_folds_to(member->name, name)) found = member;
    return found;
}

static value fit_struct(arena *a, const json *object, const sql_type *type) {
    value *fields = ARENA_ARRAY(a, value, type->field_count);
    if (!fields) return VALUE_NO_MEMORY;
    for (size_t i = 0; i < type->field_count; i++) {
        const field *f = &type->fields[i];
        fields[i] = json_fit(a, json_fit_member(object, f->name), f->type);
        if (value_is_error(fields[i]))
            return value_errorf(a, "field %s: %s", f->name, fields[i].bytes);
    }
    return value_nested(TYPE_STRUCT, fields, type->field_count);
}

static value fit_items(arena *a, const json *container, const sql_type *type) {
    bool is_map = type->kind == TYPE_MAP;
    value *items = ARENA_ARRAY(a, value, (is_map ? 2 : 1) * container->count), *end = items;
    if (!items) return VALUE_NO_MEMORY;
    for (const json *child = container->first; child; child = child->next) {
        if (is_map) *end++ = value_string(child->name);
        value item = *end++ = json_fit(a, child, type->item);
        if (value_is_error(item)) return item;
    }
    return is_map ? map_build(a, items, container->count)
                  : value_nested(TYPE_ARRAY, items, container->count);
}

static bool is_truth(slice text) {
    return text_is(text, "true") || text_is(text, "false");
}

value json_fit(arena *a, const json *node, const sql_type *type) {
    if (!node || node->kind == JSON_NULL) return VALUE_NULL;
    type_kind kind = type->kind;
    if (kind == TYPE_STRUCT && node->kind == JSON_OBJECT) return fit_struct(a, node, type);
    if (type->item && node->kind == (kind == TYPE_MAP ? JSON_OBJECT : JSON_ARRAY))
        return fit_items(a, node, type);
    bool is_scalar = node->kind != JSON_ARRAY && node->kind != JSON_OBJECT;
    bool goes_by_text = kind == TYPE_BOOLEAN ? is_truth(node->text) : kind < TYPE_STRING;
    coercion how = {.arena = a};
    return is_scalar && goes_by_text ? coerce_text(how, node->text, type)
                                     : coerce_json(how, node, type);
}
