/* registry.h - Where the schemas of AVRO, PROTOBUF and JSON_SR records are kept, each under an id.
 *
 * Any thread may call a registry. ORIEL_UNAVAILABLE means that it cannot answer just now, which
 * says nothing about the question: a record must not count as unreadable for that. */
#pragma once

#include "base/arena.h"

typedef enum schema_kind { SCHEMA_AVRO, SCHEMA_JSON, SCHEMA_PROTOBUF } schema_kind;

typedef struct schema_reference {
    const char *name; /* An Avro full name, a Protobuf import path or a JSON $ref. */
    const char *subject;
    int32_t version;
    const struct schema_text *target; /* Filled in by the registry. */
} schema_reference;

/* One that a registry gives never changes, and lasts as long as the registry. */
typedef struct schema_text {
    int32_t id; /* 0 until it is registered. */
    schema_kind kind;
    slice text;
    const schema_reference *references;
    size_t reference_count;
} schema_text;

typedef struct schema_registry schema_registry;

/* The first member of each kind of registry. The first two set *out to NULL if there is none. */
struct schema_registry {
    oriel_status (*find_id)(schema_registry *self, int32_t id, const schema_text **out,
                            oriel_error *err);
    oriel_status (*find_latest)(schema_registry *self, const char *subject, const schema_text **out,
                                oriel_error *err);
    /* Adds a version, unless the subject has that schema already. It is ORIEL_INVALID_SQL if the
     * schema is invalid, or incompatible with the subject's. */
    oriel_status (*add)(schema_registry *self, const char *subject, const schema_text *proposed,
                        const schema_text **out, oriel_error *err);
    /* The subject need not exist. Its schemas keep their ids. */
    oriel_status (*delete_subject)(schema_registry *self, const char *subject, oriel_error *err);
};
