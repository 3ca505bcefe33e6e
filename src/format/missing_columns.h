/* missing_columns.h - Declared columns that a file lacks, and what may have been meant. */
#pragma once

#include "base/buffer.h"

typedef struct missing_column {
    size_t index; /* In the schema. */
    const char *name;
    const char *nearest; /* The name of a field, or NULL if none is close. */
} missing_column;

typedef struct missing_columns {
    missing_column *columns;
    size_t count;
    const char **spare_fields; /* Those that no column takes. */
    size_t spare_count;
} missing_columns;

/* Offers the name of a field that no column takes, once all the columns are listed. */
oriel_status missing_columns_offer(missing_columns *m, slice field, arena *a, oriel_error *err);

/* Appends "A (did you mean a1?), B, so they are NULL in every row", leaving out those that
 * `is_found` marks, in the same order; it may be NULL. Returns false if that leaves none. */
bool missing_columns_append(buffer *out, const missing_columns *m, const bool *is_found);
