/* avro_logical.h - Logical types, and Kafka Connect's names for the same. For use inside this
 * folder. */
#pragma once

#include "format/avro/avro.h"

#define CONNECT_PACKAGE "org.apache.kafka.connect.data."

typedef struct logical_type {
    const char *name;
    const char *connect_name; /* After CONNECT_PACKAGE, or NULL. */
    avro_kind kind;
    type_kind meaning;
    int64_t units_per_ms;
} logical_type;

/* The one that a DECIMAL, DATE, TIME or TIMESTAMP is written as. */
const logical_type *logical_type_for(type_kind meaning);

/* Gives a scalar the meaning that its definition states. As Avro asks, a logical type that is
 * unknown or invalid is ignored. */
void avro_read_meaning(avro_type *t, const json *definition);

/* The member of that name as a whole number, which may be in quotes; or `fallback`. */
int64_t json_integer_or(const json *object, const char *name, int64_t fallback);
bool json_member_is(const json *object, const char *name, const char *text);
