/* schema_pointer.h - Follows $ref, within a schema's text and into the schemas that it refers to.
 */
#pragma once

#include "format/schema_language.h"

/* A subschema, and the text that it is in. */
typedef struct schema_place {
    const json *keywords;
    const json *document;
    const schema_text *text;
} schema_place;

/* Starts zeroed but for the arena and the error. Each text is parsed once. */
typedef struct schema_documents {
    schema_place *roots;
    size_t count;
    size_t followed_count; /* Of $ref, each of which may search a whole text. */
    arena *arena;
    oriel_error *err;
} schema_documents;

oriel_status documents_open(schema_documents *d, const schema_text *text, schema_place *out);
/* Moves `place` along every $ref, to a subschema that has none. */
oriel_status documents_follow(schema_documents *d, schema_place *place);
