/* proto_schema.c - Finding things in a linked schema: fields, constants and messages. */
#include "format/protobuf/proto_schema.h"

#include "base/text.h"

const proto_type_facts proto_types[PROTO_TYPE_COUNT] = {
    [PROTO_DOUBLE] = {"double", WIRE_FIXED64, TYPE_DOUBLE, PROTO_DOUBLE},
    [PROTO_FLOAT] = {"float", WIRE_FIXED32, TYPE_DOUBLE, PROTO_FLOAT},
    [PROTO_INT64] = {"int64", WIRE_VARINT, TYPE_BIGINT, PROTO_INT64},
    [PROTO_UINT64] = {"uint64", WIRE_VARINT, TYPE_BIGINT, PROTO_INT64},
    [PROTO_INT32] = {"int32", WIRE_VARINT, TYPE_INT, PROTO_INT64},
    [PROTO_FIXED64] = {"fixed64", WIRE_FIXED64, TYPE_BIGINT, PROTO_FIXED64},
    [PROTO_FIXED32] = {"fixed32", WIRE_FIXED32, TYPE_BIGINT, PROTO_FIXED32},
    [PROTO_BOOL] = {"bool", WIRE_VARINT, TYPE_BOOLEAN, PROTO_INT64},
    [PROTO_STRING] = {"string", WIRE_SIZED, TYPE_STRING, PROTO_BYTES},
    [PROTO_GROUP] = {NULL, WIRE_GROUP_START, TYPE_STRUCT, PROTO_GROUP},
    [PROTO_MESSAGE] = {NULL, WIRE_SIZED, TYPE_STRUCT, PROTO_MESSAGE},
    [PROTO_BYTES] = {"bytes", WIRE_SIZED, TYPE_BYTES, PROTO_BYTES},
    [PROTO_UINT32] = {"uint32", WIRE_VARINT, TYPE_BIGINT, PROTO_INT64},
    [PROTO_ENUM] = {NULL, WIRE_VARINT, TYPE_STRING, PROTO_INT64},
    [PROTO_SFIXED32] = {"sfixed32", WIRE_FIXED32, TYPE_INT, PROTO_FIXED32},
    [PROTO_SFIXED64] = {"sfixed64", WIRE_FIXED64, TYPE_BIGINT, PROTO_FIXED64},
    [PROTO_SINT32] = {"sint32", WIRE_VARINT, TYPE_INT, PROTO_SINT64},
    [PROTO_SINT64] = {"sint64", WIRE_VARINT, TYPE_BIGINT, PROTO_SINT64},
};

const char *proto_type_text(const proto_field *f) {
    const char *keyword = proto_types[f->type].keyword;
    return keyword ? keyword : f->type_name + 1;
}

bool proto_is_identifier(slice name) {
    for (size_t i = 0; i < name.size; i++) {
        char c = name.data[i];
        if (!is_letter(c) && c != '_' && !(i > 0 && is_digit(c))) return false;
    }
    return name.size > 0;
}

const proto_field *proto_find_number(const proto_message *m, uint32_t number) {
    size_t low = 0, high = m->field_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        numbered_field candidate = m->by_number[middle];
        if (candidate.number == number) return &m->fields[candidate.index];
        if (candidate.number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const proto_constant *proto_find_constant(const proto_enum *e, slice name) {
    for (size_t i = 0; i < e->constant_count; i++)
        if (slice_equal(name, slice_of(e->constants[i].name))) return &e->constants[i];
    return NULL;
}

const char *proto_find_param(const proto_field *f, const char *key) {
    for (size_t i = f->param_count; i-- > 0;)
        if (strcmp(f->params[i].key, key) == 0) return f->params[i].text;
    return NULL;
}

static bool find_path(const proto_scope *scope, const char *full_name, size_t depth,
                      proto_path *out) {
    for (size_t i = 0; i < scope->message_count; i++) {
        out->message = &scope->messages[i];
        out->indexes[depth] = i;
        out->index_count = depth + 1;
        if (!full_name || strcmp(out->message->full_name, full_name) == 0) return true;
        if (find_path(&out->message->nested, full_name, depth + 1, out)) return true;
    }
    return false;
}

oriel_status proto_choose_message(const proto_file *file, const char *full_name, proto_path *out,
                                  oriel_error *err) {
    const proto_scope *scope = &file->scope;
    if (find_path(scope, full_name, 0, out)) return ORIEL_OK;
    if (!full_name) return fail(err, ORIEL_INVALID_SQL, "the schema has no message");
    error_set(err, NO_POS, "the schema has no message %s", full_name);
    for (size_t i = 0; i < scope->message_count; i++)
        error_append(err, "%s%s", i == 0 ? "; it has " : ", ", scope->messages[i].full_name);
    return ORIEL_INVALID_SQL;
}

/* The path to the first message is so usual that it is written as an empty one. */
void proto_put_indexes(buffer *out, const proto_path *path) {
    size_t count = path->index_count == 1 && path->indexes[0] == 0 ? 0 : path->index_count;
    wire_put_signed(out, (int64_t)count);
    for (size_t i = 0; i < count; i++) wire_put_signed(out, (int64_t)path->indexes[i]);
}

const proto_message *proto_take_indexes(proto_cursor *c, const proto_file *file) {
    const proto_scope *scope = &file->scope;
    uint64_t bits;
    if (!proto_take_short_varint(c, &bits)) return NULL;
    if (bits == 0 && scope->message_count > 0) return &scope->messages[0];
    for (int64_t left = zigzag_decode(bits); left > 0; left--) {
        if (!proto_take_short_varint(c, &bits)) return NULL;
        uint64_t index = (uint64_t)zigzag_decode(bits);
        if (index >= scope->message_count) break;
        if (left == 1) return &scope->messages[index];
        scope = &scope->messages[index].nested;
    }
    proto_give_up(c, "its indexes lead to no message of its schema");
    return NULL;
}
