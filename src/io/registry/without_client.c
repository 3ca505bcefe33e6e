/* without_client.c - Stands in for the registry's client in a build that leaves Kafka out, and
 * libcurl with it. */
#include "io/registry/client.h"

static oriel_status refuse(oriel_error *err) {
    return fail(err, ORIEL_MISUSE,
                "this Oriel was built without Kafka, which ksql.schema.registry.url needs; build "
                "it with -DORIEL_WITH_KAFKA=ON");
}

oriel_status registry_client_open(UNUSED const settings *s, schema_registry **out,
                                  oriel_error *err) {
    *out = NULL;
    return refuse(err);
}

void registry_client_close(UNUSED schema_registry *self) {
}

oriel_status registry_client_await_id(UNUSED schema_registry *self, UNUSED int32_t id,
                                      UNUSED const schema_text **out, oriel_error *err) {
    return refuse(err);
}

oriel_status registry_client_check(UNUSED schema_registry *self, UNUSED const char *subject,
                                   UNUSED const schema_text *proposed, oriel_error *err) {
    return refuse(err);
}

oriel_status registry_client_has(UNUSED schema_registry *self, UNUSED const char *subject,
                                 UNUSED int32_t id, bool *out, oriel_error *err) {
    *out = false;
    return refuse(err);
}
