/* proto_writer.c - Rows as Protobuf payloads, in the bytes that Google's libraries would choose:
 * fields in the order of their numbers, and none for a NULL or for a zero that means the same.
 *
 * A repeated field cannot leave an item out, so a NULL in an ARRAY is written as zero. */
#include "base/text.h"
#include "data/decimal.h"
#include "format/coerce.h"
#include "format/protobuf/proto_binding.h"
#include "format/protobuf/proto_payload.h"

typedef struct proto_writer {
    payload_writer base;
    const message_binding *binding;
    bool is_bare_struct;
    slice indexes;
} proto_writer;

enum { SCRATCH_WORDS = 64 };

#define unwritable(err, ...) fail(err, ORIEL_BAD_DATA, __VA_ARGS__)

static oriel_status write_field(const field_binding *f, value v, buffer *out, oriel_error *err);

/* ---- Scalars ---- */

static oriel_status enum_bits(const proto_enum *e, slice name, uint64_t *out, oriel_error *err) {
    const proto_constant *constant = proto_find_constant(e, name);
    if (!constant)
        return unwritable(err, "the enum %s has no value '%.*s'", e->name,
                          SLICE_ARGS(text_excerpt(name)));
    *out = (uint64_t)constant->number;
    return ORIEL_OK;
}

/* A BIGINT below zero is a uint64 from 2^63 up, as it is when read. */
static oriel_status integer_bits(proto_type type, int64_t integer, uint64_t *out,
                                 oriel_error *err) {
    bool fits = true;
    if (proto_types[type].kind == TYPE_INT) fits = integer >= INT32_MIN && integer <= INT32_MAX;
    if (type == PROTO_UINT32 || type == PROTO_FIXED32) fits = integer >= 0 && integer <= UINT32_MAX;
    if (!fits)
        return unwritable(err, "%lld is out of the range of %s", (long long)integer,
                          proto_types[type].keyword);
    *out = proto_types[type].same_wire == PROTO_SINT64 ? zigzag_encode(integer) : (uint64_t)integer;
    return ORIEL_OK;
}

/* The value on the wire, of which a NULL is zero. */
static oriel_status encode_scalar(const proto_field *f, value v, wire_value *out,
                                  oriel_error *err) {
    *out = (wire_value){"", f->enumeration ? (uint64_t)f->enumeration->constants[0].number : 0};
    if (value_is_null(v)) return ORIEL_OK;
    switch (f->type) {
    case PROTO_STRING:
    case PROTO_BYTES: *out = (wire_value){v.bytes, v.size}; return ORIEL_OK;
    case PROTO_DOUBLE: out->bits = double_to_bits(v.real); return ORIEL_OK;
    case PROTO_FLOAT: out->bits = float_to_bits((float)v.real); return ORIEL_OK;
    case PROTO_ENUM: return enum_bits(f->enumeration, value_slice(v), &out->bits, err);
    default: return integer_bits(f->type, v.integer, &out->bits, err);
    }
}

static oriel_status write_scalar(const proto_field *f, value v, buffer *out, oriel_error *err) {
    wire_type wire = proto_types[f->type].wire;
    wire_value encoded;
    TRY(encode_scalar(f, v, &encoded, err));
    if (encoded.bits == 0 && !f->has_presence && !proto_is_repeated(f)) return ORIEL_OK;
    if (!f->is_packed) wire_put_unsigned(out, tag_of(f->number, wire));
    if (wire == WIRE_SIZED)
        wire_put_bytes(out, wire_value_slice(encoded));
    else
        proto_put_number(out, wire, encoded.bits);
    return ORIEL_OK;
}

/* ---- Messages ---- */

static oriel_status write_parts(const message_binding *m, const value *parts, buffer *out,
                                oriel_error *err) {
    for (size_t i = 0; i < m->field_count; i++) {
        const field_binding *f = &m->fields[i];
        oriel_status status = write_field(f, parts ? parts[f->index] : VALUE_NULL, out, err);
        if (status == ORIEL_BAD_DATA) error_prefix(err, "field %s", f->name);
        TRY(status);
    }
    return ORIEL_OK;
}

/* Without parts, the message is empty. */
static oriel_status write_message(const field_binding *f, const value *parts, buffer *out,
                                  oriel_error *err) {
    uint32_t number = f->source->number;
    if (f->source->type == PROTO_GROUP) {
        wire_put_unsigned(out, tag_of(number, WIRE_GROUP_START));
        TRY(write_parts(f->parts, parts, out, err));
        wire_put_unsigned(out, tag_of(number, WIRE_GROUP_END));
        return ORIEL_OK;
    }
    size_t opened = proto_open_sized(out, number);
    TRY(write_parts(f->parts, parts, out, err));
    proto_close_sized(out, opened);
    return ORIEL_OK;
}

/* A STRING column may stand for any scalar, so its text is first read as that. */
static value in_own_kind(const field_binding *f, value v, arena *scratch) {
    type_kind own = binding_own_kind(f);
    if (v.kind != TYPE_STRING || own == TYPE_STRING) return v;
    if (own == TYPE_DECIMAL) return decimal_parse(scratch, value_slice(v));
    if (own == TYPE_BOOLEAN && !text_is(value_slice(v), "true") &&
        !text_is(value_slice(v), "false"))
        return value_error("it is neither true nor false");
    return coerce_text((coercion){.arena = scratch}, value_slice(v), type_of(own));
}

static oriel_status write_leaf(const field_binding *f, value v, arena *scratch, buffer *out,
                               oriel_error *err) {
    v = in_own_kind(f, v, scratch);
    TRY(arena_check(scratch, err));
    if (value_is_error(v)) return unwritable(err, "%s", v.bytes);
    if (f->item == ITEM_SCALAR) return write_scalar(f->source, v, out, err);
    value parts[LOGICAL_MAX_PARTS];
    buffer bytes = buffer_in(scratch);
    f->logical->split(value_is_null(v) ? value_integer(f->logical->kind, 0) : v, parts, &bytes);
    TRY(buffer_check(&bytes, err));
    return write_message(f, parts, out, err);
}

