/* schema_writer.c - Rows as JSON_SR payloads, with the names that the schema has.
 *
 * What is written keeps to the schema's types, `required`, `enum` and `const`. So a NULL is null
 * where that is allowed, and elsewhere leaves its property out. */
#include "base/text.h"
#include "format/json_schema/schema_binding.h"
#include "format/json_writer.h"

typedef struct schema_writer {
    payload_writer base;
    node_binding whole;
    bool is_wrapped;
} schema_writer;

/* The fields of a STRUCT, or the columns of a row. */
typedef struct field_values {
    const value *items;
    value *const *columns;
    size_t row;
    bool is_row;
} field_values;

#define unwritable(err, ...) fail(err, ORIEL_BAD_DATA, __VA_ARGS__)

static oriel_status write_node(const node_binding *b, value v, buffer *out, oriel_error *err);

static value field_at(field_values fields, size_t index) {
    return fields.is_row ? fields.columns[index][fields.row] : fields.items[index];
}

static oriel_status write_object(const node_binding *b, field_values fields, buffer *out,
                                 oriel_error *err) {
    buffer_append_char(out, '{');
    size_t start = out->size;
    for (size_t i = 0; i < b->part_count; i++) {
        const node_binding *part = &b->parts[i];
        value v = field_at(fields, i);
        if (value_is_null(v) && !part->is_nullable && !part->member->is_required) continue;
        if (out->size > start) buffer_append_char(out, ',');
        json_append_string(out, slice_of(part->member->name));
        buffer_append_char(out, ':');
        oriel_status status = write_node(part, v, out, err);
        if (status != ORIEL_OK) error_prefix(err, "%s %s", b->part_noun, part->name);
        TRY(status);
    }
    buffer_append_char(out, '}');
    return ORIEL_OK;
}

static oriel_status write_union(const node_binding *b, field_values fields, buffer *out,
                                oriel_error *err) {
    size_t set_count = 0, chosen = 0;
    for (size_t i = 0; i < b->part_count; i++) {
        if (value_is_null(field_at(fields, i))) continue;
        set_count++;
        chosen = i;
    }
    if (set_count > 1) return unwritable(err, "it is a union, but %zu fields are set", set_count);
    return write_node(set_count ? &b->parts[chosen] : b, field_at(fields, chosen), out, err);
}

static oriel_status write_array(const node_binding *b, value v, buffer *out, oriel_error *err) {
    buffer_append_char(out, '[');
    for (size_t i = 0; i < v.size; i++) {
        if (i > 0) buffer_append_char(out, ',');
        TRY(write_node(b->parts, v.items[i], out, err));
    }
    buffer_append_char(out, ']');
    return ORIEL_OK;
}

static oriel_status write_map(const node_binding *b, value v, buffer *out, oriel_error *err) {
    bool has_entries = b->pairing == PAIRED_AS_ENTRIES;
    buffer_append_char(out, has_entries ? '[' : '{');
    for (size_t i = 0; i < value_item_count(v); i += 2) {
        if (!has_entries && value_is_null(v.items[i])) return unwritable(err, "a key is NULL");
        if (i > 0) buffer_append_char(out, ',');
        if (has_entries) buffer_append_text(out, "{\"key\":");
        json_append_value(out, v.items[i], b->type->key, TIMES_AS_NUMBERS);
        buffer_append_text(out, has_entries ? ",\"value\":" : ":");
        TRY(write_node(b->parts, v.items[i + 1], out, err));
        if (has_entries) buffer_append_char(out, '}');
    }
    buffer_append_char(out, has_entries ? ']' : '}');
    return ORIEL_OK;
}

static oriel_status write_plain(const node_binding *b, value v, buffer *out, oriel_error *err) {
    size_t start = out->size;
    json_append_value(out, v, b->type, TIMES_AS_NUMBERS);
    if (!b->node->is_listed || out->exhausted) return ORIEL_OK;
    slice written = slice_skip(buffer_slice(out), start);
    json as_json = {.kind = JSON_NUMBER, .source = written, .text = written};
    if (v.kind == TYPE_STRING) as_json = (json){.kind = JSON_STRING, .text = value_slice(v)};
    if (v.kind == TYPE_BOOLEAN) as_json.kind = v.integer ? JSON_TRUE : JSON_FALSE;
    if (v.kind > TYPE_STRING || node_lists(b->node, &as_json)) return ORIEL_OK;
    return unwritable(err, "%.*s is not among the values that the schema lists",
                      SLICE_ARGS(text_excerpt(written)));
}

