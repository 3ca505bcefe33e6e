/* schema_kinds.h - The language of each kind of schema, and the name that a registry gives it. */
#pragma once

#include "format/schema_language.h"

enum { SCHEMA_KIND_COUNT = SCHEMA_PROTOBUF + 1 };

const schema_language *schema_language_of(schema_kind kind);

/* AVRO, JSON or PROTOBUF */
const char *schema_kind_name(schema_kind kind);
bool schema_kind_find(slice name, schema_kind *out);
