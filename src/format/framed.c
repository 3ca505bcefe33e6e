/* framed.c - Finds, derives and registers the schemas of framed payloads, and shows them as JSON.
 */
#include "format/framed.h"

#include <inttypes.h>

#include "format/record_codec.h"

void frame_append(buffer *out, int32_t id) {
    char frame[FRAME_BYTES] = {FRAME_MAGIC};
    store_be32(frame + 1, (uint32_t)id);
    buffer_append(out, (slice){frame, sizeof frame});
}

oriel_status framed_find_schema(const payload_shape *shape, int32_t id, arena *a,
                                const parsed_schema **out, oriel_error *err) {
    const schema_text *text = shape->schema.text;
    if (text && text->id == id && id != 0) {
        *out = shape->schema.parsed;
        return ORIEL_OK;
    }
    TRY(shape->registry->find_id(shape->registry, id, &text, err));
    if (!text) return fail(err, ORIEL_BAD_DATA, "the registry has no schema %" PRId32, id);
    if (text->kind != shape->format->schema_kind)
        return fail(err, ORIEL_BAD_DATA, "schema %" PRId32 " is %s, but the format is %s", id,
                    schema_kind_name(text->kind), shape->format->name);
    oriel_status status = framed_language(shape)->parse(text, a, out, err);
    if (status != ORIEL_INVALID_SQL) return status;
    error_prefix(err, "schema %" PRId32, id);
    return ORIEL_BAD_DATA;
}

static oriel_status find_schemas(const record_format *format, column_role role,
                                 const record *records, size_t count, oriel_error *err) {
    const payload_format *p = PAYLOAD_OF(format, role);
    if (!p->format->is_framed || !p->schema.text) return ORIEL_OK;
    int32_t own_id = p->schema.text->id, last_id = own_id;
    for (size_t i = 0; i < count; i++) {
        slice payload = role == COLUMN_KEY ? records[i].key : records[i].value;
        if (!frame_is_valid(payload) || frame_id(payload) == last_id) continue;
        last_id = frame_id(payload);
        const schema_text *unused;
        if (last_id != own_id)
            TRY(format->registry->find_id(format->registry, last_id, &unused, err));
    }
    return ORIEL_OK;
}

oriel_status record_find_schemas(const record_format *format, const record *records, size_t count,
                                 oriel_error *err) {
    TRY(find_schemas(format, COLUMN_KEY, records, count, err));
    return find_schemas(format, COLUMN_VALUE, records, count, err);
}

oriel_status framed_derive_schema(const payload_shape *shape, arena *a, topic_schema *out,
                                  oriel_error *err) {
    const schema_language *language = framed_language(shape);
    buffer described = buffer_in(a);
    TRY(language->describe(shape, &shape->options, &described, err));
    TRY(buffer_check(&described, err));
    schema_text *text;
    TRY(ALLOCATE(a, text, 1, err));
    *text = (schema_text){.kind = language->kind, .text = buffer_slice(&described)};
    *out =
        (topic_schema){.subject = shape->schema.subject, .origin = SCHEMA_OF_COLUMNS, .text = text};
    return language->parse(text, a, &out->parsed, err);
}

oriel_status framed_register_schema(schema_registry *registry, topic_schema *s, oriel_error *err) {
    const schema_text *added;
    oriel_status status = registry->add(registry, s->subject, s->text, &added, err);
    if (status == ORIEL_INVALID_SQL) error_prefix(err, "cannot register %s", s->subject);
    if (status == ORIEL_OK && s->text->id == 0) s->text = added;
    return status;
}

oriel_status framed_check(const payload_shape *shape, oriel_error *err) {
    TRY(check_string_keys(shape, err));
    bool has_own_schema = shape->schema.origin == SCHEMA_OF_ID;
    if (has_own_schema || shape->field_count == 0) return ORIEL_OK;
    buffer described = {0};
    oriel_status status = framed_language(shape)->describe(shape, &shape->options, &described, err);
    buffer_release(&described);
    return status;
}

oriel_status framed_to_json(const payload_shape *shape, slice payload, buffer *out,
                            oriel_error *err) {
    if (!frame_is_valid(payload)) return fail(err, ORIEL_BAD_DATA, "it names no schema");
    arena a = {0};
    const parsed_schema *parsed;
    oriel_status status = framed_find_schema(shape, frame_id(payload), &a, &parsed, err);
    if (status == ORIEL_OK)
        status =
            framed_language(shape)->to_json(parsed, slice_skip(payload, FRAME_BYTES), out, err);
    arena_release(&a);
    return status;
}

oriel_status framed_from_json(const payload_shape *shape, const json *document, buffer *out,
                              oriel_error *err) {
    frame_append(out, shape->schema.text->id);
    return framed_language(shape)->from_json(shape->schema.parsed, &shape->options, document, out,
                                             err);
}
