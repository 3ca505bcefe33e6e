/* schema_describe.c - Writes the JSON Schema for a list of columns. Everything in it may be null,
 * but for the object that wraps them. */
#include "format/json_schema/schema_mapping.h"

#define LOGICAL(type, name, connect_type)                                                     \
    "\"type\":\"" type "\",\"title\":\"" CONNECT_TYPE_PREFIX name "\",\"connect.version\":1," \
    "\"connect.type\":\"" connect_type "\""

static const char *const scalar_keywords[TYPE_STRUCT] = {
    [TYPE_NULL] = "\"type\":\"string\"",
    [TYPE_BOOLEAN] = "\"type\":\"boolean\"",
    [TYPE_INT] = "\"type\":\"integer\",\"connect.type\":\"int32\"",
    [TYPE_BIGINT] = "\"type\":\"integer\",\"connect.type\":\"int64\"",
    [TYPE_DECIMAL] = LOGICAL("number", "Decimal", "bytes"),
    [TYPE_DOUBLE] = "\"type\":\"number\",\"connect.type\":\"float64\"",
    [TYPE_DATE] = LOGICAL("integer", "Date", "int32"),
    [TYPE_TIME] = LOGICAL("integer", "Time", "int32"),
    [TYPE_TIMESTAMP] = LOGICAL("integer", "Timestamp", "int64"),
    [TYPE_STRING] = "\"type\":\"string\"",
    [TYPE_BYTES] = "\"type\":\"string\",\"connect.type\":\"bytes\"",
};

/* These append keywords, without the braces around them. */
static void append_nullable(buffer *out, const sql_type *type);

static void append_object(buffer *out, const field *fields, size_t count) {
    buffer_append_text(out, "\"type\":\"object\",\"properties\":{");
    for (size_t i = 0; i < count; i++) {
        if (i > 0) buffer_append_char(out, ',');
        json_append_string(out, slice_of(fields[i].name));
        buffer_printf(out, ":{\"connect.index\":%zu,", i);
        append_nullable(out, fields[i].type);
        buffer_append_char(out, '}');
    }
    buffer_append_char(out, '}');
}

static void append_type(buffer *out, const sql_type *type) {
    const field entry[] = {{"key", type->key}, {"value", type->item}};
    switch (type->kind) {
    case TYPE_STRUCT: append_object(out, type->fields, type->field_count); break;
    case TYPE_ARRAY:
        buffer_append_text(out, "\"type\":\"array\",\"items\":{");
        append_nullable(out, type->item);
        buffer_append_char(out, '}');
        break;
    case TYPE_MAP:
        buffer_append_text(out, "\"type\":\"array\",\"connect.type\":\"map\",\"items\":{");
        append_object(out, entry, LENGTH(entry));
        buffer_append_char(out, '}');
        break;
    default: buffer_append_text(out, scalar_keywords[type->kind]);
    }
    if (type->kind == TYPE_DECIMAL)
        buffer_printf(out,
                      ",\"connect.parameters\":{\"scale\":\"%d\","
                      "\"connect.decimal.precision\":\"%d\"}",
                      type->scale, type->precision);
}

static void append_nullable(buffer *out, const sql_type *type) {
    buffer_append_text(out, "\"oneOf\":[{\"type\":\"null\"},{");
    append_type(out, type);
    buffer_append_text(out, "}]");
}

void json_schema_describe(const payload_shape *shape, const char *title, buffer *out) {
    buffer_append_char(out, '{');
    if (title) {
        buffer_append_text(out, "\"title\":");
        json_append_string(out, slice_of(title));
        buffer_append_char(out, ',');
    }
    if (shape->is_wrapped)
        append_object(out, shape->fields, shape->field_count);
    else
        append_nullable(out, shape->fields[0].type);
    buffer_append_char(out, '}');
}