static oriel_status write_item(const field_binding *f, value v, buffer *out, oriel_error *err) {
    if (f->item == ITEM_SCALAR && v.kind == binding_own_kind(f))
        return write_scalar(f->source, v, out, err);
    if (f->item == ITEM_STRUCT)
        return write_message(f, value_is_null(v) ? NULL : v.items, out, err);
    if (f->item == ITEM_WRAPPED) return write_message(f, &v, out, err);
    uint64_t words[SCRATCH_WORDS];
    arena scratch = arena_over(words, LENGTH(words));
    oriel_status status = write_leaf(f, v, &scratch, out, err);
    arena_release(&scratch);
    return status;
}

/* ---- Fields ---- */

static oriel_status write_repeated(const field_binding *f, value v, buffer *out, oriel_error *err) {
    if (v.size == 0) return ORIEL_OK;
    size_t opened = f->source->is_packed ? proto_open_sized(out, f->source->number) : 0;
    for (size_t i = 0; i < v.size; i++)
        TRY(v.kind == TYPE_MAP ? write_message(f, &v.items[2 * i], out, err)
                               : write_item(f, v.items[i], out, err));
    if (f->source->is_packed) proto_close_sized(out, opened);
    return ORIEL_OK;
}

static oriel_status write_oneof(const field_binding *f, value v, buffer *out, oriel_error *err) {
    size_t set_count = 0;
    for (size_t i = 0; i < v.size; i++) set_count += !value_is_null(v.items[i]);
    if (set_count > 1) return unwritable(err, "it is a oneof, but %zu fields are set", set_count);
    return write_parts(f->parts, v.items, out, err);
}

static oriel_status write_field(const field_binding *f, value v, buffer *out, oriel_error *err) {
    if (value_is_null(v))
        return f->source->label == LABEL_REQUIRED ? unwritable(err, "it is required, but NULL")
                                                  : ORIEL_OK;
    if (f->form == BOUND_TO_SINGLE) return write_item(f, v, out, err);
    return (f->form == BOUND_TO_ONEOF ? write_oneof : write_repeated)(f, v, out, err);
}

/* ---- Payloads ---- */

static oriel_status write_payload(const payload_writer *base, value *const *columns, size_t row,
                                  buffer *out, oriel_error *err) {
    const proto_writer *w = (const proto_writer *)base;
    buffer_append(out, w->indexes);
    if (w->is_bare_struct) return write_parts(w->binding, columns[0][row].items, out, err);
    for (size_t i = 0; i < w->binding->field_count; i++) {
        const field_binding *f = &w->binding->fields[i];
        oriel_status status = write_field(f, columns[f->index][row], out, err);
        if (status == ORIEL_BAD_DATA) error_prefix(err, "column %s", f->name);
        TRY(status);
    }
    return ORIEL_OK;
}

#define unsuitable(err, ...) fail(err, ORIEL_INVALID_SQL, __VA_ARGS__)

static oriel_status check_message(const message_binding *m, const char *noun, arena *a,
                                  oriel_error *err);

static oriel_status check_field(const message_binding *m, const field_binding *f, arena *a,
                                oriel_error *err) {
    if (!f->source) return unsuitable(err, "%s has no such field", m->message->full_name);
    if (f > m->fields && f[-1].source == f->source)
        return unsuitable(err, "it would share a field with %s", f[-1].name);
    if (f->item == ITEM_MISFIT) return unsuitable(err, "%s", binding_explain_misfit(f, a));
    if (f->form != BOUND_TO_ONEOF)
        return f->parts ? check_message(f->parts, "field", a, err) : ORIEL_OK;
    for (size_t i = 0; i < f->parts->field_count; i++)
        TRY(check_field(f->parts, &f->parts->fields[i], a, err));
    return ORIEL_OK;
}

/* Every column must have a field, and every required field a column. */
static oriel_status check_message(const message_binding *m, const char *noun, arena *a,
                                  oriel_error *err) {
    for (size_t i = 0; i < m->field_count; i++) {
        oriel_status status = check_field(m, &m->fields[i], a, err);
        if (status != ORIEL_OK) error_prefix(err, "%s %s", noun, m->fields[i].name);
        TRY(status);
    }
    for (size_t i = 0; i < m->message->field_count; i++) {
        const proto_field *source = &m->message->fields[i];
        bool is_missing = source->label == LABEL_REQUIRED;
        for (size_t j = 0; is_missing && j < m->field_count; j++)
            is_missing = m->fields[j].source != source;
        if (is_missing) return unsuitable(err, "nothing fills the required field %s", source->name);
    }
    return ORIEL_OK;
}

oriel_status proto_new_writer(proto_payload payload, arena *a, payload_writer **out,
                              oriel_error *err) {
    proto_path path;
    TRY(proto_choose_message(payload.file, payload.full_name, &path, err));
    sql_type row = proto_payload_row(&payload);
    message_binding *binding;
    TRY(proto_bind(path.message, row.fields, row.field_count, a, &binding, err));
    TRY(check_message(binding, "column", a, err));
    buffer indexes = buffer_in(a);
    if (payload.has_indexes) proto_put_indexes(&indexes, &path);
    proto_writer *w;
    TRY(ALLOCATE(a, w, 1, err));
    *w = (proto_writer){{write_payload}, binding, payload.is_bare_struct, buffer_slice(&indexes)};
    *out = &w->base;
    return buffer_check(&indexes, err);
}
