/* memory_registry.h - A registry in this process, for any thread. It is never unavailable.
 *
 * Equal schemas share an id, and a subject's versions must be BACKWARD compatible unless another
 * level has been set. References are found by subject and version, which may be VERSION_LATEST; a
 * proposed `target` is ignored. */
#pragma once

#include "format/schema_store.h"

oriel_status memory_registry_new(schema_registry **out, oriel_error *err);
void memory_registry_free(schema_registry *registry); /* Accepts NULL. */

/* As `add`, but under proposed->id unless that is 0, and however unlike the subject's other
 * versions. It is ORIEL_INVALID_SQL if another schema has that id. */
oriel_status memory_registry_import(schema_registry *registry, const char *subject,
                                    const schema_text *proposed, const schema_text **out,
                                    oriel_error *err);

/* Fails as `add` would, and changes nothing. */
oriel_status memory_registry_check(schema_registry *registry, const char *subject,
                                   const schema_text *proposed, oriel_error *err);

/* Whether a version that is not deleted has that subject and that id. Either may be NULL or 0. */
bool memory_registry_has(schema_registry *registry, const char *subject, int32_t id);

/* For all else that registry_rules.h can do. Other threads wait until it is unlocked. */
schema_store *memory_registry_lock(schema_registry *registry);
void memory_registry_unlock(schema_registry *registry);
