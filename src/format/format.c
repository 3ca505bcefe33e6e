/* format.c - The table of formats, and which columns and options each takes. */
#include "base/text.h"
#include "format/framed.h"

static oriel_status refuse_type(const format_class *format, const field *column, oriel_error *err) {
    return fail(err, ORIEL_INVALID_SQL, "the %s format does not support the type %s of column %s",
                format->name, kind_name(column->type->kind), column->name);
}

static bool has_only_string_keys(const sql_type *type) {
    if (type->key && type->key->kind != TYPE_STRING) return false;
    for (size_t i = 0; i < type->field_count; i++)
        if (!has_only_string_keys(type->fields[i].type)) return false;
    return !type->item || has_only_string_keys(type->item);
}

oriel_status check_string_keys(const payload_shape *shape, oriel_error *err) {
    for (size_t i = 0; i < shape->field_count; i++)
        if (!has_only_string_keys(shape->fields[i].type))
            return fail(err, ORIEL_INVALID_SQL,
                        "the %s format supports only MAPs with STRING keys, unlike column %s",
                        shape->format->name, shape->fields[i].name);
    return ORIEL_OK;
}

static oriel_status delimited_check(const payload_shape *shape, oriel_error *err) {
    for (size_t i = 0; i < shape->field_count; i++)
        if (kind_is_nested(shape->fields[i].type->kind))
            return refuse_type(&delimited_format, &shape->fields[i], err);
    return ORIEL_OK;
}

static oriel_status kafka_check(const payload_shape *shape, oriel_error *err) {
    if (shape->field_count == 0) return ORIEL_OK;
    if (shape->field_count > 1)
        return fail(err, ORIEL_INVALID_SQL,
                    "the KAFKA format holds only one column, but there are %zu",
                    shape->field_count);
    switch (shape->fields[0].type->kind) {
    case TYPE_INT:
    case TYPE_BIGINT:
    case TYPE_DOUBLE:
    case TYPE_STRING:
    case TYPE_BYTES: return ORIEL_OK;
    default: return refuse_type(&kafka_format, &shape->fields[0], err);
    }
}

static oriel_status none_check(const payload_shape *shape, oriel_error *err) {
    if (shape->field_count == 0) return ORIEL_OK;
    return fail(err, ORIEL_INVALID_SQL, "the NONE format holds no columns, but there is %s",
                shape->fields[0].name);
}

const format_class json_format = {
    .name = "JSON",
    .is_text = true,
    .can_wrap = true,
    .check = check_string_keys,
    .new_reader = json_new_reader,
    .new_writer = json_new_writer,
};

const format_class delimited_format = {
    .name = "DELIMITED",
    .is_text = true,
    .takes_delimiter = true,
    .check = delimited_check,
    .new_reader = delimited_new_reader,
    .new_writer = delimited_new_writer,
};

const format_class kafka_format = {
    .name = "KAFKA",
    .check = kafka_check,
    .new_reader = kafka_new_reader,
    .new_writer = kafka_new_writer,
};

const format_class none_format = {.name = "NONE", .check = none_check};

#define FRAMED(kind)                                                                         \
    .is_framed = true, .schema_kind = (kind), .can_wrap = true, .takes_full_name = true,     \
    .check = framed_check, .new_reader = framed_new_reader, .new_writer = framed_new_writer, \
    .to_json = framed_to_json, .from_json = framed_from_json

const format_class avro_format = {.name = "AVRO", FRAMED(SCHEMA_AVRO)};

const format_class json_sr_format = {.name = "JSON_SR", FRAMED(SCHEMA_JSON)};

const format_class protobuf_format = {
    .name = "PROTOBUF",
    .must_wrap = true,
    .takes_null_notation = true,
    FRAMED(SCHEMA_PROTOBUF),
};

static const format_class *const formats[] = {
    &json_format,    &delimited_format, &kafka_format,         &none_format,  &avro_format,
    &json_sr_format, &protobuf_format,  &protobuf_nosr_format, &regex_format, &combined_log_format,
};

oriel_status format_find(const char *name, const format_class **out, oriel_error *err) {
    for (size_t i = 0; i < LENGTH(formats); i++) {
        if (!text_is(slice_of(name), formats[i]->name)) continue;
        *out = formats[i];
        return ORIEL_OK;
    }
    error_set(err, NO_POS, "unknown format '%s'", name);
    for (size_t i = 0; i < LENGTH(formats); i++)
        error_append(err, "%s%s", i == 0 ? "; the formats are " : ", ", formats[i]->name);
    if (text_is(slice_of(name), "CSV")) error_append(err, "; DELIMITED reads CSV");
    return ORIEL_INVALID_SQL;
}

const char *format_name(const format_class *format) {
    return format->name;
}

bool format_can_wrap(const format_class *format) {
    return format->can_wrap && !format->must_wrap;
}

bool format_is_binary(const format_class *format) {
    return format->to_json != NULL;
}

bool format_must_wrap(const format_class *format) {
    return format->must_wrap;
}

bool format_is_text(const format_class *format) {
    return format->is_text;
}

