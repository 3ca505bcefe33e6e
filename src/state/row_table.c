/* row_table.c - Replaces and deletes the rows of a row_table. */
#include "state/row_table.h"

#include <stdlib.h>

static void delete_row(row_table *t, hashed_key key) {
    kept_row **slot = key_table_find(&t->keys, key);
    if (!slot) return;
    free(*slot);
    key_table_remove(&t->keys, slot);
}

oriel_status row_table_put(row_table *t, const row_shape *shape, hashed_key key,
                           const kept_row *row, oriel_error *err) {
    if (!row) {
        delete_row(t, key);
        return ORIEL_OK;
    }
    kept_row **slot = key_table_find_or_add(&t->keys, key, sizeof(kept_row *));
    if (!slot) return fail_nomem(err);
    free(*slot);
    *slot = row_keep(shape, row);
    return *slot ? ORIEL_OK : fail_nomem(err);
}

void row_table_release(row_table *t) {
    kept_row **slot;
    FOR_EACH_PAYLOAD (&t->keys, slot) free(*slot);
    key_table_release(&t->keys);
}
