/* payloads.h - What must hold of any payloads, in any language of schemas. */
#pragma once

#include "format/schema_language.h"
#include "fuzz.h"

/* A schema, and the columns that its payloads are read into. */
typedef struct schema_use {
    const schema_language *language;
    const parsed_schema *schema;
    payload_shape shape;
} schema_use;

/* Gives the columns that `s` is inferred as, unless it has none that SQL can hold. */
bool infer_shape(const schema_language *language, const parsed_schema *s, arena *a,
                 payload_shape *out);

/* Takes the parts of `input` as payloads. Reading them together must give what reading each alone
 * with the portable code does. What can be written again must read back, and its JSON be valid. */
void check_payloads(const schema_use *use, slice input, arena *a);

/* Appends PART_BREAK and the payload that a JSON document stands for. False if it does not fit. */
bool append_payload(const schema_use *use, slice document, buffer *out);
