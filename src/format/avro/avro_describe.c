/* avro_describe.c - The schema that ksqlDB registers for a list of columns, down to the order of
 * its attributes, so that a registry finds the two equal. */
#include "base/text.h"
#include "format/avro/avro_logical.h"

#define DEFAULT_SPACE "io.confluent.ksql.avro_schemas"

typedef struct describer {
    buffer *out;
    arena arena;
    slice space;
    const char **records; /* The names so far. */
    size_t record_count;
    oriel_error *err;
} describer;

/* `name` is for the record that the type is, or that its items are. */
static oriel_status describe_type(describer *d, const sql_type *type, const char *name);

static void append_logical(buffer *out, const sql_type *type) {
    const logical_type *logical = logical_type_for(type->kind);
    bool is_decimal = type->kind == TYPE_DECIMAL;
    buffer_printf(out, "{\"type\":\"%s\"", avro_plain_type(logical->kind)->name);
    if (is_decimal)
        buffer_printf(out, ",\"scale\":%d,\"precision\":%d", type->scale, type->precision);
    buffer_append_text(out, ",\"connect.version\":1");
    if (is_decimal)
        buffer_printf(
            out, ",\"connect.parameters\":{\"scale\":\"%d\",\"connect.decimal.precision\":\"%d\"}",
            type->scale, type->precision);
    buffer_printf(out, ",\"connect.name\":\"" CONNECT_PACKAGE "%s\",\"logicalType\":\"%s\"}",
                  logical->connect_name, logical->name);
}

static bool is_taken(const describer *d, const char *name) {
    for (size_t i = 0; i < d->record_count; i++)
        if (strcmp(d->records[i], name) == 0) return true;
    return false;
}

/* A field A_B and a field B of a field A would give their records the same name. */
static oriel_status open_record(describer *d, const char **name) {
    while (*name && is_taken(d, *name)) *name = arena_printf(&d->arena, "%s_", *name);
    if (!*name) return fail_nomem(d->err);
    buffer_printf(d->out, "{\"type\":\"record\",\"name\":\"%s\"", *name);
    if (d->record_count == 0 && d->space.size > 0)
        buffer_printf(d->out, ",\"namespace\":\"%.*s\"", SLICE_ARGS(d->space));
    buffer_append_text(d->out, ",\"fields\":[");
    return APPEND(&d->arena, d->records, d->record_count, *name, d->err);
}

static void close_named(describer *d, const char *name) {
    buffer_printf(d->out, ",\"connect.name\":\"%.*s%s%s\"}", SLICE_ARGS(d->space),
                  d->space.size > 0 ? "." : "", name);
}

static oriel_status describe_nullable(describer *d, const sql_type *type, const char *name) {
    buffer_append_text(d->out, "[\"null\",");
    TRY(describe_type(d, type, name));
    buffer_append_char(d->out, ']');
    return ORIEL_OK;
}

static oriel_status describe_field(describer *d, field f, const char *parent, const char *suffix) {
    const char *name = arena_printf(&d->arena, "%s_%s", parent, suffix);
    if (!name) return fail_nomem(d->err);
    buffer_printf(d->out, "{\"name\":\"%s\",\"type\":", f.name);
    TRY(describe_nullable(d, f.type, name));
    buffer_append_text(d->out, ",\"default\":null}");
    return ORIEL_OK;
}

static oriel_status describe_struct(describer *d, const sql_type *type, const char *name) {
    TRY(open_record(d, &name));
    for (size_t i = 0; i < type->field_count; i++) {
        field f = {avro_field_name(&d->arena, type->fields[i].name), type->fields[i].type};
        if (!f.name) return fail_nomem(d->err);
        if (!avro_is_valid_name(slice_of(f.name)))
            return fail(d->err, ORIEL_INVALID_SQL,
                        "`%s` cannot name an Avro field, which takes letters, digits and _, and no "
                        "digit first",
                        type->fields[i].name);
        if (i > 0) buffer_append_char(d->out, ',');
        TRY(describe_field(d, f, name, f.name));
    }
    buffer_append_char(d->out, ']');
    close_named(d, name);
    return ORIEL_OK;
}

