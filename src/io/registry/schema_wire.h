/* schema_wire.h - A change to a schema store as it is stored, in the pieces of base/wire.h.
 *
 *     schema  id, kind, text, the number of references, and the name, subject and version of each
 *     change  kind, subject, version; then a schema if it adds one, or a level if it sets one */
#pragma once

#include "base/wire.h"
#include "format/schema_store.h"

void wire_put_change(buffer *out, const store_change *change);

/* It checks the reader. A schema's text points into that, and its references have no targets. */
oriel_status wire_take_change(wire_reader *in, arena *a, store_change *out, oriel_error *err);
