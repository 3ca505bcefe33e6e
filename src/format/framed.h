/* framed.h - The formats whose payloads name their schema: AVRO, JSON_SR and PROTOBUF.
 *
 *     | 0 | the schema's id in the registry: 4 bytes, big-endian | what the language has written |
 *
 * These functions make a format_class of any schema_language. For use inside this folder. */
#pragma once

#include "base/bytes.h"
#include "format/schema_kinds.h"

enum { FRAME_MAGIC = 0, FRAME_BYTES = 5 };

static inline bool frame_is_valid(slice payload) {
    return payload.size >= FRAME_BYTES && payload.data[0] == FRAME_MAGIC;
}

static inline int32_t frame_id(slice payload) {
    return (int32_t)load_be32(payload.data + 1);
}

void frame_append(buffer *out, int32_t id);

static inline const schema_language *framed_language(const payload_shape *shape) {
    return schema_language_of(shape->format->schema_kind);
}

/* The schema that has this id, parsed in `a` unless the shape has it. One that is unknown, invalid
 * or of another kind is ORIEL_BAD_DATA. */
oriel_status framed_find_schema(const payload_shape *shape, int32_t id, arena *a,
                                const parsed_schema **out, oriel_error *err);
/* The schema that ksqlDB would register for these columns, in `a`. It has no id yet. */
oriel_status framed_derive_schema(const payload_shape *shape, arena *a, topic_schema *out,
                                  oriel_error *err);
/* Adds the schema to its subject, which gives it an id. */
oriel_status framed_register_schema(schema_registry *registry, topic_schema *s, oriel_error *err);

oriel_status framed_check(const payload_shape *shape, oriel_error *err);
oriel_status framed_new_reader(const payload_shape *shape, const bool *wanted, cpu_features cpu,
                               arena *a, payload_reader **out, oriel_error *err);
oriel_status framed_new_writer(const payload_shape *shape, arena *a, payload_writer **out,
                               oriel_error *err);
oriel_status framed_to_json(const payload_shape *shape, slice payload, buffer *out,
                            oriel_error *err);
oriel_status framed_from_json(const payload_shape *shape, const json *document, buffer *out,
                              oriel_error *err);
