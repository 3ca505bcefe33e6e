/* client.h - The registry at ksql.schema.registry.url.
 *
 * Records ask by id, from threads that have other things to do. So ids are fetched by a thread of
 * the client's own, and `find_id` waits only a moment for each new id. Until there is an answer,
 * and whatever keeps it from coming, that gives ORIEL_UNAVAILABLE.
 *
 * Statements make the other calls. Those wait for their answer, unless the registry is known to be
 * down, which it is from a failed request until the client's thread reaches it again. A wrong
 * password or certificate is ORIEL_MISUSE to them. */
#pragma once

#include "format/registry.h"
#include "plan/catalog.h"

/* It reads the settings, but does not connect. */
oriel_status registry_client_open(const settings *s, schema_registry **out, oriel_error *err);
void registry_client_close(schema_registry *self); /* Accepts NULL. */

/* `find_id` for a statement. */
oriel_status registry_client_await_id(schema_registry *self, int32_t id, const schema_text **out,
                                      oriel_error *err);
/* Fails as `add` would, as far as the registry can tell, and changes nothing. */
oriel_status registry_client_check(schema_registry *self, const char *subject,
                                   const schema_text *proposed, oriel_error *err);
/* As memory_registry_has. */
oriel_status registry_client_has(schema_registry *self, const char *subject, int32_t id, bool *out,
                                 oriel_error *err);
