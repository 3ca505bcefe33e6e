/* type.h - SQL types. A type is immutable; the plain ones are static, the rest live in an arena. */
#pragma once

#include "base/buffer.h"

/* The numbers come in the order in which they widen. */
typedef enum type_kind {
    TYPE_NULL, /* Of a bare NULL, and the kind of every null value. */
    TYPE_BOOLEAN,
    TYPE_INT,
    TYPE_BIGINT,
    TYPE_DECIMAL,
    TYPE_DOUBLE,
    TYPE_DATE,
    TYPE_TIME,
    TYPE_TIMESTAMP,
    TYPE_STRING,
    TYPE_BYTES,
    TYPE_ARRAY,
    TYPE_MAP,
    TYPE_STRUCT,
    TYPE_ERROR, /* Only of values: see value.h. */
} type_kind;

enum { DECIMAL_MAX_PRECISION = 10000 };

typedef struct sql_type sql_type;

typedef struct field {
    const char *name;
    const sql_type *type;
} field;

struct sql_type {
    type_kind kind;
    int precision, scale; /* DECIMAL */
    const sql_type *key;  /* MAP */
    const sql_type *item; /* An ARRAY's items, a MAP's values. */
    const field *fields;  /* STRUCT */
    size_t field_count;
};

/* For the kinds that take no parameters. */
const sql_type *type_of(type_kind kind);

/* These borrow their arguments, and return NULL when out of memory. */
const sql_type *type_decimal(arena *a, int precision, int scale);
const sql_type *type_array(arena *a, const sql_type *item);
const sql_type *type_map(arena *a, const sql_type *key, const sql_type *item);
const sql_type *type_struct(arena *a, const field *fields, size_t field_count);

static inline bool kind_is_integer(type_kind kind) {
    return kind == TYPE_INT || kind == TYPE_BIGINT;
}

static inline bool kind_is_number(type_kind kind) {
    return kind >= TYPE_INT && kind <= TYPE_DOUBLE;
}

static inline bool kind_is_temporal(type_kind kind) {
    return kind >= TYPE_DATE && kind <= TYPE_TIMESTAMP;
}

static inline bool kind_is_nested(type_kind kind) {
    return kind >= TYPE_ARRAY && kind <= TYPE_STRUCT;
}

bool type_equal(const sql_type *a, const sql_type *b);
/* Whether the type is of that kind or holds it at any depth. */
bool type_contains(const sql_type *type, type_kind kind);
/* The index of the field of that exact name, or -1. */
int type_find_field(const sql_type *type, const char *name);

/* An integer or DECIMAL type as a DECIMAL: INT is (10, 0) and BIGINT (19, 0). */
sql_type type_as_decimal(const sql_type *type);
/* The narrowest number type that holds both number types. NULL when out of memory. */
const sql_type *type_widen(arena *a, const sql_type *left, const sql_type *right);

const char *kind_name(type_kind kind);
/* As ksqlDB prints it: INTEGER, DECIMAL(4, 2), STRUCT<`A` STRING>. */
void type_append(buffer *out, const sql_type *type);
/* The same, for a message. Never NULL. */
const char *type_name(arena *a, const sql_type *type);
