/* fold.h - A program's aggregate: bytes that its functions turn into other bytes, row by row. */
#pragma once

#include "api/output.h"
#include "func/aggregate.h"

enum { MOST_PARAMETERS = 32 };

typedef struct fold {
    fn_def def;
    slice initial;       /* Aligned. With NULL data, the first value is taken as it is. */
    oriel_combiner *add; /* For the builder; or for SQL, the next two. */
    oriel_sql_adder *sql_add;
    oriel_sql_result *result;
    oriel_combiner *merge; /* Or NULL. */
    void *context;
} fold;

/* Completes the `def` of one whose other members are set. */
void fold_define(fold *f, const char *signature);

/* The builder's count. */
extern const fn_def count_as_bytes;