static oriel_status write_fields(const node_binding *b, field_values fields, buffer *out,
                                 oriel_error *err) {
    return (b->pairing == PAIRED_AS_UNION ? write_union : write_object)(b, fields, out, err);
}

static oriel_status write_node(const node_binding *b, value v, buffer *out, oriel_error *err) {
    if (value_is_null(v)) {
        buffer_append_text(out, "null");
        return b->is_nullable ? ORIEL_OK : unwritable(err, "the schema allows no NULL there");
    }
    switch (b->pairing) {
    case PAIRED_AS_ARRAY: return write_array(b, v, out, err);
    case PAIRED_AS_MAP:
    case PAIRED_AS_ENTRIES: return write_map(b, v, out, err);
    case PAIRED_AS_OBJECT:
    case PAIRED_AS_UNION: return write_fields(b, (field_values){.items = v.items}, out, err);
    default: return write_plain(b, v, out, err);
    }
}

static oriel_status write_payload(const payload_writer *base, value *const *columns, size_t row,
                                  buffer *out, oriel_error *err) {
    const schema_writer *w = (const schema_writer *)base;
    if (!w->is_wrapped) return write_node(&w->whole, columns[0][row], out, err);
    return write_fields(&w->whole, (field_values){.columns = columns, .row = row, .is_row = true},
                        out, err);
}

#define unsuitable(err, ...) fail(err, ORIEL_INVALID_SQL, __VA_ARGS__)

/* Reading may widen a number, or make text of anything. Writing cannot undo that. */
static bool keeps_json_type(const node_binding *b) {
    type_kind column = b->type->kind;
    if (column == TYPE_STRING && b->node->kind >= NODE_BOOLEAN) return b->node->kind == NODE_STRING;
    return b->node->kind != NODE_INTEGER || (column != TYPE_DOUBLE && b->type->scale == 0);
}

static oriel_status check_required(const node_binding *b, oriel_error *err) {
    for (size_t i = 0; i < b->node->member_count; i++) {
        const node_member *property = &b->node->members[i];
        bool is_missing = property->is_required;
        for (size_t j = 0; is_missing && j < b->part_count; j++)
            is_missing = b->parts[j].member != property;
        if (is_missing)
            return unsuitable(err, "nothing fills the required property %s", property->name);
    }
    return ORIEL_OK;
}

static oriel_status check_binding(const node_binding *b, arena *a, oriel_error *err) {
    if (b->pairing == PAIRED_NOT_AT_ALL) return unsuitable(err, "the schema has no such property");
    if (b->pairing == PAIRED_BADLY || !keeps_json_type(b))
        return unsuitable(err, "%s", json_schema_explain_misfit(b, a));
    for (size_t i = 0; i < b->part_count; i++) {
        oriel_status status = check_binding(&b->parts[i], a, err);
        if (status != ORIEL_OK && b->parts[i].name)
            error_prefix(err, "%s %s", b->part_noun, b->parts[i].name);
        TRY(status);
    }
    return b->pairing == PAIRED_AS_OBJECT ? check_required(b, err) : ORIEL_OK;
}

oriel_status json_schema_new_writer(const parsed_schema *s, const payload_shape *shape,
                                    UNUSED const schema_options *options, arena *a,
                                    payload_writer **out, oriel_error *err) {
    schema_writer *w;
    TRY(ALLOCATE(a, w, 1, err));
    TRY(json_schema_bind(json_schema_of(s), shape, a, &w->whole, err));
    TRY(check_binding(&w->whole, a, err));
    if (w->whole.pairing == PAIRED_AS_JSON && shape->is_wrapped)
        return json_new_writer(shape, a, out, err);
    w->base.write = write_payload;
    w->is_wrapped = shape->is_wrapped;
    *out = &w->base;
    return ORIEL_OK;
}
