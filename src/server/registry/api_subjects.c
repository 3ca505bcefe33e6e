/* api_subjects.c - /registry/subjects */
#include "io/registry/schema_json.h"
#include "server/registry/api.h"

oriel_status api_list_subjects(api_call *c) {
    const schema_store *store = c->visit.store;
    slice prefix = api_parameter(c, "subjectPrefix");
    bool only_deleted = api_flag(c, "deletedOnly");
    bool with_deleted = only_deleted || api_flag(c, "deleted");
    open_array(&c->reply, NULL);
    for (size_t i = 0; i < store->subject_count; i++) {
        const schema_subject *s = store->subjects[i];
        bool is_live = subject_find_version(s, VERSION_LATEST, false) != NULL;
        bool is_listed = is_live ? !only_deleted : with_deleted && s->version_count > 0;
        if (is_listed && slice_has_prefix(slice_of(s->name), prefix))
            put_text(&c->reply, NULL, s->name);
    }
    close_array(&c->reply);
    return ORIEL_OK;
}

static void put_numbers(api_call *c, const schema_subject *s, bool with_live, bool with_deleted) {
    open_array(&c->reply, NULL);
    for (size_t i = 0; s && i < s->version_count; i++)
        if (s->versions[i].is_deleted ? with_deleted : with_live)
            put_number(&c->reply, NULL, s->versions[i].number);
    close_array(&c->reply);
}

oriel_status api_list_versions(api_call *c) {
    bool only_deleted = api_flag(c, "deletedOnly");
    bool with_deleted = only_deleted || api_flag(c, "deleted");
    const schema_subject *s;
    TRY(registry_need_subject(&c->visit, c->subject, with_deleted, &s));
    put_numbers(c, s, !only_deleted, with_deleted);
    return ORIEL_OK;
}

static oriel_status find_version(api_call *c, bool with_deleted, const subject_version **out) {
    int32_t number;
    TRY(api_version(c, &number));
    return registry_need_version(&c->visit, c->subject, number, with_deleted, out);
}

oriel_status api_get_version(api_call *c) {
    const subject_version *version;
    TRY(find_version(c, api_flag(c, "deleted"), &version));
    return api_put_version(c, c->subject, version);
}

oriel_status api_get_version_text(api_call *c) {
    const subject_version *version;
    schema_text shown;
    TRY(find_version(c, api_flag(c, "deleted"), &version));
    TRY(api_present(c, &version->schema->text, &shown));
    buffer_append(&c->reply, shown.text);
    return ORIEL_OK;
}

static bool is_live(const schema_store *store, const schema_text *text) {
    for (size_t i = 0; i < store->subject_count; i++)
        if (subject_find_schema(store->subjects[i], text, false)) return true;
    return false;
}

oriel_status api_list_referrers(api_call *c) {
    const schema_store *store = c->visit.store;
    const subject_version *version;
    TRY(find_version(c, true, &version));
    open_array(&c->reply, NULL);
    for (size_t i = 0; i < store->schema_count; i++) {
        const schema_text *text = &store->schemas[i]->text;
        if (schema_refers_to(text, c->subject, version->number) && is_live(store, text))
            put_number(&c->reply, NULL, text->id);
    }
    close_array(&c->reply);
    return ORIEL_OK;
}

static bool has_entries(const json *node) {
    for (const json *member = node ? node->first : NULL; member; member = member->next)
        if (member->count > 0) return true;
    return false;
}

/* To drop these without a word would leave a producer believing in its ids or its rules. */
static oriel_status refuse_extras(api_call *c) {
    const json *body;
    int32_t id;
    TRY(api_body(c, &body));
    if (json_member_int32(body, "id", &id) && id > 0)
        return registry_refuse(&c->visit, REGISTRY_NOT_PERMITTED, "ids cannot be imported");
    if (has_entries(json_member(body, slice_of("ruleSet"))) ||
        has_entries(json_member(body, slice_of("metadata"))))
        return registry_refuse(&c->visit, REGISTRY_NOT_PERMITTED,
                               "this registry keeps neither rules nor metadata");
    return ORIEL_OK;
}

oriel_status api_register(api_call *c) {
    schema_text proposed;
    const subject_version *added;
    TRY(refuse_extras(c));
    TRY(api_schema(c, &proposed));
    TRY(registry_register(&c->visit, c->subject, &proposed, &added));
    return api_put_version(c, c->subject, added);
}

/* A serializer has a descriptor, while the schema may have been registered as .proto text. */
static oriel_status find_descriptor(api_call *c, const schema_subject *s, const schema_text *text,
                                    const subject_version **out) {
    slice wanted, own;
    TRY(api_serialize(c, text, &wanted));
    for (size_t i = s->version_count; !*out && i-- > 0;) {
        const subject_version *v = &s->versions[i];
        if (v->is_deleted || v->schema->text.kind != SCHEMA_PROTOBUF) continue;
        TRY(api_serialize(c, &v->schema->text, &own));
        if (slice_equal(own, wanted)) *out = v;
    }
    return ORIEL_OK;
}

oriel_status api_look_up(api_call *c) {
    bool with_deleted = api_flag(c, "deleted");
    const schema_subject *s;
    schema_text given, text;
    TRY(registry_need_subject(&c->visit, c->subject, with_deleted, &s));
    TRY(api_schema(c, &given));
    TRY(registry_prepare(&c->visit, &given, &text));
    const subject_version *found = subject_find_schema(s, &text, with_deleted);
    if (!found && text.kind == SCHEMA_PROTOBUF) TRY(find_descriptor(c, s, &text, &found));
    if (found) return api_put_version(c, c->subject, found);
    return registry_refuse(&c->visit, REGISTRY_NO_SCHEMA, "subject %s has no such schema",
                           c->subject);
}

oriel_status api_delete_subject(api_call *c) {
    bool is_permanent = api_flag(c, "permanent");
    put_numbers(c, schema_store_find_subject(c->visit.store, c->subject), true, is_permanent);
    return registry_delete(&c->visit, c->subject, VERSION_ALL, is_permanent);
}

oriel_status api_delete_version(api_call *c) {
    bool is_permanent = api_flag(c, "permanent");
    int32_t number;
    TRY(api_version(c, &number));
    if (number == VERSION_LATEST) {
        const subject_version *latest;
        TRY(find_version(c, is_permanent, &latest));
        number = latest->number;
    }
    put_number(&c->reply, NULL, number);
    return registry_delete(&c->visit, c->subject, number, is_permanent);
}
