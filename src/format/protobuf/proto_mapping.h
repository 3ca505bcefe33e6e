/* proto_mapping.h - Between Protobuf's types and SQL's, as Confluent's converter has them. */
#pragma once

#include "format/protobuf/proto_schema.h"

enum { LOGICAL_MAX_PARTS = 4 };

/* A message that is one scalar in SQL: Timestamp, Date, TimeOfDay or Decimal. */
typedef struct proto_logical {
    type_kind kind;
    const char *full_name, *import;
    field parts[LOGICAL_MAX_PARTS];
    size_t part_count;
    /* A part that is NULL counts as zero. An error holds only its cause. */
    value (*join)(const value *parts, arena *a);
    /* `bytes` is for the parts to point into. */
    void (*split)(value whole, value *parts, buffer *bytes);
} proto_logical;

/* These give NULL if there is none. */
const proto_logical *proto_logical_of_message(const proto_message *m);
const proto_logical *proto_logical_of_kind(type_kind kind);

/* The type of a whole message. It is ORIEL_INVALID_SQL if that has no end, or is huge. */
oriel_status proto_infer(const proto_message *m, arena *a, const sql_type **out, oriel_error *err);

/* Whether it is Int32Value or one of its kin, and so a scalar that can be NULL. */
bool proto_is_wrapper(const proto_message *m);
/* Whether it is a repeated key and value, declared as a map or not. */
bool proto_is_map(const proto_field *f);

/* Appends the .proto text that ksqlDB would register for these columns. */
oriel_status proto_describe(const field *columns, size_t count, const schema_options *options,
                            buffer *out, oriel_error *err);
