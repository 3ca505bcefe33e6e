/* proto_payload.h - Payloads to columns and back, for PROTOBUF and PROTOBUF_NOSR alike. */
#pragma once

#include "format/protobuf/proto_schema.h"

typedef struct proto_payload {
    const proto_file *file;
    bool has_indexes;      /* If not, it is of the file's first message. */
    const char *full_name; /* Of the message to write, or NULL for the first. */
    const field *columns;
    size_t column_count;
    bool is_bare_struct; /* The one column is the message itself, and not a field of it. */
} proto_payload;

/* Like the functions of a schema_language. A reader goes on using `a`, for each new message. */
oriel_status proto_new_reader(proto_payload payload, const bool *wanted, arena *a,
                              payload_reader **out, oriel_error *err);
oriel_status proto_new_writer(proto_payload payload, arena *a, payload_writer **out,
                              oriel_error *err);

/* Between a payload, which is padded, and the JSON of its one column. `a` is for scratch. */
oriel_status proto_to_json(proto_payload payload, slice bytes, arena *a, buffer *out,
                           oriel_error *err);
oriel_status proto_from_json(proto_payload payload, const json *document, arena *a, buffer *out,
                             oriel_error *err);

/* The columns that the message's own fields stand for. */
static inline sql_type proto_payload_row(const proto_payload *p) {
    if (p->is_bare_struct) return *p->columns[0].type;
    return (sql_type){.kind = TYPE_STRUCT, .fields = p->columns, .field_count = p->column_count};
}
