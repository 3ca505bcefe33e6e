/* proto_describe.c - Writes the .proto text for a list of columns, laid out as the registry would.
 *
 * Every STRUCT and MAP gets a nested message. They are numbered in the order in which their fields
 * are met, depth first, and each is declared after all the fields of the message that uses it. */
#include "format/protobuf/proto_mapping.h"

enum {
    INDENT = 2,
    FIRST_RESERVED_NUMBER = 19000,
    OPTION_DEPTH = 2, /* The braces of a DECIMAL's option. */
};

static const struct {
    const char *plain, *wrapper;
} scalar_names[TYPE_STRUCT] = {
    [TYPE_BOOLEAN] = {"bool", "BoolValue"},    [TYPE_INT] = {"int32", "Int32Value"},
    [TYPE_BIGINT] = {"int64", "Int64Value"},   [TYPE_DOUBLE] = {"double", "DoubleValue"},
    [TYPE_STRING] = {"string", "StringValue"}, [TYPE_BYTES] = {"bytes", "BytesValue"},
};

typedef struct describer {
    null_notation nulls;
    int last_number; /* Of a message. */
    bool uses_wrappers;
    bool uses[TYPE_STRUCT]; /* The logical type of each kind. */
    arena *arena;
    oriel_error *err;
} describer;

#define refuse(d, ...) fail((d)->err, ORIEL_INVALID_SQL, __VA_ARGS__)

/* A message's fields and its nested messages, as they are written. */
typedef struct message_text {
    int indent; /* Of the contents. */
    buffer fields, nested;
} message_text;

static oriel_status describe_message(describer *d, const char *name, const field *fields,
                                     size_t count, int indent, buffer *out);

static oriel_status declare_nested(describer *d, const sql_type *type, message_text *in,
                                   const char **name) {
    bool is_map = type->kind == TYPE_MAP;
    *name = arena_printf(d->arena, "ConnectDefault%d%s", ++d->last_number, is_map ? "Entry" : "");
    if (!*name) return fail_nomem(d->err);
    const field entry[] = {{"key", type->key}, {"value", type->item}};
    return describe_message(d, *name, is_map ? entry : type->fields,
                            is_map ? LENGTH(entry) : type->field_count, in->indent, &in->nested);
}

static oriel_status name_type(describer *d, const sql_type *type, message_text *in,
                              const char **name) {
    if (type->kind == TYPE_STRUCT || type->kind == TYPE_MAP)
        return declare_nested(d, type, in, name);
    const proto_logical *logical = proto_logical_of_kind(type->kind);
    *name = logical ? logical->full_name : scalar_names[type->kind].plain;
    if (!*name) return refuse(d, "Protobuf has no type for %s", kind_name(type->kind));
    d->uses[type->kind] = logical != NULL;
    if (logical || d->nulls != NULL_AS_WRAPPER) return ORIEL_OK;
    d->uses_wrappers = true;
    *name = arena_printf(d->arena, "google.protobuf.%s", scalar_names[type->kind].wrapper);
    return arena_check(d->arena, d->err);
}

static void append_line(buffer *out, int indent, const char *text) {
    buffer_printf(out, "\n%*s%s", indent, "", text);
}

static void append_param(buffer *out, int indent, const char *key, int number) {
    append_line(out, indent, "{");
    buffer_printf(out, "\n%*svalue: \"%d\",", indent + INDENT, "", number);
    buffer_printf(out, "\n%*skey: \"%s\"", indent + INDENT, "", key);
    append_line(out, indent, "}");
}

static void append_decimal_option(buffer *out, int indent, const sql_type *type) {
    buffer_append_text(out, " [(confluent.field_meta) = {");
    append_line(out, indent + INDENT, "params: [");
    append_param(out, indent + 2 * INDENT, "precision", type->precision);
    buffer_append_char(out, ',');
    append_param(out, indent + 2 * INDENT, "scale", type->scale);
    append_line(out, indent + INDENT, "]");
    append_line(out, indent, "}]");
}

