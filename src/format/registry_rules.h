/* registry_rules.h - What a registry allows: which schemas are valid, equal and compatible, and
 * which versions may be deleted. */
#pragma once

#include "format/schema_store.h"

enum { MAX_REFERENCE_DEPTH = 32 };

/* Schema Registry's own error codes. */
typedef enum registry_code {
    REGISTRY_INCOMPATIBLE = 409,
    REGISTRY_NO_SUBJECT = 40401,
    REGISTRY_NO_VERSION = 40402,
    REGISTRY_NO_SCHEMA = 40403,
    REGISTRY_SUBJECT_DELETED = 40404,
    REGISTRY_SUBJECT_NOT_DELETED = 40405,
    REGISTRY_VERSION_DELETED = 40406,
    REGISTRY_VERSION_NOT_DELETED = 40407,
    REGISTRY_NO_LEVEL = 40408,
    REGISTRY_INVALID_SCHEMA = 42201,
    REGISTRY_INVALID_VERSION = 42202,
    REGISTRY_INVALID_LEVEL = 42203,
    REGISTRY_NOT_PERMITTED = 42205,
    REGISTRY_REFERENCED = 42206,
    REGISTRY_INVALID_SUBJECT = 42208,
} registry_code;

/* One piece of work on a store. A refusal is ORIEL_INVALID_SQL, and sets `code`. */
typedef struct registry_visit {
    schema_store *store;
    arena *scratch;
    oriel_error *err;
    int code;
} registry_visit;

#define registry_refuse(v, why, ...) \
    ((v)->code = (why), fail((v)->err, ORIEL_INVALID_SQL, __VA_ARGS__))

const char *level_name(compatibility_level level);
compatibility_level level_find(slice name); /* Or LEVEL_UNSET. */
/* The subject's, or else the store's, or else BACKWARD. */
compatibility_level level_in_force(const schema_store *s, const char *subject);

/* These refuse what is not there. */
oriel_status registry_need_subject(registry_visit *v, const char *name, bool with_deleted,
                                   const schema_subject **out);
oriel_status registry_need_version(registry_visit *v, const char *subject, int32_t number,
                                   bool with_deleted, const subject_version **out);

/* Gives a schema the form in which it is kept: JSON without white space, and references with this
 * store's targets. It must be valid. The next three take only that form. */
oriel_status registry_prepare(registry_visit *v, const schema_text *proposed, schema_text *out);
/* `subject` may be NULL. NULL if it has no such version. */
const subject_version *subject_find_schema(const schema_subject *subject, const schema_text *text,
                                           bool with_deleted);
/* Against one version, or with VERSION_ALL against those that the subject's level names. */
oriel_status registry_check(registry_visit *v, const char *subject, int32_t version,
                            const schema_text *text);
/* Adds it unchecked, unless the subject has it. With an id of 0 it gets that of an equal schema, or
 * else a new one. */
oriel_status registry_put(registry_visit *v, const char *subject, const schema_text *text,
                          const subject_version **out);

/* The first two steps together. A proposed id counts only if it is that of an equal schema. */
oriel_status registry_admit(registry_visit *v, const char *subject, const schema_text *proposed,
                            schema_text *out);
/* And all three. */
oriel_status registry_register(registry_visit *v, const char *subject, const schema_text *proposed,
                               const subject_version **out);

/* Deletes a version or VERSION_ALL. Only what has been deleted can be erased. */
oriel_status registry_delete(registry_visit *v, const char *subject, int32_t version,
                             bool is_permanent);

/* Whether one of its references is to that version, or with VERSION_ALL to any of the subject's. */
bool schema_refers_to(const schema_text *text, const char *subject, int32_t version);
