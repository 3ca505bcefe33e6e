/* pins.h - What a registry answered when a statement was first run. Its command keeps that, so the
 * statement means the same at every start and on every server, whatever the registry says then. */
#pragma once

#include "base/json.h"
#include "io/registry/link.h"

typedef enum pinned_call { PINNED_ID, PINNED_LATEST, PINNED_ADD, PINNED_CALL_COUNT } pinned_call;

typedef struct schema_pin {
    pinned_call call;
    const char *subject;       /* Empty for PINNED_ID. */
    const schema_text *schema; /* NULL if the subject had none. */
} schema_pin;

typedef struct schema_pins {
    schema_pin *items;
    size_t count;
} schema_pins;

/* A registry that answers from its pins. It deletes nothing: that must wait until the command has
 * been logged. */
typedef struct pinning_registry {
    schema_registry base;
    schema_pins pins;
    schema_registry *real; /* It is asked what is not pinned yet. */
    arena *arena;
} pinning_registry;

/* One that starts with no pins, and keeps them in `a`. */
pinning_registry pins_record(schema_registry *real, arena *a);
/* To this one, what is not pinned is ORIEL_INVALID_SQL. */
pinning_registry pins_replay(schema_pins pins);

/* pins_format.c: as members of a command, which are left out if there are no pins. */
void put_pins(buffer *out, const schema_pins *pins);
/* They live in `a`. What is amiss is ORIEL_BAD_DATA. */
oriel_status pins_read(const json *object, arena *a, schema_pins *out, oriel_error *err);
