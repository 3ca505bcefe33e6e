/* proto_schema.h - A Protobuf schema in memory. It has the shape of a FileDescriptorProto, and is
 * made in two steps: text or a descriptor is parsed, and then it is linked with its imports.
 *
 * Everything lives in an arena. A schema that is invalid is ORIEL_INVALID_SQL. */
#pragma once

#include "format/protobuf/proto_wire.h"
#include "format/schema_language.h"

/* Types and labels have the numbers that descriptors give them. */
typedef enum proto_type {
    PROTO_NAMED, /* A message or an enum: linking finds out which. */
    PROTO_DOUBLE,
    PROTO_FLOAT,
    PROTO_INT64,
    PROTO_UINT64,
    PROTO_INT32,
    PROTO_FIXED64,
    PROTO_FIXED32,
    PROTO_BOOL,
    PROTO_STRING,
    PROTO_GROUP,
    PROTO_MESSAGE,
    PROTO_BYTES,
    PROTO_UINT32,
    PROTO_ENUM,
    PROTO_SFIXED32,
    PROTO_SFIXED64,
    PROTO_SINT32,
    PROTO_SINT64,
    PROTO_TYPE_COUNT,
} proto_type;

typedef enum proto_label { LABEL_OPTIONAL = 1, LABEL_REQUIRED, LABEL_REPEATED } proto_label;

typedef struct proto_type_facts {
    const char *keyword; /* NULL if a field gives its type by name. */
    wire_type wire;
    type_kind kind;       /* Of its values in SQL. */
    proto_type same_wire; /* Types that agree in this can read each other's bytes. */
} proto_type_facts;

extern HIDDEN const proto_type_facts proto_types[PROTO_TYPE_COUNT];

typedef struct proto_message proto_message;

typedef struct proto_constant {
    const char *name;
    int32_t number;
} proto_constant;

typedef struct proto_enum {
    const char *name;
    proto_constant *constants; /* At least one. */
    size_t constant_count;
    bool allows_aliases;
} proto_enum;

/* One of the params of a field's confluent.field_meta option. */
typedef struct proto_param {
    const char *key, *text;
} proto_param;

typedef enum proto_packing { PACKING_UNSTATED, PACKING_OFF, PACKING_ON } proto_packing;

typedef struct proto_field {
    const char *name;
    uint32_t number;
    proto_label label;
    proto_type type;
    const char *type_name; /* Once linked, a full name after a dot. */
    bool is_in_oneof, is_proto3_optional;
    size_t oneof;
    proto_packing packing;
    slice default_text; /* With no escapes. `data` is NULL if there is none. */
    const char *json_name;
    proto_param *params;
    size_t param_count;

    /* Set by linking. */
    const proto_message *message;
    const proto_enum *enumeration;
    bool is_packed;
    bool has_presence;   /* It is written even if it is zero. */
    wire_value fallback; /* What it is when absent. `start` is NULL if that is NULL. */
} proto_field;

/* The types that a file or a message declares. */
typedef struct proto_scope {
    proto_message *messages;
    size_t message_count;
    proto_enum *enums;
    size_t enum_count;
} proto_scope;

typedef struct proto_oneof {
    const char *name;
    const char *member_name; /* Set by linking: of the STRUCT that it is in SQL. */
} proto_oneof;

/* A field's place among its message's, under its number. */
typedef struct numbered_field {
    uint32_t number, index;
} numbered_field;

struct proto_message {
    const char *name;
    proto_field *fields;
    size_t field_count;
    proto_oneof *oneofs; /* Without those that a descriptor makes up for proto3's `optional`. */
    size_t oneof_count;
    proto_scope nested;
    bool is_map_entry;

    /* Set by linking. */
    const char *full_name;
    numbered_field *by_number; /* In ascending order. */
    size_t ordinal;            /* Among all the messages of the schema and its imports. */
};

typedef struct proto_import {
    const char *path;
    bool is_public;
} proto_import;

typedef struct proto_file {
    const char *package; /* Empty if there is none. */
    bool is_proto3;
    proto_import *imports;
    size_t import_count;
    proto_scope scope;
    slice serialized;     /* The base64 that it was parsed from, unless that was .proto text. */
    size_t ordinal_count; /* Set by linking, on the file that was asked for. */
} proto_file;

static inline const proto_file *proto_file_of(const parsed_schema *s) {
    return (const proto_file *)s;
}

/* Parses either form with all that it imports, and links them. */
oriel_status proto_load(const schema_text *text, arena *a, const proto_file **out,
                        oriel_error *err);

/* The steps of loading. Each parser fills a zeroed file. The first of `files` imports the rest. */
oriel_status proto_parse_text(slice text, arena *a, proto_file *out, oriel_error *err);
oriel_status proto_parse_descriptor(slice bytes, arena *a, proto_file *out, oriel_error *err);
oriel_status proto_link(proto_file *files, size_t count, arena *a, oriel_error *err);
/* The text of an import that needs no reference, or NULL. */
const char *proto_builtin(const char *path);

/* Appends the bytes of a FileDescriptorProto. */
void proto_append_descriptor(buffer *out, const proto_file *file);

oriel_status proto_check_reads(const proto_file *reader, const proto_file *writer,
                               oriel_error *err);

static inline bool proto_is_repeated(const proto_field *f) {
    return f->label == LABEL_REPEATED;
}

static inline bool proto_is_in_oneof(const proto_field *f, size_t oneof) {
    return f->is_in_oneof && f->oneof == oneof;
}

static inline bool proto_can_pack(const proto_field *f) {
    wire_type wire = proto_types[f->type].wire;
    return proto_is_repeated(f) && wire != WIRE_SIZED && wire != WIRE_GROUP_START;
}

/* As .proto text has it. */
const char *proto_type_text(const proto_field *f);
bool proto_is_identifier(slice name);

/* These give NULL if there is none. */
const proto_field *proto_find_number(const proto_message *m, uint32_t number);
const proto_constant *proto_find_constant(const proto_enum *e, slice name);
const char *proto_find_param(const proto_field *f, const char *key);

/* A message of the file, and the indexes that lead to it. */
typedef struct proto_path {
    const proto_message *message;
    size_t indexes[PROTO_MAX_DEPTH];
    size_t index_count;
} proto_path;

/* The message of that full name, or the first if it is NULL. */
oriel_status proto_choose_message(const proto_file *file, const char *full_name, proto_path *out,
                                  oriel_error *err);
void proto_put_indexes(buffer *out, const proto_path *path);
/* Takes the indexes that start a payload. Returns NULL after a problem. */
const proto_message *proto_take_indexes(proto_cursor *c, const proto_file *file);
