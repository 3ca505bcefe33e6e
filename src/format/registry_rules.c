/* registry_rules.c - Decides on a change to a schema store, as Schema Registry would. */
#include "format/registry_rules.h"

#include "base/text.h"
#include "format/schema_kinds.h"

static const struct level_rule {
    const char *name;
    bool reads_old, is_read_by_old, is_transitive;
} levels[LEVEL_COUNT] = {
    [LEVEL_NONE] = {"NONE", false, false, false},
    [LEVEL_BACKWARD] = {"BACKWARD", true, false, false},
    [LEVEL_BACKWARD_TRANSITIVE] = {"BACKWARD_TRANSITIVE", true, false, true},
    [LEVEL_FORWARD] = {"FORWARD", false, true, false},
    [LEVEL_FORWARD_TRANSITIVE] = {"FORWARD_TRANSITIVE", false, true, true},
    [LEVEL_FULL] = {"FULL", true, true, false},
    [LEVEL_FULL_TRANSITIVE] = {"FULL_TRANSITIVE", true, true, true},
};

const char *level_name(compatibility_level level) {
    return levels[level].name;
}

compatibility_level level_find(slice name) {
    for (compatibility_level level = LEVEL_NONE; level < LEVEL_COUNT; level++)
        if (text_is(name, levels[level].name)) return level;
    return LEVEL_UNSET;
}

compatibility_level level_in_force(const schema_store *s, const char *subject) {
    const schema_subject *found = schema_store_find_subject(s, subject);
    if (found && found->level != LEVEL_UNSET) return found->level;
    return s->level != LEVEL_UNSET ? s->level : LEVEL_BACKWARD;
}

oriel_status registry_need_subject(registry_visit *v, const char *name, bool with_deleted,
                                   const schema_subject **out) {
    *out = schema_store_find_subject(v->store, name);
    if (*out && subject_find_version(*out, VERSION_LATEST, with_deleted)) return ORIEL_OK;
    return registry_refuse(v, REGISTRY_NO_SUBJECT, "there is no subject %s", name);
}

oriel_status registry_need_version(registry_visit *v, const char *subject, int32_t number,
                                   bool with_deleted, const subject_version **out) {
    const schema_subject *found;
    TRY(registry_need_subject(v, subject, with_deleted, &found));
    if ((*out = subject_find_version(found, number, with_deleted))) return ORIEL_OK;
    return registry_refuse(v, REGISTRY_NO_VERSION, "subject %s has no version %d", subject, number);
}

/* ---- Valid and equal ---- */

static oriel_status resolve(registry_visit *v, schema_reference *reference) {
    const subject_version *found;
    TRY(registry_need_version(v, reference->subject, reference->version, false, &found));
    if (found->schema->depth == MAX_REFERENCE_DEPTH)
        return fail(v->err, ORIEL_INVALID_SQL, "references go more than %d deep",
                    MAX_REFERENCE_DEPTH);
    reference->version = found->number;
    reference->target = &found->schema->text;
    return ORIEL_OK;
}

static oriel_status compact_json(registry_visit *v, slice *text) {
    const json *document;
    buffer compact = buffer_in(v->scratch);
    TRY(json_parse(v->scratch, *text, &document, v->err));
    json_append(&compact, document);
    *text = buffer_slice(&compact);
    return buffer_check(&compact, v->err);
}

static oriel_status parse(registry_visit *v, const schema_text *text, const parsed_schema **out) {
    return schema_language_of(text->kind)->parse(text, v->scratch, out, v->err);
}

static oriel_status prepare(registry_visit *v, schema_text *text) {
    schema_reference *references;
    TRY(ALLOCATE(v->scratch, references, text->reference_count, v->err));
    for (size_t i = 0; i < text->reference_count; i++) {
        references[i] = text->references[i];
        TRY(resolve(v, &references[i]));
    }
    text->references = references;
    const parsed_schema *parsed;
    TRY(parse(v, text, &parsed));
    return text->kind == SCHEMA_PROTOBUF ? ORIEL_OK : compact_json(v, &text->text);
}

oriel_status registry_prepare(registry_visit *v, const schema_text *proposed, schema_text *out) {
    *out = *proposed;
    oriel_status status = prepare(v, out);
    if (status == ORIEL_OK || status == ORIEL_NOMEM) return status;
    error_prefix(v->err, "invalid %s schema", schema_kind_name(out->kind));
    v->code = REGISTRY_INVALID_SCHEMA;
    return ORIEL_INVALID_SQL;
}

