/* schema_store.c - Two sorted lists, and the changes to them. */
#include "format/schema_store.h"

static size_t place_of_id(const schema_store *s, int32_t id) {
    size_t low = 0, high = s->schema_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (s->schemas[middle]->text.id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t place_of_name(const schema_store *s, const char *name) {
    size_t low = 0, high = s->subject_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(s->subjects[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static stored_schema *find_schema(const schema_store *s, int32_t id) {
    size_t place = place_of_id(s, id);
    return place < s->schema_count && s->schemas[place]->text.id == id ? s->schemas[place] : NULL;
}

static schema_subject *find_subject(const schema_store *s, const char *name) {
    size_t place = place_of_name(s, name);
    bool is_there = place < s->subject_count && !strcmp(s->subjects[place]->name, name);
    return is_there ? s->subjects[place] : NULL;
}

const schema_text *schema_store_find_id(const schema_store *s, int32_t id) {
    const stored_schema *found = find_schema(s, id);
    return found && found->use_count > 0 ? &found->text : NULL;
}

const stored_schema *schema_store_find_any(const schema_store *s, int32_t id) {
    return find_schema(s, id);
}

const schema_subject *schema_store_find_subject(const schema_store *s, const char *name) {
    return find_subject(s, name);
}

const subject_version *subject_find_version(const schema_subject *subject, int32_t number,
                                            bool with_deleted) {
    for (size_t i = subject ? subject->version_count : 0; i-- > 0;) {
        const subject_version *v = &subject->versions[i];
        if (v->is_deleted && !with_deleted) continue;
        if (number == VERSION_LATEST || number == v->number) return v;
    }
    return NULL;
}

oriel_status schema_text_copy(const schema_text *from, arena *a, schema_text *to,
                              oriel_error *err) {
    schema_reference *references;
    TRY(ALLOCATE(a, references, from->reference_count, err));
    for (size_t i = 0; i < from->reference_count; i++) {
        references[i] = from->references[i];
        references[i].name = arena_text(a, slice_of(references[i].name));
        references[i].subject = arena_text(a, slice_of(references[i].subject));
        if (!references[i].name || !references[i].subject) return fail_nomem(err);
    }
    *to = *from;
    to->references = references;
    to->text.data = arena_text(a, to->text);
    return to->text.data ? ORIEL_OK : fail_nomem(err);
}

static oriel_status make_schema(schema_store *s, const schema_text *text, stored_schema **out,
                                oriel_error *err) {
    if ((*out = find_schema(s, text->id))) return ORIEL_OK;
    size_t place = place_of_id(s, text->id);
    TRY(ALLOCATE(&s->arena, *out, 1, err));
    TRY(schema_text_copy(text, &s->arena, &(*out)->text, err));
    for (size_t i = 0; i < text->reference_count; i++) {
        const stored_schema *target = CONTAINER_OF(text->references[i].target, stored_schema, text);
        (*out)->depth = MAX((*out)->depth, target->depth + 1);
    }
    TRY(APPEND(&s->arena, s->schemas, s->schema_count, *out, err));
    for (size_t i = s->schema_count - 1; i > place; i--) s->schemas[i] = s->schemas[i - 1];
    s->schemas[place] = *out;
    return ORIEL_OK;
}

static oriel_status make_subject(schema_store *s, const char *name, schema_subject **out,
                                 oriel_error *err) {
    if ((*out = find_subject(s, name))) return ORIEL_OK;
    size_t place = place_of_name(s, name);
    TRY(ALLOCATE(&s->arena, *out, 1, err));
    if (!((*out)->name = arena_text(&s->arena, slice_of(name)))) return fail_nomem(err);
    TRY(APPEND(&s->arena, s->subjects, s->subject_count, *out, err));
    for (size_t i = s->subject_count - 1; i > place; i--) s->subjects[i] = s->subjects[i - 1];
    s->subjects[place] = *out;
    return ORIEL_OK;
}

static oriel_status record(const schema_store *s, const store_change *change, oriel_error *err) {
    return s->record ? s->record(s->context, change, err) : ORIEL_OK;
}

static oriel_status add_version(schema_store *s, schema_subject *subject,
                                const store_change *change, oriel_error *err) {
    subject_version added = {.number = change->version};
    TRY(make_schema(s, &change->schema, &added.schema, err));
    TRY(APPEND(&s->arena, subject->versions, subject->version_count, added, err));
    oriel_status status = record(s, change, err);
    if (status == ORIEL_OK)
        added.schema->use_count++;
    else
        subject->version_count--;
    return status;
}

static void remove_versions(schema_subject *subject, const store_change *change) {
    size_t kept = 0;
    for (size_t i = 0; i < subject->version_count; i++) {
        subject_version v = subject->versions[i];
        bool is_meant = change->version == VERSION_ALL || change->version == v.number;
        v.is_deleted |= is_meant;
        if (is_meant && change->kind == STORE_ERASE)
            v.schema->use_count--;
        else
            subject->versions[kept++] = v;
    }
    subject->version_count = kept;
    if (change->version == VERSION_ALL) subject->level = LEVEL_UNSET;
}

oriel_status schema_store_apply(schema_store *s, const store_change *change, oriel_error *err) {
    schema_subject *subject;
    TRY(make_subject(s, change->subject, &subject, err));
    if (change->kind == STORE_ADD) return add_version(s, subject, change, err);
    TRY(record(s, change, err));
    if (change->kind != STORE_SET_LEVEL)
        remove_versions(subject, change);
    else if (*change->subject)
        subject->level = change->level;
    else
        s->level = change->level;
    return ORIEL_OK;
}
