/* schema_binding.c - Chooses between a stated id, the subject's latest schema and a derived one. */
#include "plan/schema_binding.h"

#include "base/text.h"
#include "format/format_class.h"
#include "format/topic_schema.h"

static const column_role payload_roles[] = {COLUMN_KEY, COLUMN_VALUE};

static const char *role_word(column_role role) {
    return role == COLUMN_KEY ? "KEY" : "VALUE";
}

static payload_format *payload_of(const schema_binder *b, column_role role) {
    return PAYLOAD_OF(&b->source->format, role);
}

static const property *id_of(const schema_binder *b, column_role role) {
    return &b->with[role == COLUMN_KEY ? PROPERTY_KEY_SCHEMA_ID : PROPERTY_VALUE_SCHEMA_ID];
}

static oriel_status refuse_property(const schema_binder *b, column_role role, const property *given,
                                    const char *name) {
    return fail_sql(b->err, given->pos, "the %s format takes no %s_%s",
                    payload_of(b, role)->format->name, role_word(role), name);
}

/* An Avro key is named after its own stream or table, so it inherits no name. */
static const char *inherited_full_name(const schema_binder *b, column_role role,
                                       const source_def *parent) {
    const payload_format *own = payload_of(b, role);
    if (!parent || id_of(b, role)->text) return NULL;
    const payload_format *inherited = PAYLOAD_OF(&parent->format, role);
    if (inherited->format != own->format) return NULL;
    return role == COLUMN_KEY && own->format == &avro_format ? NULL : inherited->options.full_name;
}

static oriel_status read_full_name(const schema_binder *b, column_role role,
                                   const source_def *parent) {
    payload_format *p = payload_of(b, role);
    bool is_key = role == COLUMN_KEY;
    const property *given =
        &b->with[is_key ? PROPERTY_KEY_SCHEMA_FULL_NAME : PROPERTY_VALUE_SCHEMA_FULL_NAME];
    const property *old_spelling = &b->with[PROPERTY_VALUE_AVRO_SCHEMA_FULL_NAME];
    if (!is_key && old_spelling->text) {
        if (given->text)
            return fail_sql(b->err, old_spelling->pos,
                            "VALUE_AVRO_SCHEMA_FULL_NAME is an older name for "
                            "VALUE_SCHEMA_FULL_NAME; give only one");
        given = old_spelling;
    }
    p->options.full_name = inherited_full_name(b, role, parent);
    if (!given->text) return ORIEL_OK;
    if (!p->format->takes_full_name) return refuse_property(b, role, given, "SCHEMA_FULL_NAME");
    slice name = text_trim(slice_of(given->text));
    if (name.size == 0) return fail_sql(b->err, given->pos, "a schema's full name cannot be empty");
    p->options.full_name = arena_text(b->arena, name);
    return arena_check(b->arena, b->err);
}

static oriel_status read_null_notation(const schema_binder *b, column_role role) {
    payload_format *p = payload_of(b, role);
    const property *given =
        &b->with[role == COLUMN_KEY ? PROPERTY_KEY_NULLABLE : PROPERTY_VALUE_NULLABLE];
    if (!given->text) return ORIEL_OK;
    if (!p->format->takes_null_notation)
        return refuse_property(b, role, given, "PROTOBUF_NULLABLE_REPRESENTATION");
    if (text_is(slice_of(given->text), "OPTIONAL"))
        p->options.nulls = NULL_AS_OPTIONAL;
    else if (text_is(slice_of(given->text), "WRAPPER"))
        p->options.nulls = NULL_AS_WRAPPER;
    else
        return fail_sql(b->err, given->pos, "a nullable representation is OPTIONAL or WRAPPER");
    return ORIEL_OK;
}

oriel_status binding_read_options(const schema_binder *b, const source_def *parent) {
    b->source->format.key.options.key_of = b->source->name;
    for (size_t i = 0; i < LENGTH(payload_roles); i++) {
        column_role role = payload_roles[i];
        const format_class *format = payload_of(b, role)->format;
        if (format->is_framed && !b->source->format.registry)
            return fail_sql(b->err, b->pos, "the %s format needs a schema registry", format->name);
        if (id_of(b, role)->text && !format->is_framed)
            return refuse_property(b, role, id_of(b, role), "SCHEMA_ID");
        TRY(read_full_name(b, role, parent));
        TRY(read_null_notation(b, role));
    }
    return ORIEL_OK;
}

static oriel_status find_schema(const schema_binder *b, column_role role) {
    const property *id = id_of(b, role);
    return error_locate(topic_schema_find(&b->source->format, role, b->source->topic,
                                          (int32_t)id->number, b->arena, b->err),
                        b->err, id->pos);
}

