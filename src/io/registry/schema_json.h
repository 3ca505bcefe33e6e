/* schema_json.h - A schema as the registry's REST API spells it, for its client and its server:
 *
 *     "schema": "...", "schemaType": "PROTOBUF", "references": [{"name", "subject", "version"}] */
#pragma once

#include "base/json.h"
#include "format/registry.h"

#define MEDIA_REGISTRY "application/vnd.schemaregistry.v1+json"

/* Puts those members in an object that is open. What is the default is left out. */
void put_schema_members(buffer *out, const schema_text *text);
/* Reads them from an object, with no id and no targets. What is amiss is ORIEL_BAD_DATA. */
oriel_status schema_json_read(const json *object, arena *a, schema_text *out, oriel_error *err);

/* False unless the object has that member, and it is a whole number that fits. */
bool json_member_int32(const json *object, const char *name, int32_t *out);
