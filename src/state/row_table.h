/* row_table.h - The latest row of each key: a table's contents. */
#pragma once

#include "state/kept_row.h"
#include "state/shelf.h"

typedef struct row_table {
    shelf rows; /* Each payload is a pointer to a kept_row. */
    const row_shape *shape;
} row_table;

/* As shelf_open. */
void row_table_open(row_table *t, keeper *k, char letter, const row_shape *shape);

/* Sets *out to the key's row, or to NULL. */
static inline oriel_status row_table_find(row_table *t, hashed_key key, const kept_row **out,
                                          oriel_error *err) {
    void *slot;
    TRY(shelf_find(&t->rows, NULL, key, &slot, err));
    *out = slot ? *(kept_row **)slot : NULL;
    return ORIEL_OK;
}

/* Keeps a copy of `row`, or deletes the key if it is NULL. */
oriel_status row_table_put(row_table *t, hashed_key key, const kept_row *row, oriel_error *err);
