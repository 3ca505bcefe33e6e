/* schema_store.h - What a registry holds: schemas by id, and subjects that list them as versions.
 *
 * It enforces no rule and takes no lock. All that happens to it is a store_change, so a list of
 * those is enough to make it again. A zeroed store is empty. */
#pragma once

#include "format/registry.h"

/* A version's number, where it can stand for others. */
enum { VERSION_LATEST = -1, VERSION_ALL = 0 };

/* What a new version must have in common with earlier ones. These numbers are stored. */
typedef enum compatibility_level {
    LEVEL_UNSET = 0,
    LEVEL_NONE = 1,
    LEVEL_BACKWARD = 2,
    LEVEL_BACKWARD_TRANSITIVE = 3,
    LEVEL_FORWARD = 4,
    LEVEL_FORWARD_TRANSITIVE = 5,
    LEVEL_FULL = 6,
    LEVEL_FULL_TRANSITIVE = 7,
    LEVEL_COUNT
} compatibility_level;

typedef struct stored_schema {
    schema_text text;
    size_t use_count; /* The versions that list it. With none, its id is not found. */
    int depth;        /* Of its longest chain of references. */
} stored_schema;

typedef struct subject_version {
    int32_t number;
    stored_schema *schema;
    bool is_deleted; /* Softly: its schema is still found by id. */
} subject_version;

typedef struct schema_subject {
    const char *name;
    subject_version *versions; /* Oldest first. */
    size_t version_count;
    compatibility_level level;
} schema_subject;

/* These numbers are stored. */
typedef enum store_change_kind {
    STORE_ADD = 1,
    STORE_DELETE = 2,
    STORE_ERASE = 3, /* Deletes for good. */
    STORE_SET_LEVEL = 4,
} store_change_kind;

typedef struct store_change {
    store_change_kind kind;
    int32_t version;     /* To delete or erase, it may be VERSION_ALL. */
    const char *subject; /* Empty for the level of the whole store. */
    schema_text schema;  /* To add: with its id, and with targets that are this store's. */
    compatibility_level level;
} store_change;

typedef struct schema_store {
    arena arena;
    stored_schema **schemas;   /* By id. */
    schema_subject **subjects; /* By name. Some may have no versions. */
    size_t schema_count, subject_count;
    compatibility_level level;
    /* Optional. It is told of a change when nothing else can fail, and may still prevent it. */
    oriel_status (*record)(void *context, const store_change *change, oriel_error *err);
    void *context;
} schema_store;

/* Copies what it keeps. */
oriel_status schema_store_apply(schema_store *s, const store_change *change, oriel_error *err);

/* Each of these gives NULL if there is none. */
const schema_text *schema_store_find_id(const schema_store *s, int32_t id);
const stored_schema *schema_store_find_any(const schema_store *s, int32_t id); /* Even unused. */
const schema_subject *schema_store_find_subject(const schema_store *s, const char *name);
/* `subject` may be NULL, and `number` VERSION_LATEST. Good until the store changes. */
const subject_version *subject_find_version(const schema_subject *subject, int32_t number,
                                            bool with_deleted);

/* Copies all but the targets of its references. */
oriel_status schema_text_copy(const schema_text *from, arena *a, schema_text *to, oriel_error *err);
