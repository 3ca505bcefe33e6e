/* topic_schema.c - From a subject or an id to a schema, and from a schema to columns. */
#include "format/topic_schema.h"

#include <inttypes.h>

#include "format/coerce.h"
#include "format/framed.h"

static oriel_status name_subject(payload_format *p, column_role role, const char *topic, arena *a,
                                 oriel_error *err) {
    const char *subject = arena_printf(a, "%s-%s", topic, role == COLUMN_KEY ? "key" : "value");
    p->schema = (topic_schema){.subject = subject};
    return subject ? ORIEL_OK : fail_nomem(err);
}

static oriel_status parse_found(payload_format *p, arena *a, oriel_error *err) {
    const schema_text *text = p->schema.text;
    schema_kind kind = p->format->schema_kind;
    oriel_status status = text->kind == kind
                              ? schema_language_of(kind)->parse(text, a, &p->schema.parsed, err)
                              : fail(err, ORIEL_INVALID_SQL, "it is %s, but the format is %s",
                                     schema_kind_name(text->kind), p->format->name);
    if (status == ORIEL_INVALID_SQL)
        error_prefix(err, "cannot use schema %" PRId32 " for %s", text->id, p->schema.subject);
    return status;
}

oriel_status topic_schema_find(record_format *f, column_role role, const char *topic, int32_t id,
                               arena *a, oriel_error *err) {
    payload_format *p = PAYLOAD_OF(f, role);
    topic_schema *s = &p->schema;
    TRY(name_subject(p, role, topic, a, err));
    s->origin = id ? SCHEMA_OF_ID : SCHEMA_OF_SUBJECT;
    TRY(id ? f->registry->find_id(f->registry, id, &s->text, err)
           : f->registry->find_latest(f->registry, s->subject, &s->text, err));
    if (s->text) return parse_found(p, a, err);
    return id ? fail(err, ORIEL_INVALID_SQL, "the registry has no schema %" PRId32, id) : ORIEL_OK;
}

oriel_status topic_schema_derive(record_format *f, column_role role, const char *topic, arena *a,
                                 oriel_error *err) {
    payload_format *p = PAYLOAD_OF(f, role);
    TRY(name_subject(p, role, topic, a, err));
    payload_shape shape;
    size_t *indexes;
    TRY(payload_shape_of(f, role, a, &shape, &indexes, err));
    if (role == COLUMN_KEY && shape.field_count == 0) return ORIEL_OK;
    return framed_derive_schema(&shape, a, &p->schema, err);
}

oriel_status topic_schema_is_derived(const topic_schema *s, const record_format *like,
                                     column_role role, arena *a, bool *out, oriel_error *err) {
    payload_shape shape;
    size_t *indexes;
    topic_schema derived;
    TRY(payload_shape_of(like, role, a, &shape, &indexes, err));
    TRY(framed_derive_schema(&shape, a, &derived, err));
    *out = slice_equal(s->text->text, derived.text->text);
    return ORIEL_OK;
}

static oriel_status fold_type(const sql_type **type, arena *a, oriel_error *err);

static oriel_status fold_fields(sql_type *type, arena *a, oriel_error *err) {
    field *fields;
    TRY(ALLOCATE(a, fields, type->field_count, err));
    for (size_t i = 0; i < type->field_count; i++) {
        fields[i] = (field){coerce_fold(a, type->fields[i].name), type->fields[i].type};
        if (!fields[i].name) return fail_nomem(err);
        TRY(fold_type(&fields[i].type, a, err));
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(fields[earlier].name, fields[i].name) == 0)
                return fail(
                    err, ORIEL_INVALID_SQL,
                    "the fields %s and %s differ only in case, which a SCHEMA_ID would keep",
                    type->fields[earlier].name, type->fields[i].name);
    }
    type->fields = fields;
    return ORIEL_OK;
}

/* Replaces a type by one whose fields, at any depth, are named in upper case. */
static oriel_status fold_type(const sql_type **type, arena *a, oriel_error *err) {
    if (!kind_is_nested((*type)->kind)) return ORIEL_OK;
    sql_type *folded;
    TRY(ALLOCATE(a, folded, 1, err));
    *folded = **type;
    *type = folded;
    return folded->item ? fold_type(&folded->item, a, err) : fold_fields(folded, a, err);
}

static oriel_status infer_columns(const payload_format *p, column_role role, arena *a,
                                  const field **out, size_t *count, oriel_error *err) {
    const sql_type *type;
    const schema_language *language = schema_language_of(p->format->schema_kind);
    TRY(language->infer(p->schema.parsed, &p->options, a, &type, err));
    if (p->schema.origin != SCHEMA_OF_ID) TRY(fold_type(&type, a, err));
    bool is_bare = !p->format->must_wrap && (role == COLUMN_KEY || p->wrap == WRAP_NO);
    if (is_bare) {
        field *only;
        TRY(ALLOCATE(a, only, 1, err));
        *only = (field){role == COLUMN_KEY ? "ROWKEY" : "ROWVAL", type};
        *out = only;
        *count = 1;
        return ORIEL_OK;
    }
    if (type->kind != TYPE_STRUCT)
        return fail(err, ORIEL_INVALID_SQL,
                    "it is a bare %s, not a record; add WRAP_SINGLE_VALUE=false",
                    kind_name(type->kind));
    *out = type->fields;
    *count = type->field_count;
    return ORIEL_OK;
}

oriel_status topic_schema_columns(const record_format *f, column_role role, arena *a,
                                  const field **out, size_t *count, oriel_error *err) {
    const payload_format *p = PAYLOAD_OF(f, role);
    oriel_status status = infer_columns(p, role, a, out, count, err);
    if (status == ORIEL_INVALID_SQL)
        error_prefix(err, "cannot make columns of schema %" PRId32 " for %s", p->schema.text->id,
                     p->schema.subject);
    return status;
}

oriel_status topic_schema_check_writable(const record_format *f, column_role role, arena *a,
                                         oriel_error *err) {
    payload_shape shape;
    size_t *indexes;
    payload_writer *unused;
    TRY(payload_shape_of(f, role, a, &shape, &indexes, err));
    return framed_language(&shape)->new_writer(shape.schema.parsed, &shape, &shape.options, a,
                                               &unused, err);
}

/* Records are written as the text behind their id says, should the registry spell it otherwise. */
static oriel_status register_schema(schema_registry *registry, payload_format *p, arena *a,
                                    oriel_error *err) {
    const schema_text *proposed = p->schema.text;
    if (!proposed || p->schema.origin == SCHEMA_OF_SUBJECT) return ORIEL_OK;
    TRY(framed_register_schema(registry, &p->schema, err));
    return slice_equal(proposed->text, p->schema.text->text) ? ORIEL_OK : parse_found(p, a, err);
}

oriel_status record_format_register(record_format *f, arena *a, oriel_error *err) {
    TRY(register_schema(f->registry, &f->key, a, err));
    return register_schema(f->registry, &f->value, a, err);
}

oriel_status record_format_delete_subjects(const record_format *f, oriel_error *err) {
    const char *subjects[] = {f->key.schema.subject, f->value.schema.subject};
    for (size_t i = 0; i < LENGTH(subjects); i++)
        if (subjects[i]) TRY(f->registry->delete_subject(f->registry, subjects[i], err));
    return ORIEL_OK;
}
