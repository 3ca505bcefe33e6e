/* schema_wire.h - A change to a schema store as it is stored, in the pieces of base/wire.h.
 *
 *     schema  id, kind, text, the number of references, and the name, subject and version of each
 *     change  kind, subject, version; then a schema if it adds one, or a level if it sets one */
#pragma once

#include "base/wire.h"
#include "format/schema_store.h"

void wire_put_change(buffer *out, const store_change *change);

/* Applies the change that `body` holds. `a` is for scratch. */
oriel_status schema_store_replay(schema_store *store, slice body, arena *a, oriel_error *err);
