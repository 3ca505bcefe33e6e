/* avro.h - An Avro schema as a graph of types, and the parts of avro_language that work on one. For
 * use inside this folder. */
#pragma once

#include "format/schema_language.h"

/* Of data, which a recursive schema does not bound. */
enum { AVRO_MAX_DEPTH = 500 };

typedef enum avro_kind {
    AVRO_NULL,
    AVRO_BOOLEAN,
    AVRO_INT,
    AVRO_LONG,
    AVRO_FLOAT,
    AVRO_DOUBLE,
    AVRO_BYTES,
    AVRO_STRING, /* The last primitive. */
    AVRO_FIXED,
    AVRO_ENUM, /* The last scalar. */
    AVRO_ARRAY,
    AVRO_MAP,
    AVRO_RECORD,
    AVRO_UNION,
} avro_kind;

typedef struct avro_type avro_type;

/* A record's field, a union's branch, or with only a name an enum's symbol. */
typedef struct avro_member {
    const char *name; /* A branch is called after its type, without the namespace. */
    const avro_type *type;
    const json *fallback; /* A field's default, or NULL. */
    const json *aliases;
} avro_member;

struct avro_type {
    const char *name; /* In full, of a record, enum or fixed; else that of the kind. */
    const json *aliases;
    avro_kind kind;

    /* What a logical type makes of it: DECIMAL, DATE, TIME or TIMESTAMP, or MAP for an array of
     * Kafka Connect's map entries. Otherwise TYPE_NULL. */
    type_kind meaning;
    int precision, scale; /* DECIMAL */
    int64_t units_per_ms; /* TIME and TIMESTAMP; 1 for other types. */

    size_t size;           /* Of a fixed. */
    const avro_type *item; /* An array's items, a map's values; a union's only branch but null. */
    const avro_member *members;
    size_t member_count;
    int null_branch, item_branch; /* Of a union, or -1. */
    bool has_default_symbol;
    bool is_map_entry;
    bool is_empty; /* Its values take no bytes. */
};

static inline const avro_type *avro_root(const parsed_schema *s) {
    return (const avro_type *)s;
}

/* A union of null and one other type stands for that type. */
static inline const avro_type *avro_unwrap(const avro_type *t) {
    return t->kind == AVRO_UNION && t->item ? t->item : t;
}

static inline bool avro_is_nullable(const avro_type *t) {
    return t->kind == AVRO_NULL || t->null_branch >= 0;
}

/* Whether it stands for a STRUCT, with a field for each member. It must be unwrapped. */
static inline bool avro_is_struct(const avro_type *t) {
    return t->kind == AVRO_RECORD || t->kind == AVRO_UNION;
}

/* The primitive type of that kind, or what any other of its kind starts as. */
const avro_type *avro_plain_type(avro_kind kind);

/* These two are of a map, or of an array of map entries. */
static inline const avro_type *avro_map_keys(const avro_type *t) {
    return t->kind == AVRO_MAP ? avro_plain_type(AVRO_STRING) : t->item->members[0].type;
}

static inline const avro_type *avro_map_values(const avro_type *t) {
    return t->kind == AVRO_MAP ? t->item : t->item->members[1].type;
}

/* For a message: "long", "decimal", "record a.B". */
const char *avro_type_name(arena *a, const avro_type *t);

/* What follows the last dot. */
const char *avro_short_name(const char *full_name);
bool avro_is_valid_name(slice name);
/* A column's name as ksqlDB gives it to a field, with _ for each dot and dash. Or NULL. */
const char *avro_field_name(arena *a, const char *column_name);
/* The member that a column or a STRUCT's field is read from and written to, or -1. */
int avro_find_member(const avro_type *t, const char *column_name, arena *a);
int avro_find_symbol(const avro_type *t, slice symbol);

/* The SQL type of a scalar, which ignores a logical type that is finer than milliseconds. */
type_kind avro_scalar_kind(const avro_type *t);

/* Appends the encoding of a field's default. What does not fit its type is ORIEL_BAD_DATA. */
oriel_status avro_append_default(const avro_member *member, buffer *out, oriel_error *err);

/* The members of avro_language. */
oriel_status avro_parse(const schema_text *text, arena *a, const parsed_schema **out,
                        oriel_error *err);
oriel_status avro_check_reads(const parsed_schema *reader, const parsed_schema *writer,
                              oriel_error *err);
oriel_status avro_infer(const parsed_schema *s, const schema_options *options, arena *a,
                        const sql_type **out, oriel_error *err);
oriel_status avro_describe(const payload_shape *shape, const schema_options *options, buffer *out,
                           oriel_error *err);
oriel_status avro_new_reader(const parsed_schema *writer, const payload_shape *shape,
                             const bool *wanted, cpu_features cpu, arena *a, payload_reader **out,
                             oriel_error *err);
oriel_status avro_new_writer(const parsed_schema *s, const payload_shape *shape,
                             const schema_options *options, arena *a, payload_writer **out,
                             oriel_error *err);
oriel_status avro_to_json(const parsed_schema *s, slice payload, buffer *out, oriel_error *err);
oriel_status avro_from_json(const parsed_schema *s, const schema_options *options,
                            const json *document, buffer *out, oriel_error *err);