static oriel_status describe_field(describer *d, field f, size_t number, message_text *in) {
    if (!proto_is_identifier(slice_of(f.name)))
        return refuse(d, "Protobuf takes only letters, digits and _ in a name, and no digit first");
    const sql_type *item = f.type->kind == TYPE_ARRAY ? f.type->item : f.type;
    if (item != f.type && (item->kind == TYPE_ARRAY || item->kind == TYPE_MAP))
        return refuse(d, "Protobuf has no ARRAY of %s; put a STRUCT between them",
                      kind_name(item->kind));
    const char *type_text, *label = d->nulls == NULL_AS_OPTIONAL ? "optional " : "";
    if (f.type->item) label = "repeated ";
    TRY(name_type(d, item, in, &type_text));
    buffer_printf(&in->fields, "%*s%s%s %s = %zu", in->indent, "", label, type_text, f.name,
                  number);
    if (item->kind == TYPE_DECIMAL) append_decimal_option(&in->fields, in->indent, item);
    buffer_append_text(&in->fields, ";\n");
    return ORIEL_OK;
}

static oriel_status describe_message(describer *d, const char *name, const field *fields,
                                     size_t count, int indent, buffer *out) {
    if (count >= FIRST_RESERVED_NUMBER)
        return refuse(d, "Protobuf reserves the field numbers from %d", FIRST_RESERVED_NUMBER);
    if (indent / INDENT + OPTION_DEPTH + 1 >= PROTO_MAX_DEPTH)
        return refuse(d, "it is nested too deeply for Protobuf");
    message_text text = {indent + INDENT, buffer_in(d->arena), buffer_in(d->arena)};
    for (size_t i = 0; i < count; i++) {
        oriel_status status = describe_field(d, fields[i], i + 1, &text);
        if (status == ORIEL_INVALID_SQL)
            error_prefix(d->err, "%s %s", indent == 0 ? "column" : "field", fields[i].name);
        TRY(status);
    }
    buffer_printf(out, "%*smessage %s {\n", indent, "", name);
    buffer_append(out, buffer_slice(&text.fields));
    if (text.nested.size > 0) buffer_append_char(out, '\n');
    buffer_append(out, buffer_slice(&text.nested));
    buffer_printf(out, "%*s}\n", indent, "");
    return arena_check(d->arena, d->err);
}

static void append_imports(const describer *d, buffer *out) {
    size_t start = out->size;
    if (d->uses[TYPE_DECIMAL]) buffer_append_text(out, "import \"confluent/meta.proto\";\n");
    for (type_kind kind = 0; kind < TYPE_STRUCT; kind++)
        if (d->uses[kind])
            buffer_printf(out, "import \"%s\";\n", proto_logical_of_kind(kind)->import);
    if (d->uses_wrappers) buffer_append_text(out, "import \"google/protobuf/wrappers.proto\";\n");
    if (out->size > start) buffer_append_char(out, '\n');
}

static bool is_full_name(slice name) {
    const char *dot;
    while ((dot = memchr(name.data, '.', name.size))) {
        if (!proto_is_identifier(slice_between(name.data, dot))) return false;
        name = slice_between(dot + 1, name.data + name.size);
    }
    return proto_is_identifier(name);
}

static oriel_status describe_file(describer *d, const field *columns, size_t count,
                                  const char *full_name, buffer *out) {
    if (!is_full_name(slice_of(full_name)))
        return refuse(d, "'%s' is not a valid name for a Protobuf message", full_name);
    const char *dot = strrchr(full_name, '.');
    buffer message = buffer_in(d->arena);
    TRY(describe_message(d, dot ? dot + 1 : full_name, columns, count, 0, &message));
    buffer_append_text(out, "syntax = \"proto3\";\n");
    if (dot) buffer_printf(out, "package %.*s;\n", SLICE_ARGS(slice_between(full_name, dot)));
    buffer_append_char(out, '\n');
    append_imports(d, out);
    buffer_append(out, buffer_slice(&message));
    return buffer_check(out, d->err);
}

oriel_status proto_describe(const field *columns, size_t count, const schema_options *options,
                            buffer *out, oriel_error *err) {
    arena a = {0};
    const char *name = options->full_name;
    describer d = {.nulls = options->nulls, .last_number = !name, .arena = &a, .err = err};
    oriel_status status = describe_file(&d, columns, count, name ? name : "ConnectDefault1", out);
    arena_release(&a);
    return status;
}
