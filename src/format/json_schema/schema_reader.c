/* schema_reader.c - JSON_SR payloads into columns.
 *
 * Most schemas add nothing to what the columns say, and the JSON reader then does the work. One
 * with defaults, unions or maps as arrays is read as a tree. Payloads are not validated. */
#include "base/number.h"
#include "base/text.h"
#include "data/map.h"
#include "format/coerce.h"
#include "format/json_schema/schema_binding.h"

/* ---- As a tree ---- */

typedef struct tree_reader {
    payload_reader base;
    const payload_shape *shape;
    node_binding whole;
} tree_reader;

static value read_node(const node_binding *b, const json *v, arena *a);

static value read_as_json(const json *v, const sql_type *type, arena *a) {
    return coerce_json((coercion){.arena = a}, v, type);
}

static value read_narrow(const json *v, const sql_type *type, arena *a) {
    value wide = read_as_json(v, type_of(TYPE_BIGINT), a);
    if (value_is_error(wide)) return wide;
    if (wide.integer == (int32_t)wide.integer) return value_integer(type->kind, wide.integer);
    return value_errorf(a, "%lld is out of the range of INTEGER", (long long)wide.integer);
}

static value read_array(const node_binding *b, const json *v, arena *a) {
    value *items = ARENA_ARRAY(a, value, v->count);
    if (!items) return VALUE_NO_MEMORY;
    size_t count = 0;
    for (const json *child = v->first; child; child = child->next) {
        value item = items[count++] = read_node(b->parts, child, a);
        if (value_is_error(item)) return value_errorf(a, "item %zu: %s", count, item.bytes);
    }
    return value_nested(TYPE_ARRAY, items, count);
}

/* Either form is taken, whichever the schema has. */
static value read_map(const node_binding *b, const json *v, arena *a) {
    value *pairs = ARENA_ARRAY(a, value, 2 * v->count);
    if (!pairs) return VALUE_NO_MEMORY;
    size_t count = 0;
    for (const json *child = v->first; child; child = child->next, count++) {
        bool is_entry = v->kind == JSON_ARRAY;
        if (is_entry && child->kind != JSON_OBJECT)
            return value_errorf(a, "entry %zu is not an object", count + 1);
        value key = is_entry ? read_as_json(json_member(child, slice_of("key")), b->type->key, a)
                             : value_string(child->name);
        value item =
            read_node(b->parts, is_entry ? json_member(child, slice_of("value")) : child, a);
        if (value_is_error(key)) return key;
        if (value_is_error(item)) return value_errorf(a, "entry %zu: %s", count + 1, item.bytes);
        pairs[2 * count] = key;
        pairs[2 * count + 1] = item;
    }
    return map_build(a, pairs, count);
}

static value read_property(const node_binding *b, const json *object, arena *a) {
    if (!b->member) return VALUE_NULL;
    const json *v = coerce_find_member(object, b->name);
    return read_node(b, v ? v : b->member->fallback, a);
}

/* Of a union, only the field of the branch that the value fits is not NULL. */
static value read_struct(const node_binding *b, const json *v, arena *a) {
    const node_member *branch = NULL;
    if (b->pairing == PAIRED_AS_UNION && !(branch = node_choose_branch(b->node, v)))
        return value_errorf(a, "%.*s fits no branch of the union",
                            SLICE_ARGS(text_excerpt(v->source)));
    value *fields = arena_zeroed(a, b->part_count, sizeof *fields);
    if (!fields) return VALUE_NO_MEMORY;
    for (size_t i = 0; i < b->part_count; i++) {
        const node_binding *part = &b->parts[i];
        if (branch && part->member != branch) continue;
        fields[i] = branch ? read_node(part, v, a) : read_property(part, v, a);
        if (value_is_error(fields[i]))
            return value_errorf(a, "%s %s: %s", b->part_noun, part->name, fields[i].bytes);
    }
    return value_nested(TYPE_STRUCT, fields, b->part_count);
}

