/* schema_json.c - Members that are null count as absent, and unknown ones are ignored. */
#include "io/registry/schema_json.h"

#include "base/json_out.h"
#include "base/number.h"
#include "base/text.h"
#include "format/schema_kinds.h"

void put_schema_members(buffer *out, const schema_text *text) {
    if (text->kind != SCHEMA_AVRO) put_text(out, "schemaType", schema_kind_name(text->kind));
    put_slice(out, "schema", text->text);
    if (text->reference_count == 0) return;
    open_array(out, "references");
    for (size_t i = 0; i < text->reference_count; i++) {
        open_object(out, NULL);
        put_text(out, "name", text->references[i].name);
        put_text(out, "subject", text->references[i].subject);
        put_number(out, "version", text->references[i].version);
        close_object(out);
    }
    close_array(out);
}

bool json_member_int32(const json *object, const char *name, int32_t *out) {
    const json *member = json_given(object, name);
    int64_t number;
    if (!member || member->kind != JSON_NUMBER || !parse_int64(member->text, &number)) return false;
    *out = (int32_t)number;
    return *out == number;
}

static oriel_status read_name(const json *reference, const char *name, arena *a, const char **out,
                              oriel_error *err) {
    const json *member = json_given(reference, name);
    if (!member || member->kind != JSON_STRING || memchr(member->text.data, 0, member->text.size))
        return fail(err, ORIEL_BAD_DATA, "a reference must have a \"%s\"", name);
    return (*out = arena_text(a, member->text)) ? ORIEL_OK : fail_nomem(err);
}

static oriel_status read_references(const json *list, arena *a, schema_text *out,
                                    oriel_error *err) {
    if (list->kind != JSON_ARRAY) return fail(err, ORIEL_BAD_DATA, "\"references\" is no array");
    schema_reference *next;
    TRY(ALLOCATE(a, next, list->count, err));
    out->references = next;
    out->reference_count = list->count;
    for (const json *item = list->first; item; item = item->next, next++) {
        TRY(read_name(item, "name", a, &next->name, err));
        TRY(read_name(item, "subject", a, &next->subject, err));
        if (!json_member_int32(item, "version", &next->version))
            return fail(err, ORIEL_BAD_DATA, "a reference must have a \"version\"");
    }
    return ORIEL_OK;
}

oriel_status schema_json_read(const json *object, arena *a, schema_text *out, oriel_error *err) {
    const json *text = json_given(object, "schema"), *kind = json_given(object, "schemaType");
    const json *references = json_given(object, "references");
    if (!text || text->kind != JSON_STRING)
        return fail(err, ORIEL_BAD_DATA, "\"schema\" must be the schema's text, as a string");
    *out = (schema_text){.kind = SCHEMA_AVRO, .text = text->text};
    if (kind && (kind->kind != JSON_STRING || !schema_kind_find(kind->text, &out->kind)))
        return fail(err, ORIEL_BAD_DATA, "\"schemaType\" is AVRO, JSON or PROTOBUF, not %.*s",
                    SLICE_ARGS(text_excerpt(kind->source)));
    return references ? read_references(references, a, out, err) : ORIEL_OK;
}
