/* row_table.c - Replaces, deletes and stores the rows of a row_table. */
#include "state/row_table.h"

static void save_row(const shelf *s, const void *slot, buffer *out) {
    row_save(((const row_table *)s)->shape, *(kept_row *const *)slot, out);
}

static oriel_status load_row(shelf *s, void *slot, UNUSED deadline due, wire_reader *in,
                             oriel_error *err) {
    return row_load_kept(((row_table *)s)->shape, in, &s->keeper->scratch, slot, err);
}

static void release_row(UNUSED const shelf *s, void *slot) {
    held_free(*(kept_row **)slot);
}

void row_table_open(row_table *t, keeper *k, char letter, const row_shape *shape) {
    static const shelf_class class = {.save = save_row, .load = load_row, .release = release_row};
    shelf_open(&t->rows, k, letter, &class, sizeof(kept_row *));
    t->shape = shape;
}

static oriel_status delete_row(row_table *t, hashed_key key, oriel_error *err) {
    void *slot;
    TRY(shelf_find(&t->rows, NULL, key, &slot, err));
    return slot ? shelf_remove(&t->rows, NULL, slot, err) : ORIEL_OK;
}

oriel_status row_table_put(row_table *t, hashed_key key, const kept_row *row, oriel_error *err) {
    if (!row) return delete_row(t, key, err);
    shelf_claim claim;
    TRY(shelf_change(&t->rows, NULL, key, &claim, err));
    kept_row **slot = claim.payload;
    held_free(*slot);
    *slot = row_keep(t->shape, row);
    return *slot ? ORIEL_OK : fail_nomem(err);
}
