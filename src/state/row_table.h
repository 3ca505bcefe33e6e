/* row_table.h - The latest row of each key: a table's contents.
 *
 * A windowed table's rows stop changing some time after their windows end, and need not be kept
 * from then on. A row_table that `expires` is told that time with each row. */
#pragma once

#include "state/kept_row.h"
#include "state/timer_shelf.h"

typedef struct table_row {
    timer timer; /* Set only in a table that expires. */
    kept_row *row;
} table_row;

typedef struct row_table {
    timer_shelf rows; /* Of table_row. */
    const row_shape *shape;
    bool expires;
} row_table;

/* As shelf_open. */
void row_table_open(row_table *t, keeper *k, char letter, const row_shape *shape, bool expires);

/* Sets *out to the key's row, or to NULL. */
static inline oriel_status row_table_find(row_table *t, hashed_key key, const kept_row **out,
                                          oriel_error *err) {
    void *found;
    TRY(shelf_find(&t->rows.keys, NULL, key, &found, err));
    *out = found ? ((table_row *)found)->row : NULL;
    return ORIEL_OK;
}

/* Keeps a copy of `row`, or deletes the key if it is NULL. */
oriel_status row_table_put_until(row_table *t, hashed_key key, const kept_row *row,
                                 int64_t expiry_ms, oriel_error *err);

static inline oriel_status row_table_put(row_table *t, hashed_key key, const kept_row *row,
                                         oriel_error *err) {
    return row_table_put_until(t, key, row, INT64_MAX, err);
}

/* Drops the rows that have expired by then. */
oriel_status row_table_expire(row_table *t, int64_t time_ms, oriel_error *err);
