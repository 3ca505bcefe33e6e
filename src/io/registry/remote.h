/* remote.h - The calls of a registry's REST API. Each waits for its answer.
 *
 * ORIEL_UNAVAILABLE and ORIEL_MISUSE mean what they do in transport.h. */
#pragma once

#include "format/memory_registry.h"
#include "io/registry/transport.h"

/* Start from `transport`, `cache` and `err`, and release `scratch` afterwards. */
typedef struct remote_visit {
    transport *transport;
    schema_registry *cache; /* A memory registry, which keeps each schema that is fetched. */
    oriel_error *err;
    arena scratch;
    schema_reference *resolved; /* Those that have been followed, to follow each only once. */
    size_t resolved_count;
} remote_visit;

/* As those of a schema_registry. */
oriel_status remote_find_id(remote_visit *v, int32_t id, const schema_text **out);
oriel_status remote_find_latest(remote_visit *v, const char *subject, const schema_text **out);
oriel_status remote_add(remote_visit *v, const char *subject, const schema_text *proposed,
                        const schema_text **out);
oriel_status remote_delete_subject(remote_visit *v, const char *subject);
/* Fails if the registry says that it would find the schema incompatible. */
oriel_status remote_check(remote_visit *v, const char *subject, const schema_text *proposed);
/* As memory_registry_has. */
oriel_status remote_has(remote_visit *v, const char *subject, int32_t id, bool *out);

/* Asks something harmless, to see whether the registry answers at all. */
oriel_status remote_probe(remote_visit *v);
