/* proto_values.c - Makes SQL values of a message's fields. Of several occurrences of a scalar the
 * last wins, those of a message are merged, and a repeated field may be packed or not. */
#include "format/protobuf/proto_values.h"

#include "base/calendar.h"
#include "data/decimal.h"
#include "data/map.h"
#include "format/coerce.h"
#include "format/scalar_text.h"

/* ---- Scalars ---- */

value proto_read_string(slice text, arena *a) {
    return coerce_text((coercion){.arena = a}, text, type_of(TYPE_STRING));
}

/* A number that the enum lacks is named as Java names it. */
value proto_read_enum(const proto_enum *e, int32_t number, arena *a) {
    for (size_t i = 0; i < e->constant_count; i++)
        if (e->constants[i].number == number) return value_string(slice_of(e->constants[i].name));
    const char *name = arena_printf(a, "UNKNOWN_ENUM_VALUE_%s_%d", e->name, number);
    return name ? value_string(slice_of(name)) : VALUE_NO_MEMORY;
}

value proto_convert(value v, const sql_type *type, arena *a) {
    if (value_is_error(v) || value_is_null(v)) return v;
    if (type->kind == TYPE_DECIMAL) return decimal_fit(a, v, type, ROUND_NEVER);
    if (v.kind == type->kind) return v;
    if (type->kind == TYPE_STRING) {
        buffer text = buffer_in(a);
        append_scalar(&text, v, TIMES_AS_NUMBERS);
        return value_from_buffer(TYPE_STRING, &text);
    }
    if (type->kind == TYPE_TIME && (v.integer < 0 || v.integer > MS_PER_DAY))
        return value_error("a TIME must be from 0 to 86400000 ms");
    return value_integer(type->kind, v.integer);
}

/* ---- Messages ---- */

value proto_malformed(const proto_message *m, const char *problem, arena *a) {
    return value_errorf(a, "not a valid %s message: %s", m->name, problem);
}

/* Reads the fields that the latest pass has found. Returns an error, or NULL. */
static value read_found_parts(const message_binding *m, value *parts, arena *a) {
    for (size_t i = 0; i < m->field_count; i++) {
        const field_binding *f = &m->fields[i];
        value v = proto_read_field(m->finder, f, a);
        if (value_is_error(v)) return value_errorf(a, "field %s: %s", f->name, v.bytes);
        parts[f->index] = v;
    }
    return VALUE_NULL;
}

static value read_parts(const message_binding *m, slice bytes, value *parts, arena *a) {
    const char *problem = finder_pass(m->finder, bytes);
    return problem ? proto_malformed(m->message, problem, a) : read_found_parts(m, parts, a);
}

static value read_found_struct(const message_binding *m, arena *a) {
    value *parts = ARENA_ARRAY(a, value, m->field_count);
    if (!parts) return VALUE_NO_MEMORY;
    value error = read_found_parts(m, parts, a);
    return value_is_error(error) ? error : value_nested(TYPE_STRUCT, parts, m->field_count);
}

value proto_read_struct(const message_binding *m, slice bytes, arena *a) {
    const char *problem = finder_pass(m->finder, bytes);
    return problem ? proto_malformed(m->message, problem, a) : read_found_struct(m, a);
}

static value read_item(const field_binding *f, wire_value v, arena *a) {
    switch (f->item) {
    case ITEM_MISFIT: return value_error(binding_explain_misfit(f, a));
    case ITEM_SCALAR:
        return proto_convert(proto_read_scalar(f->source, f->source->type, v, a), f->item_type, a);
    case ITEM_STRUCT: return proto_read_struct(f->parts, wire_value_slice(v), a);
    default: break;
    }
    value parts[LOGICAL_MAX_PARTS] = {0};
    value error = read_parts(f->parts, wire_value_slice(v), parts, a);
    if (value_is_error(error)) return error;
    return f->item == ITEM_WRAPPED ? parts[0]
                                   : proto_convert(f->logical->join(parts, a), f->item_type, a);
}

/* ---- Fields ---- */

/* Occurrences of a message are merged, which is the same as reading them end to end. In a oneof,
 * another field between them clears what came before. */
