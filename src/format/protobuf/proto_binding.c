/* proto_binding.c - Finds each column's field, and decides how the one stands for the other. */
#include "format/protobuf/proto_binding.h"

#include <stdlib.h>

#include "format/coerce.h"

#define NO_ONEOF SIZE_MAX

/* Binds the message's own fields and oneofs, or the fields of one oneof. */
typedef struct binder {
    const proto_message *message;
    size_t oneof;
    arena *arena;
    oriel_error *err;
} binder;

static oriel_status bind_all(binder b, const field *columns, size_t count, message_binding **out);

/* A field that is not among those being bound has a name that no column can. */
static const char *sql_name(binder b, const proto_field *f) {
    if (b.oneof != NO_ONEOF) return proto_is_in_oneof(f, b.oneof) ? f->name : "";
    return f->is_in_oneof ? b.message->oneofs[f->oneof].member_name : f->name;
}

/* The first of exactly that name, else the first whose name is that in upper case. */
static const proto_field *find_source(binder b, const char *name) {
    const proto_field *fields = b.message->fields;
    for (size_t i = 0; i < b.message->field_count; i++)
        if (strcmp(sql_name(b, &fields[i]), name) == 0) return &fields[i];
    for (size_t i = 0; i < b.message->field_count; i++)
        if (coerce_folds_to(slice_of(sql_name(b, &fields[i])), name)) return &fields[i];
    return NULL;
}

/* A temporal and the integer that it is made of stand for each other. */
static type_kind underlying_kind(type_kind kind) {
    if (kind == TYPE_TIMESTAMP) return TYPE_BIGINT;
    return kind_is_temporal(kind) ? TYPE_INT : kind;
}

static bool converts(type_kind from, type_kind to) {
    from = underlying_kind(from);
    to = underlying_kind(to);
    if (to == TYPE_STRING && from != TYPE_BYTES) return true;
    return from == to || (from == TYPE_INT && to == TYPE_BIGINT);
}

static oriel_status bind_parts(binder b, field_binding *f, item_form item, const field *parts,
                               size_t count) {
    f->item = item;
    return proto_bind(f->source->message, parts, count, b.arena, &f->parts, b.err);
}

static oriel_status bind_item(binder b, field_binding *f, const sql_type *type) {
    const proto_message *m = f->source->message;
    f->item_type = type;
    if (m && type->kind == TYPE_STRUCT)
        return bind_parts(b, f, ITEM_STRUCT, type->fields, type->field_count);
    if (kind_is_nested(type->kind)) return ORIEL_OK;
    if (m && proto_is_wrapper(m)) return bind_parts(b, f, ITEM_WRAPPED, &(field){"value", type}, 1);
    f->logical = m ? proto_logical_of_message(m) : NULL;
    if ((m && !f->logical) || !converts(binding_own_kind(f), type->kind)) return ORIEL_OK;
    if (m) return bind_parts(b, f, ITEM_LOGICAL, f->logical->parts, f->logical->part_count);
    f->item = ITEM_SCALAR;
    return ORIEL_OK;
}

static oriel_status bind_field(binder b, field_binding *f) {
    const sql_type *type = f->type;
    f->form = BOUND_TO_SINGLE;
    if (f->source->is_in_oneof && b.oneof == NO_ONEOF) {
        f->form = BOUND_TO_ONEOF;
        if (type->kind != TYPE_STRUCT) return ORIEL_OK;
        f->item = ITEM_STRUCT;
        b.oneof = f->source->oneof;
        return bind_all(b, type->fields, type->field_count, &f->parts);
    }
    if (!proto_is_repeated(f->source)) return bind_item(b, f, type);
    if (type->kind == TYPE_ARRAY) {
        f->form = BOUND_TO_REPEATED;
        return bind_item(b, f, type->item);
    }
    if (type->kind != TYPE_MAP || !proto_is_map(f->source)) return ORIEL_OK;
    f->form = BOUND_TO_REPEATED;
    const field entry[] = {{"key", type->key}, {"value", type->item}};
    return bind_parts(b, f, ITEM_STRUCT, entry, LENGTH(entry));
}

static uint32_t number_of(const field_binding *f) {
    return f->source ? f->source->number : 0;
}

static int compare_bindings(const void *left, const void *right) {
    const field_binding *a = left, *b = right;
    int order = COMPARE(number_of(a), number_of(b));
    return order ? order : COMPARE(a->index, b->index);
}

static oriel_status bind_all(binder b, const field *columns, size_t count, message_binding **out) {
    message_binding *m;
    TRY(ALLOCATE(b.arena, m, 1, b.err));
    TRY(ALLOCATE(b.arena, m->fields, count, b.err));
    m->message = b.message;
    m->field_count = count;
    for (size_t i = 0; i < count; i++) {
        field_binding *f = &m->fields[i];
        *f = (field_binding){.name = columns[i].name, .type = columns[i].type, .index = i};
        f->source = find_source(b, f->name);
        if (f->source) TRY(bind_field(b, f));
    }
    qsort(m->fields, count, sizeof *m->fields, compare_bindings);
    *out = m;
    return ORIEL_OK;
}

oriel_status proto_bind(const proto_message *m, const field *columns, size_t count, arena *a,
                        message_binding **out, oriel_error *err) {
    return bind_all((binder){m, NO_ONEOF, a, err}, columns, count, out);
}

const char *binding_explain_misfit(const field_binding *b, arena *a) {
    const proto_field *f = b->source;
    const char *type = proto_is_map(f) ? "a map" : proto_type_text(f);
    const char *label = proto_is_repeated(f) && !proto_is_map(f) ? "repeated " : "";
    if (b->form == BOUND_TO_ONEOF) type = "a oneof";
    const char *text = arena_printf(a, "the schema has %s%s there, which is not %s", label, type,
                                    type_name(a, b->type));
    return text ? text : "the schema has another type there";
}
