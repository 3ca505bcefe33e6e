/* row_table.h - The latest row of each key: a table's contents. */
#pragma once

#include "state/kept_row.h"
#include "state/key_table.h"

/* A zeroed one is empty. */
typedef struct row_table {
    key_table keys; /* Each payload is a pointer to a kept_row. */
} row_table;

static inline const kept_row *row_table_find(const row_table *t, hashed_key key) {
    kept_row *const *slot = key_table_find(&t->keys, key);
    return slot ? *slot : NULL;
}

/* Keeps a copy of `row`, or deletes the key if it is NULL. */
oriel_status row_table_put(row_table *t, const row_shape *shape, hashed_key key,
                           const kept_row *row, oriel_error *err);

void row_table_release(row_table *t);