/* What is not of the expected kind falls to the JSON format's rules, which word the problem. */
static value read_node(const node_binding *b, const json *v, arena *a) {
    if (!v || v->kind == JSON_NULL) return VALUE_NULL;
    bool is_array = v->kind == JSON_ARRAY, is_object = v->kind == JSON_OBJECT;
    pairing how = b->pairing;
    if (how == PAIRED_BADLY) return value_error(json_schema_explain_misfit(b, a));
    if (how == PAIRED_AS_NARROW) return read_narrow(v, b->type, a);
    if (how == PAIRED_AS_ARRAY && is_array) return read_array(b, v, a);
    if (how == PAIRED_AS_MAP && is_object) return read_map(b, v, a);
    if (how == PAIRED_AS_ENTRIES && (is_array || is_object)) return read_map(b, v, a);
    if (how == PAIRED_AS_UNION || (how == PAIRED_AS_OBJECT && is_object))
        return read_struct(b, v, a);
    return read_as_json(v, b->type, a);
}

static void read_tree(const tree_reader *r, const json *root, payload_batch *b, size_t row) {
    bool is_wrapped = r->shape->is_wrapped;
    value whole = read_node(&r->whole, root, b->scratch);
    if (value_is_error(whole)) {
        payload_reject(b, row, whole);
    } else if (is_wrapped && value_is_null(whole)) {
        b->flags[row] |= b->absent_flag;
    } else {
        for (size_t i = 0; i < r->shape->field_count; i++)
            if (b->columns[i]) b->columns[i][row] = is_wrapped ? whole.items[i] : whole;
    }
}

static void read_trees(payload_reader *base, payload_batch *b) {
    FOR_EACH_ROW (b, row) {
        const json *root;
        oriel_error err;
        if (json_parse(b->scratch, b->payloads[row], &root, &err) == ORIEL_OK)
            read_tree(CONTAINER_OF(base, tree_reader, base), root, b, row);
        else
            payload_reject(b, row, value_errorf(b->scratch, "%s", err.message));
    }
}

/* ---- By the JSON reader ---- */

/* It is given only the columns that the schema has, so that the others stay NULL. */
typedef struct plain_reader {
    payload_reader base;
    payload_reader *json;
    payload_shape shape;
    size_t *indexes; /* Of those, among all the columns. */
    value **columns;
} plain_reader;

static void read_plain(payload_reader *base, payload_batch *b) {
    plain_reader *r = CONTAINER_OF(base, plain_reader, base);
    value *const *all = b->columns;
    for (size_t i = 0; i < r->shape.field_count; i++) r->columns[i] = all[r->indexes[i]];
    b->columns = r->columns;
    r->json->read(r->json, b);
    b->columns = all;
}

static oriel_status new_plain_reader(const node_binding *whole, const payload_shape *shape,
                                     const bool *wanted, cpu_features cpu, arena *a,
                                     payload_reader **out, oriel_error *err) {
    plain_reader *r;
    field *fields;
    bool *wanted_fields;
    TRY(ALLOCATE(a, r, 1, err));
    TRY(ALLOCATE(a, r->indexes, shape->field_count, err));
    TRY(ALLOCATE(a, r->columns, shape->field_count, err));
    TRY(ALLOCATE(a, fields, shape->field_count, err));
    TRY(ALLOCATE(a, wanted_fields, shape->field_count, err));
    size_t count = 0;
    for (size_t i = 0; i < shape->field_count; i++) {
        if (!whole->parts[i].member) continue;
        fields[count] = shape->fields[i];
        wanted_fields[count] = wanted[i];
        r->indexes[count++] = i;
    }
    r->base.read = read_plain;
    r->shape = (payload_shape){.fields = fields, .field_count = count, .is_wrapped = true};
    *out = &r->base;
    return json_new_reader(&r->shape, wanted_fields, cpu, a, &r->json, err);
}

static bool has_plain_columns(const node_binding *whole) {
    for (size_t i = 0; i < whole->part_count; i++)
        if (whole->parts[i].member && !whole->parts[i].is_plain) return false;
    return whole->pairing == PAIRED_AS_OBJECT;
}

oriel_status json_schema_new_reader(const parsed_schema *writer, const payload_shape *shape,
                                    const bool *wanted, cpu_features cpu, arena *a,
                                    payload_reader **out, oriel_error *err) {
    tree_reader *r;
    TRY(ALLOCATE(a, r, 1, err));
    TRY(json_schema_bind(json_schema_of(writer), shape, a, &r->whole, err));
    if (r->whole.is_plain) return json_new_reader(shape, wanted, cpu, a, out, err);
    if (shape->is_wrapped && has_plain_columns(&r->whole))
        return new_plain_reader(&r->whole, shape, wanted, cpu, a, out, err);
    r->base.read = read_trees;
    r->shape = shape;
    *out = &r->base;
    return ORIEL_OK;
}
