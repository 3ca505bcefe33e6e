/* protobuf_nosr.c - PROTOBUF_NOSR, which needs no registry: a payload is just a message, and its
 * schema is the one that PROTOBUF would register for the columns. */
#include "format/protobuf/proto_mapping.h"
#include "format/protobuf/proto_payload.h"
#include "format/protobuf/protobuf.h"

/* A bare scalar is the only field of its message, as it is in Int32Value and its kin. */
static oriel_status derive(const payload_shape *shape, arena *a, proto_payload *out,
                           oriel_error *err) {
    bool is_bare = shape->field_count == 1 && !shape->is_wrapped;
    *out = (proto_payload){
        .columns = shape->fields,
        .column_count = shape->field_count,
        .is_bare_struct = is_bare && shape->fields[0].type->kind == TYPE_STRUCT,
    };
    bool is_bare_scalar = is_bare && !kind_is_nested(shape->fields[0].type->kind);
    schema_options options = {.nulls = is_bare_scalar ? NULL_AS_DEFAULT : shape->options.nulls};
    sql_type row = proto_payload_row(out);
    buffer text = buffer_in(a);
    TRY(proto_describe(row.fields, row.field_count, &options, &text, err));
    return proto_load(&(schema_text){.text = buffer_slice(&text)}, a, &out->file, err);
}

/* The same payload, as the one value that its JSON stands for. */
static oriel_status derive_whole(const payload_shape *shape, arena *a, proto_payload *out,
                                 oriel_error *err) {
    TRY(derive(shape, a, out, err));
    if (!shape->is_wrapped) return ORIEL_OK;
    field *whole;
    TRY(ALLOCATE(a, whole, 1, err));
    *whole = (field){"", type_struct(a, shape->fields, shape->field_count)};
    *out = (proto_payload){
        .file = out->file, .columns = whole, .column_count = 1, .is_bare_struct = true};
    return arena_check(a, err);
}

static oriel_status check(const payload_shape *shape, oriel_error *err) {
    TRY(check_string_keys(shape, err));
    arena a = {0};
    proto_payload payload;
    oriel_status status = derive(shape, &a, &payload, err);
    arena_release(&a);
    return status;
}

static oriel_status new_reader(const payload_shape *shape, const bool *wanted,
                               UNUSED cpu_features cpu, arena *a, payload_reader **out,
                               oriel_error *err) {
    proto_payload payload;
    TRY(derive(shape, a, &payload, err));
    return proto_new_reader(payload, wanted, a, out, err);
}

static oriel_status new_writer(const payload_shape *shape, arena *a, payload_writer **out,
                               oriel_error *err) {
    proto_payload payload;
    TRY(derive(shape, a, &payload, err));
    return proto_new_writer(payload, a, out, err);
}

static oriel_status to_json(const payload_shape *shape, slice bytes, buffer *out,
                            oriel_error *err) {
    arena a = {0};
    proto_payload payload;
    bytes = scan_padded_copy(&a, bytes);
    oriel_status status = bytes.data ? derive_whole(shape, &a, &payload, err) : fail_nomem(err);
    if (status == ORIEL_OK) status = proto_to_json(payload, bytes, &a, out, err);
    arena_release(&a);
    return status;
}

static oriel_status from_json(const payload_shape *shape, const json *document, buffer *out,
                              oriel_error *err) {
    arena a = {0};
    proto_payload payload;
    oriel_status status = derive_whole(shape, &a, &payload, err);
    if (status == ORIEL_OK) status = proto_from_json(payload, document, &a, out, err);
    arena_release(&a);
    return status;
}

const format_class protobuf_nosr_format = {
    .name = "PROTOBUF_NOSR",
    .can_wrap = true,
    .takes_null_notation = true,
    .check = check,
    .new_reader = new_reader,
    .new_writer = new_writer,
    .to_json = to_json,
    .from_json = from_json,
};

oriel_status protobuf_append_row_schema(const field *columns, size_t count, buffer *out,
                                        oriel_error *err) {
    return proto_describe(columns, count, &(schema_options){0}, out, err);
}

oriel_status protobuf_new_row_writer(const field *columns, size_t count, arena *a,
                                     payload_writer **out, oriel_error *err) {
    payload_shape shape = {.fields = columns, .field_count = count, .is_wrapped = true};
    return new_writer(&shape, a, out, err);
}
