/* protobuf.h - What Protobuf offers beside its formats: descriptors, and result rows as messages.
 */
#pragma once

#include "format/schema_language.h"

/* Appends a schema that protobuf_language has parsed as a base64 FileDescriptorProto, which is
 * what a registry answers to ?format=serialized. */
oriel_status protobuf_append_serialized(const parsed_schema *s, buffer *out, oriel_error *err);

/* Appends the .proto text of a message with a field for each column, numbered from 1. It is
 * ORIEL_INVALID_SQL if Protobuf cannot hold their names or types. */
oriel_status protobuf_append_row_schema(const field *columns, size_t count, buffer *out,
                                        oriel_error *err);
/* A writer of that message, with no indexes before it. It lives in `a` and borrows the columns. */
oriel_status protobuf_new_row_writer(const field *columns, size_t count, arena *a,
                                     payload_writer **out, oriel_error *err);
