/* schema_binding.h - What the WITH clause says of schemas, and which schemas of the registry a
 * stream or table then has. This only reads the registry. For use inside this folder. */
#pragma once

#include "plan/catalog.h"
#include "plan/properties.h"

typedef struct schema_binder {
    source_def *source; /* With its topic, and the classes of its formats. */
    const property *with;
    arena *arena;
    sql_pos pos; /* For a refusal that no property is the cause of. */
    oriel_error *err;
} schema_binder;

/* Full names and the like. `parent` is the source that a sink inherits from, or NULL. */
oriel_status binding_read_options(const schema_binder *b, const source_def *parent);

/* For a plain CREATE: finds the schema of the key or the value. If no column of that role is
 * declared, gives those of the schema; otherwise *count is 0. */
oriel_status binding_infer_columns(const schema_binder *b, column_role role, bool is_declared,
                                   const field **out, size_t *count);
/* Once all columns are known: derives the schemas that were not found. `old` is the definition that
 * this one replaces, or NULL. */
oriel_status binding_complete_source(const schema_binder *b, const source_def *old);
/* For ALTER, which has added columns to a copy of `old`. */
oriel_status binding_complete_altered(const schema_binder *b, const source_def *old);

/* For the result of a query: takes the schemas that ids name, and derives the others. */
oriel_status binding_complete_sink(const schema_binder *b);
