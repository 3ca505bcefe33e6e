/* properties.h - The WITH clause of a statement, checked and by name. For use inside this folder.
 */
#pragma once

#include "sql/ast.h"

typedef enum property_id {
    PROPERTY_KAFKA_TOPIC,
    PROPERTY_PARTITIONS,
    PROPERTY_REPLICAS,
    PROPERTY_RETENTION_MS,
    PROPERTY_FORMAT,
    PROPERTY_KEY_FORMAT,
    PROPERTY_VALUE_FORMAT,
    PROPERTY_KEY_DELIMITER,
    PROPERTY_VALUE_DELIMITER,
    PROPERTY_VALUE_PATTERN,
    PROPERTY_WRAP_SINGLE_VALUE,
    PROPERTY_STRICT_TYPES,
    PROPERTY_FILE_ENCODING,
    PROPERTY_FILE_DECIMAL_MARK,
    PROPERTY_FILE_NULL_TEXT,
    PROPERTY_FILE_HEADER_LINE,
    PROPERTY_KEY_SCHEMA_ID,
    PROPERTY_VALUE_SCHEMA_ID,
    PROPERTY_KEY_SCHEMA_FULL_NAME,
    PROPERTY_VALUE_SCHEMA_FULL_NAME,
    PROPERTY_VALUE_AVRO_SCHEMA_FULL_NAME,
    PROPERTY_KEY_NULLABLE,
    PROPERTY_VALUE_NULLABLE,
    PROPERTY_TIMESTAMP,
    PROPERTY_TIMESTAMP_FORMAT,
    PROPERTY_TIMESTAMP_UNIT,
    PROPERTY_TIMESTAMP_MAX_AHEAD,
    PROPERTY_IDLE_TIMEOUT,
    PROPERTY_LATE_TOPIC,
    PROPERTY_WINDOW_TYPE,
    PROPERTY_WINDOW_SIZE,
    PROPERTY_SOURCE_CONNECTOR,
    PROPERTY_SOURCED_BY_CONNECTOR,
    PROPERTY_QUERY_ID,
    PROPERTY_COUNT,
} property_id;

typedef struct property {
    const char *text; /* NULL if it was not given. */
    int64_t number;   /* Of a number; of a flag, 0 or 1; of a span, its milliseconds. */
    sql_pos pos;
} property;

/* Fills `out`, which has PROPERTY_COUNT places. Refuses a name that the statement does not take. */
oriel_status properties_read(const statement *s, arena *a, property *out, oriel_error *err);