/* Avro's own map cannot have a null key. */
static oriel_status describe_map(describer *d, const sql_type *type, const char *name) {
    buffer_append_text(d->out, "{\"type\":\"array\",\"items\":");
    TRY(open_record(d, &name));
    TRY(describe_field(d, (field){"key", type->key}, name, "MapKey"));
    buffer_append_char(d->out, ',');
    TRY(describe_field(d, (field){"value", type->item}, name, "MapValue"));
    buffer_append_text(d->out, "],\"connect.internal.type\":\"MapEntry\"}");
    close_named(d, name);
    return ORIEL_OK;
}

static oriel_status describe_type(describer *d, const sql_type *type, const char *name) {
    static const avro_kind primitives[] = {
        [TYPE_NULL] = AVRO_NULL,   [TYPE_BOOLEAN] = AVRO_BOOLEAN, [TYPE_INT] = AVRO_INT,
        [TYPE_BIGINT] = AVRO_LONG, [TYPE_DOUBLE] = AVRO_DOUBLE,   [TYPE_STRING] = AVRO_STRING,
        [TYPE_BYTES] = AVRO_BYTES,
    };
    if (type->kind == TYPE_STRUCT) return describe_struct(d, type, name);
    if (type->kind == TYPE_MAP) return describe_map(d, type, name);
    if (type->kind == TYPE_ARRAY) {
        buffer_append_text(d->out, "{\"type\":\"array\",\"items\":");
        TRY(describe_nullable(d, type->item, name));
        buffer_append_char(d->out, '}');
    } else if (type->kind == TYPE_DECIMAL || kind_is_temporal(type->kind)) {
        append_logical(d->out, type);
    } else {
        buffer_printf(d->out, "\"%s\"", avro_plain_type(primitives[type->kind])->name);
    }
    return ORIEL_OK;
}

/* PAGE_VIEWS gives PageViewsKey. */
static const char *name_of_key(const char *source, arena *a) {
    buffer name = buffer_in(a);
    buffer_append_text(&name, DEFAULT_SPACE ".");
    size_t start = name.size;
    bool starts_word = true;
    for (const char *c = source; *c; c++) {
        bool is_kept = is_letter(*c) || is_digit(*c);
        if (is_digit(*c) && name.size == start) buffer_append_char(&name, '_');
        if (is_kept) buffer_append_char(&name, (char)(starts_word ? to_upper(*c) : to_lower(*c)));
        starts_word = !is_kept;
    }
    buffer_append_text(&name, "Key");
    return buffer_text(&name);
}

static bool is_valid_full_name(const char *name) {
    for (const char *dot; (dot = strchr(name, '.')); name = dot + 1)
        if (!avro_is_valid_name(slice_between(name, dot))) return false;
    return avro_is_valid_name(slice_of(name));
}

static oriel_status describe_payload(describer *d, const payload_shape *shape,
                                     const schema_options *options) {
    const char *full_name = options->full_name;
    if (!full_name)
        full_name = options->key_of ? name_of_key(options->key_of, &d->arena)
                                    : DEFAULT_SPACE ".KsqlDataSourceSchema";
    TRY(arena_check(&d->arena, d->err));
    if (!is_valid_full_name(full_name))
        return fail(d->err, ORIEL_INVALID_SQL,
                    "'%s' cannot name an Avro record, as com.example.Order can", full_name);
    const char *name = avro_short_name(full_name);
    d->space = slice_between(full_name, name - (name > full_name));
    sql_type row = {
        .kind = TYPE_STRUCT, .fields = shape->fields, .field_count = shape->field_count};
    return describe_type(d, shape->is_wrapped ? &row : shape->fields[0].type, name);
}

oriel_status avro_describe(const payload_shape *shape, const schema_options *options, buffer *out,
                           oriel_error *err) {
    describer d = {.out = out, .err = err};
    oriel_status status = describe_payload(&d, shape, options);
    arena_release(&d.arena);
    return status;
}
