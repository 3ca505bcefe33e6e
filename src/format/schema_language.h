/* schema_language.h - What a format with schemas adds to a format_class. The payloads here have no
 * magic byte and no id: framing them is the same for all. Protobuf's begin with their indexes. */
#pragma once

#include "format/format_class.h"

/* Everything that these make lives in `a`. A schema that is invalid, or that does not suit the
 * columns, is ORIEL_INVALID_SQL. */
typedef struct schema_language {
    schema_kind kind;
    oriel_status (*parse)(const schema_text *text, arena *a, const parsed_schema **out,
                          oriel_error *err);
    /* Fails, naming the difference, unless `reader` can read all that `writer` can write. */
    oriel_status (*check_reads)(const parsed_schema *reader, const parsed_schema *writer,
                                oriel_error *err);

    /* The type of a whole payload, with names as the schema spells them: a STRUCT for a record. */
    oriel_status (*infer)(const parsed_schema *s, const schema_options *options, arena *a,
                          const sql_type **out, oriel_error *err);
    /* Appends the text of the schema that ksqlDB would register for these columns. */
    oriel_status (*describe)(const payload_shape *shape, const schema_options *options, buffer *out,
                             oriel_error *err);

    /* Compiles a program that reads what was written with `writer` straight into the columns. */
    oriel_status (*new_reader)(const parsed_schema *writer, const payload_shape *shape,
                               const bool *wanted, cpu_features cpu, arena *a, payload_reader **out,
                               oriel_error *err);
    oriel_status (*new_writer)(const parsed_schema *s, const payload_shape *shape,
                               const schema_options *options, arena *a, payload_writer **out,
                               oriel_error *err);

    /* Between a payload and the JSON that stands for it in record_json.h. What does not fit the
     * schema is ORIEL_BAD_DATA. */
    oriel_status (*to_json)(const parsed_schema *s, slice payload, buffer *out, oriel_error *err);
    oriel_status (*from_json)(const parsed_schema *s, const schema_options *options,
                              const json *document, buffer *out, oriel_error *err);
} schema_language;

extern const schema_language avro_language, json_schema_language, protobuf_language;
