/* topic_schema.h - Ties the key or the value of a record_format to a schema of its registry, and
 * makes columns of that. Only the last two functions change the registry.
 *
 * `role` is COLUMN_KEY or COLUMN_VALUE. Results live in `a`, and a refusal is ORIEL_INVALID_SQL. */
#pragma once

#include "format/record.h"

/* Takes the schema of that id, or with an id of 0 the latest of the topic's subject. If there is no
 * such subject, `text` stays NULL. */
oriel_status topic_schema_find(record_format *f, column_role role, const char *topic, int32_t id,
                               arena *a, oriel_error *err);
/* Takes the schema that ksqlDB would register for the columns, if there is a payload to describe.
 */
oriel_status topic_schema_derive(record_format *f, column_role role, const char *topic, arena *a,
                                 oriel_error *err);
/* Whether the schema is the one that the columns of `like` would give. */
oriel_status topic_schema_is_derived(const topic_schema *s, const record_format *like,
                                     column_role role, arena *a, bool *out, oriel_error *err);

/* The columns that the schema stands for. Their names are in upper case unless an id chose it. */
oriel_status topic_schema_columns(const record_format *f, column_role role, arena *a,
                                  const field **out, size_t *count, oriel_error *err);
/* Fails unless the columns can be written with the schema. */
oriel_status topic_schema_check_writable(const record_format *f, column_role role, arena *a,
                                         oriel_error *err);

/* Adds the schemas to their subjects, unless that is where they were found. */
oriel_status record_format_register(record_format *f, arena *a, oriel_error *err);
oriel_status record_format_delete_subjects(const record_format *f, oriel_error *err);
