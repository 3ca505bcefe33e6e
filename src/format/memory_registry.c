/* memory_registry.c - A schema store and its rules, behind a lock. */
#include "format/memory_registry.h"

#include <pthread.h>
#include <stdlib.h>

#include "format/registry_rules.h"

typedef struct memory_registry {
    schema_registry base;
    pthread_mutex_t lock;
    schema_store store;
} memory_registry;

schema_store *memory_registry_lock(schema_registry *registry) {
    memory_registry *m = CONTAINER_OF(registry, memory_registry, base);
    pthread_mutex_lock(&m->lock);
    return &m->store;
}

void memory_registry_unlock(schema_registry *registry) {
    pthread_mutex_unlock(&CONTAINER_OF(registry, memory_registry, base)->lock);
}

static const subject_version *latest_of(const schema_store *store, const char *subject) {
    return subject_find_version(schema_store_find_subject(store, subject), VERSION_LATEST, false);
}

static oriel_status find_id(schema_registry *self, int32_t id, const schema_text **out,
                            UNUSED oriel_error *err) {
    *out = schema_store_find_id(memory_registry_lock(self), id);
    memory_registry_unlock(self);
    return ORIEL_OK;
}

static oriel_status find_latest(schema_registry *self, const char *subject, const schema_text **out,
                                UNUSED oriel_error *err) {
    const subject_version *latest = latest_of(memory_registry_lock(self), subject);
    *out = latest ? &latest->schema->text : NULL;
    memory_registry_unlock(self);
    return ORIEL_OK;
}

typedef oriel_status adding_fn(registry_visit *v, const char *subject, const schema_text *proposed,
                               const subject_version **out);

static oriel_status add_by(adding_fn *way, schema_registry *self, const char *subject,
                           const schema_text *proposed, const schema_text **out, oriel_error *err) {
    arena scratch = {0};
    registry_visit v = {.store = memory_registry_lock(self), .scratch = &scratch, .err = err};
    const subject_version *added;
    oriel_status status = way(&v, subject, proposed, &added);
    *out = status == ORIEL_OK ? &added->schema->text : NULL;
    memory_registry_unlock(self);
    arena_release(&scratch);
    return status;
}

static oriel_status add(schema_registry *self, const char *subject, const schema_text *proposed,
                        const schema_text **out, oriel_error *err) {
    return add_by(registry_register, self, subject, proposed, out, err);
}

static oriel_status import(registry_visit *v, const char *subject, const schema_text *proposed,
                           const subject_version **out) {
    schema_text text;
    TRY(registry_prepare(v, proposed, &text));
    return registry_put(v, subject, &text, out);
}

oriel_status memory_registry_import(schema_registry *registry, const char *subject,
                                    const schema_text *proposed, const schema_text **out,
                                    oriel_error *err) {
    return add_by(import, registry, subject, proposed, out, err);
}

oriel_status memory_registry_check(schema_registry *registry, const char *subject,
                                   const schema_text *proposed, oriel_error *err) {
    arena scratch = {0};
    registry_visit v = {.store = memory_registry_lock(registry), .scratch = &scratch, .err = err};
    schema_text unused;
    oriel_status status = registry_admit(&v, subject, proposed, &unused);
    memory_registry_unlock(registry);
    arena_release(&scratch);
    return status;
}

bool memory_registry_has(schema_registry *registry, const char *subject, int32_t id) {
    const schema_store *store = memory_registry_lock(registry);
    bool has = false;
    for (size_t i = 0; i < store->subject_count; i++) {
        const schema_subject *s = store->subjects[i];
        if (subject && strcmp(subject, s->name) != 0) continue;
        for (size_t k = 0; k < s->version_count; k++)
            has |= !s->versions[k].is_deleted && (id == 0 || id == s->versions[k].schema->text.id);
    }
    memory_registry_unlock(registry);
    return has;
}

static oriel_status delete_subject(schema_registry *self, const char *subject, oriel_error *err) {
    registry_visit v = {.store = memory_registry_lock(self), .err = err};
    oriel_status status = ORIEL_OK;
    if (latest_of(v.store, subject)) status = registry_delete(&v, subject, VERSION_ALL, false);
    memory_registry_unlock(self);
    return status;
}

oriel_status memory_registry_new(schema_registry **out, oriel_error *err) {
    *out = NULL;
    memory_registry *m = calloc(1, sizeof *m);
    if (!m || pthread_mutex_init(&m->lock, NULL) != 0) {
        free(m);
        return fail_nomem(err);
    }
    m->base = (schema_registry){.find_id = find_id,
                                .find_latest = find_latest,
                                .add = add,
                                .delete_subject = delete_subject};
    *out = &m->base;
    return ORIEL_OK;
}

void memory_registry_free(schema_registry *registry) {
    if (!registry) return;
    memory_registry *m = CONTAINER_OF(registry, memory_registry, base);
    arena_release(&m->store.arena);
    pthread_mutex_destroy(&m->lock);
    free(m);
}