static value read_merged(const field_finder *finder, const field_binding *f, arena *a) {
    buffer joined = buffer_in(a);
    revisit r = revisit_start(finder, f->slot);
    uint32_t tag;
    wire_value v;
    while (revisit_next(&r, &tag, &v)) {
        if (tag_number(tag) != f->source->number) {
            joined.size = 0;
            continue;
        }
        const char *problem = finder_pass(f->parts->finder, wire_value_slice(v));
        if (problem) return proto_malformed(f->parts->message, problem, a);
        buffer_append(&joined, wire_value_slice(v));
    }
    size_t size = joined.size;
    buffer_repeat(&joined, 0, SCAN_PADDING);
    return joined.exhausted ? VALUE_NO_MEMORY : read_item(f, (wire_value){joined.data, size}, a);
}

static value read_single(const field_finder *finder, const field_binding *f, arena *a) {
    const sighting *s = &finder->sightings[f->slot];
    if (s->count > 0 && tag_number(s->tag) == f->source->number)
        return s->count > 1 && f->item >= ITEM_STRUCT ? read_merged(finder, f, a)
                                                      : read_item(f, s->last, a);
    if (f->source->label == LABEL_REQUIRED) return value_error("it is required, but absent");
    return f->source->fallback.start ? read_item(f, f->source->fallback, a) : VALUE_NULL;
}

/* Adds an item, or a key and a value. Returns an error, or NULL. */
static value collect(const field_binding *f, wire_value v, buffer *items, arena *a) {
    bool is_entry = f->type->kind == TYPE_MAP;
    size_t size = (is_entry ? 2 : 1) * sizeof(value), count = items->size / size;
    if (count == VALUE_MAX_ITEMS) return value_errorf(a, "it has over %d items", VALUE_MAX_ITEMS);
    value *added = (value *)buffer_reserve(items, size);
    if (!added) return VALUE_NO_MEMORY;
    items->size += size;
    value result = is_entry ? read_parts(f->parts, wire_value_slice(v), added, a)
                            : (*added = read_item(f, v, a));
    if (!value_is_error(result)) return VALUE_NULL;
    return value_errorf(a, "%s %zu: %s", is_entry ? "entry" : "item", count + 1, result.bytes);
}

static value collect_packed(const field_binding *f, slice run, buffer *items, arena *a) {
    proto_cursor c = proto_cursor_on(run);
    uint32_t tag = tag_of(f->source->number, proto_types[f->source->type].wire);
    wire_value v;
    while (c.at < c.end && proto_take_value(&c, tag, &v)) {
        value error = collect(f, v, items, a);
        if (value_is_error(error)) return error;
    }
    return c.problem ? value_errorf(a, "its packed items are malformed: %s", c.problem)
                     : VALUE_NULL;
}

static value read_repeated(const field_finder *finder, const field_binding *f, arena *a) {
    buffer items = buffer_in(a);
    revisit r = revisit_start(finder, f->slot);
    uint32_t tag;
    wire_value v;
    while (revisit_next(&r, &tag, &v)) {
        bool is_packed = tag_wire_type(tag) != proto_types[f->source->type].wire;
        value error = is_packed ? collect_packed(f, wire_value_slice(v), &items, a)
                                : collect(f, v, &items, a);
        if (value_is_error(error)) return error;
    }
    const value *values = (const void *)buffer_slice(&items).data;
    size_t count = items.size / sizeof(value);
    return f->type->kind == TYPE_MAP ? map_build(a, values, count / 2)
                                     : value_nested(TYPE_ARRAY, values, count);
}

value proto_read_field(const field_finder *finder, const field_binding *f, arena *a) {
    switch (f->form) {
    case BOUND_TO_SINGLE: return read_single(finder, f, a);
    case BOUND_TO_REPEATED: return read_repeated(finder, f, a);
    case BOUND_TO_ONEOF:
        if (finder->sightings[f->slot].count == 0) return VALUE_NULL;
        return f->parts ? read_found_struct(f->parts, a)
                        : value_error(binding_explain_misfit(f, a));
    default: return VALUE_NULL;
    }
}
