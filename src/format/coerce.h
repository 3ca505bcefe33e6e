/* coerce.h - Text and JSON to values of a declared type, by the rules of ksqlDB's deserializers.
 * What cannot be read gives an error value that quotes it and names the cause. */
#pragma once

#include "base/json.h"
#include "data/value.h"
#include "format/doubt.h"
#include "format/file_dialect.h"

typedef struct coercion {
    arena *arena;
    bool is_line;      /* As in payload_shape. */
    decimal_mark mark; /* Of that line's file. */
    /* Refuses what those rules would bend: a code such as 007 as a number, a number that its type
     * would cut, wrap or round, a number as a date, and any text but true and false as BOOLEAN. */
    bool is_strict;
    doubt *doubts; /* As in a decoded, or NULL. */
} coercion;

/* A delimited field, or any other bytes that stand for one value. A nested one is JSON. */
value coerce_text(coercion how, slice text, const sql_type *type);

/* A missing node is NULL. */
value coerce_json(coercion how, const json *node, const sql_type *type);

/* The member that fills the field called `name`, or NULL: the last of exactly that name, else the
 * last whose name is that in upper case. */
const json *coerce_find_member(const json *object, const char *name);
/* The same for one of an object's fields. If `how` is strict, any letter case will do, but a member
 * that has another field's exact name belongs to that one alone. */
const json *coerce_find_field(coercion how, const json *object, const field *fields, size_t count,
                              size_t index);
/* Whether a member can fill a field although it does not have its exact name. */
bool coerce_may_spell(bool is_strict, slice spelling, const char *name);
/* Whether valid UTF-8 is `name` once put in upper case. */
bool coerce_folds_to(slice spelling, const char *name);
/* The name that it folds to, or NULL when out of memory. */
const char *coerce_fold(arena *a, const char *spelling);

/* An error that says which column `error` is about. */
value coerce_blame_column(arena *a, const char *name, value error);
/* An error that quotes the start of a line of a log. */
value coerce_blame_line(arena *a, slice line, const char *cause);