static bool are_equal(const schema_text *a, const schema_text *b) {
    if (a->kind != b->kind || a->reference_count != b->reference_count) return false;
    for (size_t i = 0; i < a->reference_count; i++) {
        const schema_reference *x = &a->references[i], *y = &b->references[i];
        if (x->target != y->target || x->version != y->version) return false;
        if (strcmp(x->name, y->name) != 0 || strcmp(x->subject, y->subject) != 0) return false;
    }
    return slice_equal(a->text, b->text);
}

const subject_version *subject_find_schema(const schema_subject *subject, const schema_text *text,
                                           bool with_deleted) {
    for (size_t i = subject ? subject->version_count : 0; i-- > 0;) {
        const subject_version *version = &subject->versions[i];
        if (version->is_deleted && !with_deleted) continue;
        if (text->id != 0 && text->id != version->schema->text.id) continue;
        if (are_equal(&version->schema->text, text)) return version;
    }
    return NULL;
}

/* ---- Compatible ---- */

static oriel_status check_pair(const struct level_rule *rule, const schema_text *text,
                               const schema_text *old_text, arena *a, oriel_error *err) {
    if (text->kind != old_text->kind)
        return fail(err, ORIEL_INVALID_SQL, "it is %s, and that is %s",
                    schema_kind_name(text->kind), schema_kind_name(old_text->kind));
    const schema_language *language = schema_language_of(text->kind);
    const parsed_schema *new_schema, *old_schema;
    TRY(language->parse(text, a, &new_schema, err));
    TRY(language->parse(old_text, a, &old_schema, err));
    if (rule->reads_old) TRY(language->check_reads(new_schema, old_schema, err));
    if (rule->is_read_by_old) TRY(language->check_reads(old_schema, new_schema, err));
    return ORIEL_OK;
}

static oriel_status check_version(registry_visit *v, const struct level_rule *rule,
                                  const char *subject, const subject_version *old,
                                  const schema_text *text) {
    arena scratch = {0};
    oriel_status status = check_pair(rule, text, &old->schema->text, &scratch, v->err);
    arena_release(&scratch);
    if (status == ORIEL_OK || status == ORIEL_NOMEM) return status;
    error_prefix(v->err, "the schema is not %s compatible with version %d of subject %s",
                 rule->name, old->number, subject);
    v->code = REGISTRY_INCOMPATIBLE;
    return ORIEL_INVALID_SQL;
}

oriel_status registry_check(registry_visit *v, const char *subject, int32_t version,
                            const schema_text *text) {
    const schema_subject *found = schema_store_find_subject(v->store, subject);
    const struct level_rule *rule = &levels[level_in_force(v->store, subject)];
    if (!found || rule == &levels[LEVEL_NONE]) return ORIEL_OK;
    for (size_t i = found->version_count; i-- > 0;) {
        const subject_version *old = &found->versions[i];
        if (old->is_deleted || (version != VERSION_ALL && version != old->number)) continue;
        TRY(check_version(v, rule, subject, old, text));
        if (!rule->is_transitive) break;
    }
    return ORIEL_OK;
}

/* ---- Adding ---- */

static oriel_status choose_id(registry_visit *v, schema_text *text) {
    int32_t last_id = 0;
    for (size_t i = 0; i < v->store->schema_count; i++) {
        const schema_text *kept = &v->store->schemas[i]->text;
        last_id = kept->id;
        if (text->id != 0 && text->id != kept->id) continue;
        if (are_equal(kept, text)) {
            text->id = kept->id;
            return ORIEL_OK;
        }
        if (text->id != 0)
            return registry_refuse(v, REGISTRY_NOT_PERMITTED, "another schema has id %d", text->id);
    }
    if (text->id != 0) return ORIEL_OK;
    if (last_id == INT32_MAX) return registry_refuse(v, REGISTRY_NOT_PERMITTED, "no id is left");
    text->id = last_id + 1;
    return ORIEL_OK;
}

static oriel_status check_subject_name(registry_visit *v, const char *name) {
    bool is_fit = *name != '\0';
    for (const char *c = name; *c; c++) is_fit &= (unsigned char)*c >= ' ';
    if (is_fit) return ORIEL_OK;
    return registry_refuse(v, REGISTRY_INVALID_SUBJECT,
                           "a subject must have a name, with no control characters");
}

