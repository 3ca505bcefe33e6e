/* api_schemas.c - /registry/schemas */
#include "base/number.h"
#include "base/text.h"
#include "format/protobuf/protobuf.h"
#include "format/schema_kinds.h"
#include "io/registry/schema_json.h"
#include "server/registry/api.h"

oriel_status api_serialize(api_call *c, const schema_text *text, slice *out) {
    const parsed_schema *parsed;
    buffer descriptor = buffer_in(c->visit.scratch);
    TRY(protobuf_language.parse(text, c->visit.scratch, &parsed, c->visit.err));
    TRY(protobuf_append_serialized(parsed, &descriptor, c->visit.err));
    *out = buffer_slice(&descriptor);
    return buffer_check(&descriptor, c->visit.err);
}

oriel_status api_present(api_call *c, const schema_text *text, schema_text *out) {
    *out = *text;
    if (text->kind != SCHEMA_PROTOBUF || !text_is(api_parameter(c, "format"), "serialized"))
        return ORIEL_OK;
    return api_serialize(c, text, &out->text);
}

oriel_status api_put_version(api_call *c, const char *subject, const subject_version *version) {
    schema_text shown;
    TRY(api_present(c, &version->schema->text, &shown));
    open_object(&c->reply, NULL);
    put_text(&c->reply, "subject", subject);
    put_number(&c->reply, "version", version->number);
    put_number(&c->reply, "id", shown.id);
    put_schema_members(&c->reply, &shown);
    close_object(&c->reply);
    return ORIEL_OK;
}

oriel_status api_list_types(api_call *c) {
    open_array(&c->reply, NULL);
    for (int kind = 0; kind < SCHEMA_KIND_COUNT; kind++)
        put_text(&c->reply, NULL, schema_kind_name((schema_kind)kind));
    close_array(&c->reply);
    return ORIEL_OK;
}

oriel_status api_list_schemas(api_call *c) {
    const schema_store *store = c->visit.store;
    slice prefix = api_parameter(c, "subjectPrefix");
    bool with_deleted = api_flag(c, "deleted"), is_latest_only = api_flag(c, "latestOnly");
    open_array(&c->reply, NULL);
    for (size_t i = 0; i < store->subject_count; i++) {
        const schema_subject *s = store->subjects[i];
        if (!slice_has_prefix(slice_of(s->name), prefix)) continue;
        const subject_version *latest = subject_find_version(s, VERSION_LATEST, with_deleted);
        for (size_t k = 0; k < s->version_count; k++) {
            const subject_version *v = &s->versions[k];
            if (is_latest_only ? v == latest : with_deleted || !v->is_deleted)
                TRY(api_put_version(c, s->name, v));
        }
    }
    close_array(&c->reply);
    return ORIEL_OK;
}

static oriel_status find_schema(api_call *c, const schema_text **out) {
    int64_t id;
    bool is_id = parse_int64(slice_of(c->number), &id) && id > 0 && id <= INT32_MAX;
    if (is_id && (*out = schema_store_find_id(c->visit.store, (int32_t)id))) return ORIEL_OK;
    return registry_refuse(&c->visit, REGISTRY_NO_SCHEMA, "there is no schema %s", c->number);
}

oriel_status api_get_schema(api_call *c) {
    const schema_text *text;
    schema_text shown;
    TRY(find_schema(c, &text));
    TRY(api_present(c, text, &shown));
    open_object(&c->reply, NULL);
    put_schema_members(&c->reply, &shown);
    close_object(&c->reply);
    return ORIEL_OK;
}

oriel_status api_get_schema_text(api_call *c) {
    const schema_text *text;
    schema_text shown;
    TRY(find_schema(c, &text));
    TRY(api_present(c, text, &shown));
    buffer_append(&c->reply, shown.text);
    return ORIEL_OK;
}

static oriel_status list_uses(api_call *c, bool with_versions) {
    const schema_store *store = c->visit.store;
    const schema_text *text;
    bool with_deleted = api_flag(c, "deleted");
    TRY(find_schema(c, &text));
    open_array(&c->reply, NULL);
    for (size_t i = 0; i < store->subject_count; i++) {
        const subject_version *v = subject_find_schema(store->subjects[i], text, with_deleted);
        if (v && !with_versions) put_text(&c->reply, NULL, store->subjects[i]->name);
        if (!v || !with_versions) continue;
        open_object(&c->reply, NULL);
        put_text(&c->reply, "subject", store->subjects[i]->name);
        put_number(&c->reply, "version", v->number);
        close_object(&c->reply);
    }
    close_array(&c->reply);
    return ORIEL_OK;
}

oriel_status api_list_schema_subjects(api_call *c) {
    return list_uses(c, false);
}

oriel_status api_list_schema_versions(api_call *c) {
    return list_uses(c, true);
}