static oriel_status derive_schema(const schema_binder *b, column_role role) {
    return topic_schema_derive(&b->source->format, role, b->source->topic, b->arena, b->err);
}

oriel_status binding_infer_columns(const schema_binder *b, column_role role, bool is_declared,
                                   const field **out, size_t *count) {
    *count = 0;
    const payload_format *p = payload_of(b, role);
    if (!p->format->is_framed) return ORIEL_OK;
    if (is_declared && id_of(b, role)->text)
        return fail_sql(b->err, id_of(b, role)->pos,
                        "%s_SCHEMA_ID gives the columns, so they cannot be declared too",
                        role_word(role));
    TRY(find_schema(b, role));
    if (is_declared) return ORIEL_OK;
    if (p->schema.text)
        return topic_schema_columns(&b->source->format, role, b->arena, out, count, b->err);
    return fail_sql(b->err, b->pos,
                    "the registry has no subject %s to take columns from; register a schema, or %s",
                    p->schema.subject,
                    role == COLUMN_KEY ? "declare a KEY column, or set KEY_FORMAT='NONE'"
                                       : "declare the columns");
}

/* A schema that others have registered is left alone, but one that the old columns gave grows with
 * them. */
static oriel_status follow_added_columns(const schema_binder *b, const source_def *old) {
    const record_format *was = &old->format, *now = &b->source->format;
    bool has_grown = schema_count_role(&now->schema, COLUMN_VALUE) >
                     schema_count_role(&was->schema, COLUMN_VALUE);
    if (!has_grown || was->value.format != now->value.format ||
        was->value.schema.origin == SCHEMA_OF_ID || now->value.schema.origin != SCHEMA_OF_SUBJECT)
        return ORIEL_OK;
    bool is_ours;
    TRY(topic_schema_is_derived(&now->value.schema, was, COLUMN_VALUE, b->arena, &is_ours, b->err));
    return is_ours ? derive_schema(b, COLUMN_VALUE) : ORIEL_OK;
}

oriel_status binding_complete_source(const schema_binder *b, const source_def *old) {
    for (size_t i = 0; i < LENGTH(payload_roles); i++) {
        const payload_format *p = payload_of(b, payload_roles[i]);
        if (p->format->is_framed && !p->schema.text) TRY(derive_schema(b, payload_roles[i]));
    }
    return old ? follow_added_columns(b, old) : ORIEL_OK;
}

oriel_status binding_complete_altered(const schema_binder *b, const source_def *old) {
    const payload_format *p = payload_of(b, COLUMN_VALUE);
    if (p->schema.origin == SCHEMA_OF_ID)
        return fail_sql(b->err, b->pos,
                        "%s cannot be altered, as VALUE_SCHEMA_ID gives its columns", old->name);
    if (p->format->is_framed) TRY(find_schema(b, COLUMN_VALUE));
    return binding_complete_source(b, old);
}

/* As in ksqlDB, the schema's fields must begin with exactly the query's columns. */
static oriel_status check_columns(const schema_binder *b, column_role role) {
    const record_format *f = &b->source->format;
    const field *fields;
    size_t count, at = 0;
    TRY(topic_schema_columns(f, role, b->arena, &fields, &count, b->err));
    for (size_t i = 0; i < f->schema.column_count; i++) {
        const column_def *column = &f->schema.columns[i];
        if (column->role != role) continue;
        const field *stated = at < count ? &fields[at++] : NULL;
        if (stated && strcmp(stated->name, column->name) == 0 &&
            type_equal(stated->type, column->type))
            continue;
        error_set(b->err, NO_POS, "the query gives `%s` %s where the schema of %s_SCHEMA_ID has ",
                  column->name, type_name(b->arena, column->type), role_word(role));
        if (stated)
            error_append(b->err, "`%s` %s", stated->name, type_name(b->arena, stated->type));
        else
            error_append(b->err, "no more fields");
        return ORIEL_INVALID_SQL;
    }
    if (at > 0 || role == COLUMN_VALUE)
        return topic_schema_check_writable(f, role, b->arena, b->err);
    return fail(b->err, ORIEL_INVALID_SQL, "the query gives no key for KEY_SCHEMA_ID to describe");
}

oriel_status binding_complete_sink(const schema_binder *b) {
    for (size_t i = 0; i < LENGTH(payload_roles); i++) {
        column_role role = payload_roles[i];
        if (id_of(b, role)->text) {
            TRY(find_schema(b, role));
            TRY(error_locate(check_columns(b, role), b->err, id_of(b, role)->pos));
        } else if (payload_of(b, role)->format->is_framed) {
            TRY(derive_schema(b, role));
        }
    }
    return ORIEL_OK;
}
