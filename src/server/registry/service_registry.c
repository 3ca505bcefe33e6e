/* service_registry.c - Passes each call on. */
#include "server/registry/service_registry.h"

static _Thread_local schema_registry *stand_in;

void registry_use_stand_in(schema_registry *other) {
    stand_in = other;
}

static schema_registry *current(schema_registry *self) {
    return stand_in ? stand_in : &CONTAINER_OF(self, service_registry, base)->link.base;
}

static oriel_status find_id(schema_registry *self, int32_t id, const schema_text **out,
                            oriel_error *err) {
    return current(self)->find_id(current(self), id, out, err);
}

static oriel_status find_latest(schema_registry *self, const char *subject, const schema_text **out,
                                oriel_error *err) {
    return current(self)->find_latest(current(self), subject, out, err);
}

static oriel_status add(schema_registry *self, const char *subject, const schema_text *proposed,
                        const schema_text **out, oriel_error *err) {
    return current(self)->add(current(self), subject, proposed, out, err);
}

static oriel_status delete_subject(schema_registry *self, const char *subject, oriel_error *err) {
    return current(self)->delete_subject(current(self), subject, err);
}

static bool is_hurried(UNUSED void *context) {
    return !stand_in;
}

static bool keeps_waiting(void *context, UNUSED int64_t waited_ms) {
    return ((service_registry *)context)->is_patient;
}

static void warn(void *context, const char *message) {
    const service_registry *r = context;
    r->warn(r->context, message);
}

void service_registry_init(service_registry *r, link_options options) {
    *r = (service_registry){.base = {find_id, find_latest, add, delete_subject},
                            .warn = options.warn,
                            .context = options.context};
    options.is_hurried = is_hurried;
    options.keeps_waiting = keeps_waiting;
    options.warn = warn;
    options.context = r;
    registry_link_init(&r->link, &options);
}