bool format_is_log(const format_class *format) {
    return format->is_log;
}

oriel_status format_check_writable(const format_class *format, oriel_error *err) {
    if (!format->is_log) return ORIEL_OK;
    return fail(err, ORIEL_INVALID_SQL, "the %s format is only for reading, and cannot be written",
                format->name);
}

const char *format_time_column(const format_class *format) {
    return format->time_column;
}

oriel_status format_own_columns(const record_format *format, arena *a, const field **out,
                                size_t *count, oriel_error *err) {
    *count = 0;
    if (!format->value.format->is_log) return ORIEL_OK;
    payload_shape shape = {.format = format->value.format, .pattern = format->value.pattern};
    return shape.format->own_columns(&shape, a, out, count, err);
}

oriel_status payload_shape_of(const record_format *format, column_role role, arena *a,
                              payload_shape *shape, size_t **indexes, oriel_error *err) {
    const schema *s = &format->schema;
    field *fields;
    TRY(ALLOCATE(a, fields, s->column_count, err));
    TRY(ALLOCATE(a, *indexes, s->column_count, err));
    size_t count = 0;
    for (size_t i = 0; i < s->column_count; i++) {
        if (s->columns[i].role != role) continue;
        fields[count] = (field){s->columns[i].name, s->columns[i].type};
        (*indexes)[count++] = i;
    }
    const payload_format *payload = PAYLOAD_OF(format, role);
    bool wraps_one =
        payload->wrap == WRAP_DEFAULT ? role == COLUMN_VALUE : payload->wrap == WRAP_YES;
    *shape = (payload_shape){
        .format = payload->format,
        .fields = fields,
        .field_count = count,
        .is_wrapped =
            payload->format->must_wrap || (payload->format->can_wrap && (count != 1 || wraps_one)),
        .delimiter = (char)(payload->delimiter ? payload->delimiter : ','),
        .is_strict = payload->is_strict,
        .pattern = payload->pattern,
        .counted = payload->counted,
        .options = payload->options,
        .schema = payload->schema,
        .registry = format->registry,
    };
    return ORIEL_OK;
}

static oriel_status check_options(const payload_format *payload, size_t column_count,
                                  oriel_error *err) {
    const format_class *format = payload->format;
    if (payload->delimiter && !format->takes_delimiter)
        return fail(err, ORIEL_INVALID_SQL, "the %s format takes no delimiter", format->name);
    if (payload->pattern && !format->takes_pattern)
        return fail(err, ORIEL_INVALID_SQL, "VALUE_PATTERN needs VALUE_FORMAT='REGEX'");
    if (payload->delimiter == '"' || payload->delimiter == '\r' || payload->delimiter == '\n')
        return fail(err, ORIEL_INVALID_SQL, "the delimiter cannot be a quote or a line break");
    if (payload->wrap == WRAP_DEFAULT) return ORIEL_OK;
    bool is_offered = payload->wrap == WRAP_YES ? format->can_wrap : !format->must_wrap;
    if (!is_offered || format == &none_format)
        return fail(err, ORIEL_INVALID_SQL, "the %s format does not support WRAP_SINGLE_VALUE=%s",
                    format->name, payload->wrap == WRAP_YES ? "true" : "false");
    if (column_count != 1)
        return fail(err, ORIEL_INVALID_SQL,
                    "WRAP_SINGLE_VALUE needs exactly one value column, but there are %zu",
                    column_count);
    return ORIEL_OK;
}

static oriel_status check_payload(const record_format *format, column_role role, arena *a,
                                  oriel_error *err) {
    const payload_format *payload = PAYLOAD_OF(format, role);
    payload_shape shape;
    size_t *indexes;
    TRY(payload_shape_of(format, role, a, &shape, &indexes, err));
    if (role == COLUMN_KEY && payload->format->is_log)
        return fail(err, ORIEL_INVALID_SQL,
                    "the %s format is not for keys; give it as VALUE_FORMAT",
                    payload->format->name);
    TRY(check_options(payload, shape.field_count, err));
    oriel_status status = payload->format->check(&shape, err);
    if (status != ORIEL_OK && !payload->format->is_log)
        error_append(err, "; set another %s_FORMAT", role == COLUMN_KEY ? "KEY" : "VALUE");
    return status;
}

/* Equal maps can have different bytes, which would split one key in two. */
static oriel_status check_key_types(const schema *s, oriel_error *err) {
    for (size_t i = 0; i < s->column_count; i++)
        if (s->columns[i].role == COLUMN_KEY && type_contains(s->columns[i].type, TYPE_MAP))
            return fail(err, ORIEL_INVALID_SQL, "the key column %s cannot be or hold a MAP",
                        s->columns[i].name);
    return ORIEL_OK;
}

oriel_status record_format_check(const record_format *format, oriel_error *err) {
    TRY(check_key_types(&format->schema, err));
    arena a = {0};
    oriel_status status = check_payload(format, COLUMN_KEY, &a, err);
    if (status == ORIEL_OK) status = check_payload(format, COLUMN_VALUE, &a, err);
    arena_release(&a);
    return status;
}
