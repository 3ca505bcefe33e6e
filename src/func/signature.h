/* signature.h - A row's signature, parsed. function.h describes the language. */
#pragma once

#include "func/function.h"

/* A bit for each type_kind. */
typedef uint32_t kind_set;

#define KIND_BIT(kind) ((kind_set)1 << (kind))

enum { SIGNATURE_VARIABLES = 'Z' - 'A' + 1 };

typedef enum pattern_form {
    PATTERN_ANY,
    PATTERN_KINDS, /* Any type of one of `kinds`. */
    PATTERN_VARIABLE,
    PATTERN_ARRAY,  /* parts: the item. */
    PATTERN_MAP,    /* parts: the key and the value. */
    PATTERN_STRUCT, /* parts: the fields. */
    PATTERN_LAMBDA, /* parts: the parameters, and last the result. */
    PATTERN_UNIT,
} pattern_form;

/* A type as a signature writes it. */
typedef struct type_pattern {
    pattern_form form;
    kind_set kinds;
    int variable; /* A is 0. */
    struct type_pattern *parts;
    size_t part_count;
    const char *field_name; /* Of a part of a STRUCT. */
} type_pattern;

typedef struct fn_parameter {
    slice name;
    type_pattern type;
    bool is_distinct;
    bool is_const;
    bool is_variadic;
    bool opens_bracket; /* A call may end just before this one. */
} fn_parameter;

typedef struct fn_signature {
    fn_parameter *parameters;
    size_t parameter_count;
    bool is_variadic;
    const type_pattern *result;           /* NULL for `?`. */
    kind_set limits[SIGNATURE_VARIABLES]; /* 0 for a variable that takes any type. */
} fn_signature;

/* The result lives in `a`. A malformed row is a bug of ours, which a unit test looks for. */
oriel_status signature_parse(const fn_def *def, arena *a, fn_signature *out, oriel_error *err);

bool signature_takes(const fn_signature *signature, size_t arg_count);
/* The parameter that gets argument `index` of a call whose `arg_count` the signature takes. */
const fn_parameter *signature_parameter(const fn_signature *signature, size_t index,
                                        size_t arg_count);
