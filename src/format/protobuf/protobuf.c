/* protobuf.c - The language of PROTOBUF, whose schemas come from a registry. */
#include "format/protobuf/protobuf.h"

#include "base/base64.h"
#include "format/protobuf/proto_mapping.h"
#include "format/protobuf/proto_payload.h"

static oriel_status parse(const schema_text *text, arena *a, const parsed_schema **out,
                          oriel_error *err) {
    const proto_file *file;
    TRY(proto_load(text, a, &file, err));
    *out = (const parsed_schema *)file;
    return ORIEL_OK;
}

static oriel_status check_reads(const parsed_schema *reader, const parsed_schema *writer,
                                oriel_error *err) {
    return proto_check_reads(proto_file_of(reader), proto_file_of(writer), err);
}

static oriel_status infer(const parsed_schema *s, const schema_options *options, arena *a,
                          const sql_type **out, oriel_error *err) {
    proto_path path;
    TRY(proto_choose_message(proto_file_of(s), options->full_name, &path, err));
    return proto_infer(path.message, a, out, err);
}

static oriel_status describe(const payload_shape *shape, const schema_options *options, buffer *out,
                             oriel_error *err) {
    return proto_describe(shape->fields, shape->field_count, options, out, err);
}

static proto_payload payload_of(const parsed_schema *s, const field *columns, size_t count) {
    return (proto_payload){
        .file = proto_file_of(s), .has_indexes = true, .columns = columns, .column_count = count};
}

static oriel_status new_reader(const parsed_schema *writer, const payload_shape *shape,
                               const bool *wanted, UNUSED cpu_features cpu, arena *a,
                               payload_reader **out, oriel_error *err) {
    return proto_new_reader(payload_of(writer, shape->fields, shape->field_count), wanted, a, out,
                            err);
}

static oriel_status new_writer(const parsed_schema *s, const payload_shape *shape,
                               const schema_options *options, arena *a, payload_writer **out,
                               oriel_error *err) {
    proto_payload payload = payload_of(s, shape->fields, shape->field_count);
    payload.full_name = options->full_name;
    return proto_new_writer(payload, a, out, err);
}

/* As JSON, a message is the one STRUCT that it would be inferred as. */
static oriel_status convert_to_json(const parsed_schema *s, slice bytes, arena *a, buffer *out,
                                    oriel_error *err) {
    bytes = scan_padded_copy(a, bytes);
    if (!bytes.data) return fail_nomem(err);
    proto_cursor c = proto_cursor_on(bytes);
    const proto_message *message = proto_take_indexes(&c, proto_file_of(s));
    if (!message) return fail(err, ORIEL_BAD_DATA, "not valid Protobuf: %s", c.problem);
    field whole = {.name = message->name};
    TRY(proto_infer(message, a, &whole.type, err));
    proto_payload payload = payload_of(s, &whole, 1);
    payload.is_bare_struct = true;
    return proto_to_json(payload, bytes, a, out, err);
}

static oriel_status convert_from_json(const parsed_schema *s, const schema_options *options,
                                      const json *document, arena *a, buffer *out,
                                      oriel_error *err) {
    field whole = {.name = ""};
    TRY(infer(s, options, a, &whole.type, err));
    proto_payload payload = payload_of(s, &whole, 1);
    payload.is_bare_struct = true;
    payload.full_name = options->full_name;
    return proto_from_json(payload, document, a, out, err);
}

static oriel_status to_json(const parsed_schema *s, slice payload, buffer *out, oriel_error *err) {
    arena a = {0};
    oriel_status status = convert_to_json(s, payload, &a, out, err);
    arena_release(&a);
    return status == ORIEL_INVALID_SQL ? ORIEL_BAD_DATA : status;
}

static oriel_status from_json(const parsed_schema *s, const schema_options *options,
                              const json *document, buffer *out, oriel_error *err) {
    arena a = {0};
    oriel_status status = convert_from_json(s, options, document, &a, out, err);
    arena_release(&a);
    return status == ORIEL_INVALID_SQL ? ORIEL_BAD_DATA : status;
}

const schema_language protobuf_language = {
    .kind = SCHEMA_PROTOBUF,
    .parse = parse,
    .check_reads = check_reads,
    .infer = infer,
    .describe = describe,
    .new_reader = new_reader,
    .new_writer = new_writer,
    .to_json = to_json,
    .from_json = from_json,
};

oriel_status protobuf_append_serialized(const parsed_schema *s, buffer *out, oriel_error *err) {
    const proto_file *file = proto_file_of(s);
    if (file->serialized.data) {
        buffer_append(out, file->serialized);
        return buffer_check(out, err);
    }
    buffer bytes = {0};
    proto_append_descriptor(&bytes, file);
    base64_encode(out, buffer_slice(&bytes));
    out->exhausted |= bytes.exhausted;
    buffer_release(&bytes);
    return buffer_check(out, err);
}
