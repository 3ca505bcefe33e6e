/* proto_descriptor_writer.c - Writes a schema as the FileDescriptorProto that protoc would, but for
 * what the parser skips. */
#include "format/protobuf/proto_descriptor.h"
#include "format/protobuf/proto_schema.h"

static void put_number(buffer *out, uint32_t number, int64_t integer) {
    wire_put_unsigned(out, tag_of(number, WIRE_VARINT));
    wire_put_unsigned(out, (uint64_t)integer);
}

static void put_text(buffer *out, uint32_t number, const char *text) {
    wire_put_unsigned(out, tag_of(number, WIRE_SIZED));
    wire_put_bytes(out, slice_of(text));
}

/* Writes options that consist of one that is true. */
static void put_lone_option(buffer *out, uint32_t number, uint32_t option) {
    size_t opened = proto_open_sized(out, number);
    put_number(out, option, true);
    proto_close_sized(out, opened);
}

static void put_enum(buffer *out, uint32_t number, const proto_enum *e) {
    size_t opened = proto_open_sized(out, number);
    put_text(out, NAME_OF_ANY, e->name);
    for (size_t i = 0; i < e->constant_count; i++) {
        size_t constant = proto_open_sized(out, ENUM_CONSTANT);
        put_text(out, NAME_OF_ANY, e->constants[i].name);
        put_number(out, CONSTANT_NUMBER, e->constants[i].number);
        proto_close_sized(out, constant);
    }
    if (e->allows_aliases) put_lone_option(out, ENUM_OPTIONS, OPTION_ALLOW_ALIAS);
    proto_close_sized(out, opened);
}

/* Only the default of `bytes` has escapes. */
static void put_default(buffer *out, const proto_field *f) {
    size_t opened = proto_open_sized(out, FIELD_DEFAULT);
    for (size_t i = 0; i < f->default_text.size; i++) {
        char c = f->default_text.data[i];
        bool is_plain = c >= ' ' && c <= '~' && c != '\\' && c != '"' && c != '\'';
        if (is_plain || f->type != PROTO_BYTES)
            buffer_append_char(out, c);
        else
            buffer_printf(out, "\\%03o", (unsigned char)c);
    }
    proto_close_sized(out, opened);
}

static void put_meta(buffer *out, const proto_field *f) {
    size_t opened = proto_open_sized(out, OPTION_FIELD_META);
    for (size_t i = 0; i < f->param_count; i++) {
        size_t param = proto_open_sized(out, META_PARAM);
        put_text(out, PARAM_KEY, f->params[i].key);
        put_text(out, PARAM_VALUE, f->params[i].text);
        proto_close_sized(out, param);
    }
    proto_close_sized(out, opened);
}

static void put_field_options(buffer *out, const proto_field *f) {
    size_t opened = proto_open_sized(out, FIELD_OPTIONS);
    if (f->packing != PACKING_UNSTATED) put_number(out, OPTION_PACKED, f->packing == PACKING_ON);
    if (f->param_count > 0) put_meta(out, f);
    proto_close_sized(out, opened);
}

/* An `optional` field of proto3 takes `next_oneof` for its own. */
static void put_field(buffer *out, const proto_field *f, size_t *next_oneof) {
    size_t opened = proto_open_sized(out, MESSAGE_FIELD);
    put_text(out, NAME_OF_ANY, f->name);
    put_number(out, FIELD_NUMBER, f->number);
    put_number(out, FIELD_LABEL, f->label);
    put_number(out, FIELD_TYPE, f->type);
    if (f->type_name) put_text(out, FIELD_TYPE_NAME, f->type_name);
    if (f->default_text.data) put_default(out, f);
    if (f->packing != PACKING_UNSTATED || f->param_count > 0) put_field_options(out, f);
    if (f->is_in_oneof) put_number(out, FIELD_ONEOF, (int64_t)f->oneof);
    if (f->is_proto3_optional) put_number(out, FIELD_ONEOF, (int64_t)(*next_oneof)++);
    if (f->json_name) put_text(out, FIELD_JSON_NAME, f->json_name);
    if (f->is_proto3_optional) put_number(out, FIELD_PROTO3_OPTIONAL, true);
    proto_close_sized(out, opened);
}

static void put_oneof(buffer *out, const char *prefix, const char *name) {
    size_t opened = proto_open_sized(out, MESSAGE_ONEOF);
    size_t text = proto_open_sized(out, NAME_OF_ANY);
    buffer_printf(out, "%s%s", prefix, name);
    proto_close_sized(out, text);
    proto_close_sized(out, opened);
}

static void put_scope(buffer *out, const proto_scope *scope, uint32_t message_number,
                      uint32_t enum_number);

static void put_message(buffer *out, uint32_t number, const proto_message *m) {
    size_t opened = proto_open_sized(out, number), next_oneof = m->oneof_count;
    put_text(out, NAME_OF_ANY, m->name);
    for (size_t i = 0; i < m->field_count; i++) put_field(out, &m->fields[i], &next_oneof);
    put_scope(out, &m->nested, MESSAGE_MESSAGE, MESSAGE_ENUM);
    if (m->is_map_entry) put_lone_option(out, MESSAGE_OPTIONS, OPTION_MAP_ENTRY);
    for (size_t i = 0; i < m->oneof_count; i++) put_oneof(out, "", m->oneofs[i].name);
    for (size_t i = 0; i < m->field_count; i++) {
        const proto_field *f = &m->fields[i];
        if (f->is_proto3_optional) put_oneof(out, f->name[0] == '_' ? "X" : "_", f->name);
    }
    proto_close_sized(out, opened);
}

static void put_scope(buffer *out, const proto_scope *scope, uint32_t message_number,
                      uint32_t enum_number) {
    for (size_t i = 0; i < scope->message_count; i++)
        put_message(out, message_number, &scope->messages[i]);
    for (size_t i = 0; i < scope->enum_count; i++) put_enum(out, enum_number, &scope->enums[i]);
}

void proto_append_descriptor(buffer *out, const proto_file *file) {
    put_text(out, NAME_OF_ANY, "default"); /* A registry's schemas have no file names. */
    if (*file->package) put_text(out, FILE_PACKAGE, file->package);
    for (size_t i = 0; i < file->import_count; i++)
        put_text(out, FILE_IMPORT, file->imports[i].path);
    put_scope(out, &file->scope, FILE_MESSAGE, FILE_ENUM);
    for (size_t i = 0; i < file->import_count; i++)
        if (file->imports[i].is_public) put_number(out, FILE_PUBLIC_IMPORT, (int64_t)i);
    if (file->is_proto3) put_text(out, FILE_SYNTAX, "proto3");
}
