/* proto_descriptor_reader.c - Parses a FileDescriptorProto, the form in which serializers other
 * than Java's register a schema.
 *
 * Each function takes one field of a descriptor into the thing that it describes. */
#include "base/utf8.h"
#include "format/protobuf/proto_descriptor.h"
#include "format/protobuf/proto_lexer.h"
#include "format/protobuf/proto_schema.h"

/* For case labels. */
#define NUMBER_TAG(number) ((number) << 3 | WIRE_VARINT)
#define SIZED_TAG(number) ((number) << 3 | WIRE_SIZED)

typedef struct reader {
    int depth;
    arena *arena;
    oriel_error *err;
} reader;

typedef oriel_status field_taker(reader *r, uint32_t tag, wire_value v, void *described);

static oriel_status refuse(reader *r, const char *problem) {
    return fail(r->err, ORIEL_INVALID_SQL,
                "the schema is neither .proto text nor a valid descriptor in base64: %s", problem);
}

static oriel_status take_fields(reader *r, wire_value message, field_taker *take, void *described) {
    if (++r->depth >= PROTO_MAX_DEPTH) return refuse(r, "it is nested too deeply");
    proto_cursor c = proto_cursor_on(wire_value_slice(message));
    uint32_t tag;
    wire_value v;
    while (proto_take_field(&c, &tag, &v)) TRY(take(r, tag, v, described));
    r->depth--;
    return c.problem ? refuse(r, c.problem) : ORIEL_OK;
}

static oriel_status take_text(reader *r, wire_value v, const char **out) {
    if (!utf8_is_valid(wire_value_slice(v))) return refuse(r, "a name is not UTF-8");
    *out = arena_text(r->arena, wire_value_slice(v));
    return *out ? ORIEL_OK : fail_nomem(r->err);
}

static oriel_status take_for_constant(reader *r, uint32_t tag, wire_value v, void *described) {
    proto_constant *constant = described;
    if (tag == NUMBER_TAG(CONSTANT_NUMBER)) constant->number = (int32_t)v.bits;
    return tag == SIZED_TAG(NAME_OF_ANY) ? take_text(r, v, &constant->name) : ORIEL_OK;
}

static oriel_status take_for_enum(reader *r, uint32_t tag, wire_value v, void *described) {
    proto_enum *e = described;
    if (tag == SIZED_TAG(NAME_OF_ANY)) return take_text(r, v, &e->name);
    if (tag != SIZED_TAG(ENUM_CONSTANT)) return ORIEL_OK;
    proto_constant constant = {.name = ""};
    TRY(take_fields(r, v, take_for_constant, &constant));
    return APPEND(r->arena, e->constants, e->constant_count, constant, r->err);
}

static oriel_status take_for_param(reader *r, uint32_t tag, wire_value v, void *described) {
    proto_param *param = described;
    if (tag == SIZED_TAG(PARAM_KEY)) return take_text(r, v, &param->key);
    return tag == SIZED_TAG(PARAM_VALUE) ? take_text(r, v, &param->text) : ORIEL_OK;
}

static oriel_status take_for_meta(reader *r, uint32_t tag, wire_value v, void *described) {
    proto_field *f = described;
    if (tag != SIZED_TAG(META_PARAM)) return ORIEL_OK;
    proto_param param = {"", ""};
    TRY(take_fields(r, v, take_for_param, &param));
    return APPEND(r->arena, f->params, f->param_count, param, r->err);
}

static oriel_status take_field_option(reader *r, uint32_t tag, wire_value v, void *described) {
    proto_field *f = described;
    if (tag == NUMBER_TAG(OPTION_PACKED)) f->packing = v.bits ? PACKING_ON : PACKING_OFF;
    return tag == SIZED_TAG(OPTION_FIELD_META) ? take_fields(r, v, take_for_meta, f) : ORIEL_OK;
}

static oriel_status take_for_field(reader *r, uint32_t tag, wire_value v, void *described) {
    proto_field *f = described;
    switch (tag) {
    case SIZED_TAG(NAME_OF_ANY): return take_text(r, v, &f->name);
    case SIZED_TAG(FIELD_TYPE_NAME): return take_text(r, v, &f->type_name);
    case SIZED_TAG(FIELD_OPTIONS): return take_fields(r, v, take_field_option, f);
    case SIZED_TAG(FIELD_DEFAULT): f->default_text = wire_value_slice(v); break;
    case NUMBER_TAG(FIELD_NUMBER): f->number = (uint32_t)v.bits; break;
    case NUMBER_TAG(FIELD_PROTO3_OPTIONAL): f->is_proto3_optional = v.bits; break;
    case NUMBER_TAG(FIELD_ONEOF):
        f->is_in_oneof = true;
        f->oneof = (size_t)v.bits;
        break;
    case NUMBER_TAG(FIELD_LABEL):
        if (v.bits < LABEL_OPTIONAL || v.bits > LABEL_REPEATED)
            return refuse(r, "a field has an unknown label");
        f->label = (proto_label)v.bits;
        break;
    case NUMBER_TAG(FIELD_TYPE):
        if (v.bits >= PROTO_TYPE_COUNT) return refuse(r, "a field has an unknown type");
        f->type = (proto_type)v.bits;
        break;
    default: break;
    }
    return ORIEL_OK;
}

