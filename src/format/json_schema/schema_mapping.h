/* schema_mapping.h - Between JSON Schema and SQL's types, as Confluent's converter has them. */
#pragma once

#include "format/json_schema/schema_node.h"

/* It is ORIEL_INVALID_SQL if the type has no end, or is huge. */
oriel_status json_schema_infer(const json_schema *s, arena *a, const sql_type **out,
                               oriel_error *err);
/* Appends the schema that ksqlDB would register for these columns. */
void json_schema_describe(const payload_shape *shape, const char *title, buffer *out);

/* Between a document as the schema has it and as record_json.h has it, where a MAP is an object and
 * every property is there. `a` is for scratch. */
void json_schema_show(const schema_node *n, const json *document, buffer *out);
oriel_status json_schema_fit(const schema_node *n, const json *document, arena *a, buffer *out,
                             oriel_error *err);