oriel_status registry_put(registry_visit *v, const char *subject, const schema_text *text,
                          const subject_version **out) {
    const schema_subject *found = schema_store_find_subject(v->store, subject);
    if ((*out = subject_find_schema(found, text, false))) return ORIEL_OK;
    TRY(check_subject_name(v, subject));
    const subject_version *last = subject_find_version(found, VERSION_LATEST, true);
    store_change change = {.kind = STORE_ADD,
                           .subject = subject,
                           .version = last ? last->number + 1 : 1,
                           .schema = *text};
    TRY(choose_id(v, &change.schema));
    TRY(schema_store_apply(v->store, &change, v->err));
    return registry_need_version(v, subject, change.version, false, out);
}

oriel_status registry_admit(registry_visit *v, const char *subject, const schema_text *proposed,
                            schema_text *out) {
    TRY(registry_prepare(v, proposed, out));
    const schema_text *namesake = schema_store_find_id(v->store, out->id);
    if (!namesake || !are_equal(namesake, out)) out->id = 0;
    if (subject_find_schema(schema_store_find_subject(v->store, subject), out, false))
        return ORIEL_OK;
    return registry_check(v, subject, VERSION_ALL, out);
}

oriel_status registry_register(registry_visit *v, const char *subject, const schema_text *proposed,
                               const subject_version **out) {
    schema_text text;
    TRY(registry_admit(v, subject, proposed, &text));
    return registry_put(v, subject, &text, out);
}

/* ---- Deleting ---- */

bool schema_refers_to(const schema_text *text, const char *subject, int32_t version) {
    for (size_t i = 0; i < text->reference_count; i++) {
        const schema_reference *reference = &text->references[i];
        if (version != VERSION_ALL && version != reference->version) continue;
        if (!strcmp(reference->subject, subject)) return true;
    }
    return false;
}

/* A deleted schema is still read by its id, so what it refers to may be deleted but not erased. */
static oriel_status check_unreferenced(registry_visit *v, const store_change *change) {
    for (size_t i = 0; i < v->store->subject_count; i++) {
        const schema_subject *other = v->store->subjects[i];
        if (change->version == VERSION_ALL && !strcmp(other->name, change->subject)) continue;
        for (size_t k = 0; k < other->version_count; k++) {
            const subject_version *user = &other->versions[k];
            if (user->is_deleted && change->kind == STORE_DELETE) continue;
            if (schema_refers_to(&user->schema->text, change->subject, change->version))
                return registry_refuse(v, REGISTRY_REFERENCED,
                                       "version %d of subject %s refers to subject %s",
                                       user->number, other->name, change->subject);
        }
    }
    return ORIEL_OK;
}

static oriel_status check_subject_stage(registry_visit *v, const char *name, bool is_permanent) {
    const schema_subject *subject;
    TRY(registry_need_subject(v, name, true, &subject));
    bool is_deleted = !subject_find_version(subject, VERSION_LATEST, false);
    if (is_deleted == is_permanent) return ORIEL_OK;
    if (is_deleted)
        return registry_refuse(v, REGISTRY_SUBJECT_DELETED,
                               "subject %s is deleted already; permanent=true erases it", name);
    return registry_refuse(v, REGISTRY_SUBJECT_NOT_DELETED,
                           "subject %s must first be deleted without permanent=true", name);
}

static oriel_status check_version_stage(registry_visit *v, const char *subject, int32_t number,
                                        bool is_permanent) {
    const subject_version *version;
    TRY(registry_need_version(v, subject, number, true, &version));
    if (version->is_deleted == is_permanent) return ORIEL_OK;
    if (version->is_deleted)
        return registry_refuse(
            v, REGISTRY_VERSION_DELETED,
            "version %d of subject %s is deleted already; permanent=true erases it", number,
            subject);
    return registry_refuse(v, REGISTRY_VERSION_NOT_DELETED,
                           "version %d of subject %s must first be deleted without permanent=true",
                           number, subject);
}

oriel_status registry_delete(registry_visit *v, const char *subject, int32_t version,
                             bool is_permanent) {
    store_change change = {
        .kind = is_permanent ? STORE_ERASE : STORE_DELETE, .subject = subject, .version = version};
    TRY(version == VERSION_ALL ? check_subject_stage(v, subject, is_permanent)
                               : check_version_stage(v, subject, version, is_permanent));
    TRY(check_unreferenced(v, &change));
    return schema_store_apply(v->store, &change, v->err);
}