static oriel_status add_field(reader *r, wire_value v, proto_message *m) {
    proto_field f = {.label = LABEL_OPTIONAL};
    TRY(take_fields(r, v, take_for_field, &f));
    if (f.is_proto3_optional) f.is_in_oneof = false;
    if (f.type == PROTO_BYTES && f.default_text.data) {
        buffer bytes = buffer_in(r->arena);
        if (!proto_unescape(&bytes, f.default_text)) return refuse(r, "a default is malformed");
        TRY(buffer_check(&bytes, r->err));
        f.default_text = buffer_slice(&bytes);
    }
    return APPEND(r->arena, m->fields, m->field_count, f, r->err);
}

static oriel_status take_for_oneof(reader *r, uint32_t tag, wire_value v, void *described) {
    proto_oneof *oneof = described;
    return tag == SIZED_TAG(NAME_OF_ANY) ? take_text(r, v, &oneof->name) : ORIEL_OK;
}

static oriel_status add_oneof(reader *r, wire_value v, proto_message *m) {
    proto_oneof oneof = {.name = ""};
    TRY(take_fields(r, v, take_for_oneof, &oneof));
    return APPEND(r->arena, m->oneofs, m->oneof_count, oneof, r->err);
}

static oriel_status add_enum(reader *r, wire_value v, proto_scope *scope) {
    proto_enum e = {0};
    TRY(take_fields(r, v, take_for_enum, &e));
    return APPEND(r->arena, scope->enums, scope->enum_count, e, r->err);
}

static oriel_status take_message_option(UNUSED reader *r, uint32_t tag, wire_value v,
                                        void *described) {
    proto_message *m = described;
    if (tag == NUMBER_TAG(OPTION_MAP_ENTRY)) m->is_map_entry = v.bits;
    return ORIEL_OK;
}

static oriel_status add_message(reader *r, wire_value v, proto_scope *scope);

static oriel_status take_for_message(reader *r, uint32_t tag, wire_value v, void *described) {
    proto_message *m = described;
    switch (tag) {
    case SIZED_TAG(NAME_OF_ANY): return take_text(r, v, &m->name);
    case SIZED_TAG(MESSAGE_FIELD): return add_field(r, v, m);
    case SIZED_TAG(MESSAGE_MESSAGE): return add_message(r, v, &m->nested);
    case SIZED_TAG(MESSAGE_ENUM): return add_enum(r, v, &m->nested);
    case SIZED_TAG(MESSAGE_OPTIONS): return take_fields(r, v, take_message_option, m);
    case SIZED_TAG(MESSAGE_ONEOF): return add_oneof(r, v, m);
    default: return ORIEL_OK;
    }
}

static oriel_status add_message(reader *r, wire_value v, proto_scope *scope) {
    proto_message m = {0};
    TRY(take_fields(r, v, take_for_message, &m));
    /* Each `optional` field of proto3 has a oneof of its own, and those come last. */
    for (size_t i = 0; i < m.field_count; i++)
        if (m.fields[i].is_proto3_optional && m.oneof_count > 0) m.oneof_count--;
    return APPEND(r->arena, scope->messages, scope->message_count, m, r->err);
}

static oriel_status add_import(reader *r, wire_value v, proto_file *file) {
    proto_import import = {0};
    TRY(take_text(r, v, &import.path));
    return APPEND(r->arena, file->imports, file->import_count, import, r->err);
}

static oriel_status take_syntax(reader *r, slice syntax, proto_file *file) {
    file->is_proto3 = slice_equal(syntax, slice_of("proto3"));
    if (file->is_proto3 || syntax.size == 0 || slice_equal(syntax, slice_of("proto2")))
        return ORIEL_OK;
    return fail(r->err, ORIEL_INVALID_SQL, "editions are not supported, only proto2 and proto3");
}

static oriel_status take_for_file(reader *r, uint32_t tag, wire_value v, void *described) {
    proto_file *file = described;
    switch (tag) {
    case SIZED_TAG(FILE_PACKAGE): return take_text(r, v, &file->package);
    case SIZED_TAG(FILE_IMPORT): return add_import(r, v, file);
    case SIZED_TAG(FILE_MESSAGE): return add_message(r, v, &file->scope);
    case SIZED_TAG(FILE_ENUM): return add_enum(r, v, &file->scope);
    case SIZED_TAG(FILE_SYNTAX): return take_syntax(r, wire_value_slice(v), file);
    default: return ORIEL_OK;
    }
}

oriel_status proto_parse_descriptor(slice bytes, arena *a, proto_file *out, oriel_error *err) {
    reader r = {.arena = a, .err = err};
    out->package = "";
    return take_fields(&r, (wire_value){bytes.data, bytes.size}, take_for_file, out);
}
