/* schema_binding.c - Finds each column's property, and decides how the one stands for the other. */
#include "format/json_schema/schema_binding.h"

#include "format/coerce.h"

static oriel_status bind_node(const schema_node *n, arena *a, node_binding *b, oriel_error *err);

/* The one of exactly that name, else the first whose name is that in upper case. */
static const node_member *find_member(const schema_node *n, const char *name) {
    const node_member *found = node_find_member(n, slice_of(name));
    for (size_t i = 0; !found && i < n->member_count; i++)
        if (coerce_folds_to(slice_of(n->members[i].name), name)) found = &n->members[i];
    return found;
}

static bool is_whole(type_kind kind) {
    return kind_is_integer(kind) || kind_is_temporal(kind);
}

static bool has_64_bits(type_kind kind) {
    return kind == TYPE_BIGINT || kind == TYPE_TIMESTAMP;
}

static pairing pair_scalars(type_kind own, type_kind column) {
    if (own == column || column == TYPE_STRING) return PAIRED_AS_JSON;
    if (column == TYPE_DOUBLE || column == TYPE_DECIMAL)
        return kind_is_number(own) ? PAIRED_AS_JSON : PAIRED_BADLY;
    if (!is_whole(own) || !is_whole(column)) return PAIRED_BADLY;
    return has_64_bits(own) && column == TYPE_INT ? PAIRED_AS_NARROW : PAIRED_AS_JSON;
}

static oriel_status bind_items(pairing how, const schema_node *items, arena *a, node_binding *b,
                               oriel_error *err) {
    b->pairing = how;
    b->part_count = 1;
    TRY(ALLOCATE(a, b->parts, 1, err));
    b->parts->type = b->type->item;
    TRY(bind_node(items, a, b->parts, err));
    b->is_plain = how != PAIRED_AS_ENTRIES && b->parts->is_plain;
    return ORIEL_OK;
}

static oriel_status bind_members(pairing how, arena *a, node_binding *b, oriel_error *err) {
    b->pairing = how;
    b->is_plain = how == PAIRED_AS_OBJECT;
    if (!b->part_noun) b->part_noun = "field";
    b->part_count = b->type->field_count;
    TRY(ALLOCATE(a, b->parts, b->part_count, err));
    for (size_t i = 0; i < b->part_count; i++) {
        const field *f = &b->type->fields[i];
        node_binding *part = &b->parts[i];
        *part = (node_binding){.name = f->name, .type = f->type};
        part->member = find_member(b->node, f->name);
        if (part->member) TRY(bind_node(part->member->node, a, part, err));
        part->is_plain &= part->member && !part->member->fallback;
        b->is_plain &= part->is_plain;
    }
    return ORIEL_OK;
}

static bool names_branches(const sql_type *type, const schema_node *n) {
    return type->field_count > 0 && find_member(n, type->fields[0].name);
}

static oriel_status bind_node(const schema_node *n, arena *a, node_binding *b, oriel_error *err) {
    type_kind kind = b->type->kind;
    b->is_nullable = n->is_nullable;
    b->node = n = node_essence(n);
    if (kind == TYPE_MAP && node_entry_values(n))
        return bind_items(PAIRED_AS_ENTRIES, node_entry_values(n), a, b, err);
    if (kind == TYPE_MAP && n->kind == NODE_OBJECT)
        return bind_items(PAIRED_AS_MAP, n->rest, a, b, err);
    if (kind == TYPE_ARRAY && n->kind == NODE_ARRAY)
        return bind_items(PAIRED_AS_ARRAY, n->rest, a, b, err);
    if (kind == TYPE_STRUCT && n->kind == NODE_OBJECT)
        return bind_members(PAIRED_AS_OBJECT, a, b, err);
    if (n->kind == NODE_UNION && names_branches(b->type, n))
        return bind_members(PAIRED_AS_UNION, a, b, err);
    if (n->scalar)
        b->pairing = pair_scalars(n->scalar->kind, kind);
    else
        b->pairing = n->rest && kind != TYPE_STRING ? PAIRED_BADLY : PAIRED_AS_JSON;
    b->is_plain = b->pairing == PAIRED_AS_JSON;
    return ORIEL_OK;
}

oriel_status json_schema_bind(const json_schema *s, const payload_shape *shape, arena *a,
                              node_binding *out, oriel_error *err) {
    const sql_type *type =
        shape->is_wrapped ? type_struct(a, shape->fields, shape->field_count) : shape->fields->type;
    if (!type) return fail_nomem(err);
    *out = (node_binding){.type = type, .part_noun = shape->is_wrapped ? "column" : NULL};
    return bind_node(s->root, a, out, err);
}

const char *json_schema_explain_misfit(const node_binding *b, arena *a) {
    const char *text = arena_printf(a, "the schema has %s there, which is not %s",
                                    node_kind_names[b->node->kind], type_name(a, b->type));
    return text ? text : "the schema has another type there";
}
