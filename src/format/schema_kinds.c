/* schema_kinds.c - A row for each kind of schema. */
#include "format/schema_kinds.h"

static const struct {
    const char *name;
    const schema_language *language;
} kinds[SCHEMA_KIND_COUNT] = {
    [SCHEMA_AVRO] = {"AVRO", &avro_language},
    [SCHEMA_JSON] = {"JSON", &json_schema_language},
    [SCHEMA_PROTOBUF] = {"PROTOBUF", &protobuf_language},
};

const schema_language *schema_language_of(schema_kind kind) {
    return kinds[kind].language;
}

const char *schema_kind_name(schema_kind kind) {
    return kinds[kind].name;
}

bool schema_kind_find(slice name, schema_kind *out) {
    for (*out = 0; *out < (schema_kind)SCHEMA_KIND_COUNT; ++*out)
        if (slice_equal(name, slice_of(kinds[*out].name))) return true;
    return false;
}
