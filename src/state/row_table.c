/* row_table.c - Replaces, deletes, expires and stores the rows of a row_table. */
#include "state/row_table.h"

static void save_row(const shelf *s, const void *payload, buffer *out) {
    row_save(((const row_table *)s)->shape, ((const table_row *)payload)->row, out);
}

static oriel_status load_row(shelf *s, void *payload, deadline due, wire_reader *in,
                             oriel_error *err) {
    row_table *t = (row_table *)s;
    TRY(row_load_kept(t->shape, in, &s->keeper->scratch, &((table_row *)payload)->row, err));
    return t->expires ? timer_shelf_set(&t->rows, payload, due, err) : ORIEL_OK;
}

static void release_row(UNUSED const shelf *s, void *payload) {
    held_free(((table_row *)payload)->row);
}

void row_table_open(row_table *t, keeper *k, char letter, const row_shape *shape, bool expires) {
    static const shelf_class lasting = {.save = save_row, .load = load_row, .release = release_row};
    static const shelf_class expiring = {
        .save = save_row,
        .load = load_row,
        .release = release_row,
        .deadline_of = timer_shelf_deadline_of,
        .forget_deadlines = timer_shelf_forget_deadlines,
    };
    timer_shelf_open(&t->rows, k, letter, expires ? &expiring : &lasting, sizeof(table_row));
    t->shape = shape;
    t->expires = expires;
}

static oriel_status delete_row(row_table *t, hashed_key key, oriel_error *err) {
    void *found;
    TRY(shelf_find(&t->rows.keys, NULL, key, &found, err));
    return found ? timer_shelf_remove(&t->rows, found, err) : ORIEL_OK;
}

oriel_status row_table_put_until(row_table *t, hashed_key key, const kept_row *row,
                                 int64_t expiry_ms, oriel_error *err) {
    if (!row) return delete_row(t, key, err);
    shelf_claim claim;
    TRY(shelf_change(&t->rows.keys, NULL, key, &claim, err));
    table_row *entry = claim.payload;
    held_free(entry->row);
    entry->row = row_keep(t->shape, row);
    if (!entry->row) return fail_nomem(err);
    return t->expires ? timer_shelf_set(&t->rows, entry, (deadline){expiry_ms, 0}, err) : ORIEL_OK;
}

oriel_status row_table_expire(row_table *t, int64_t time_ms, oriel_error *err) {
    for (;;) {
        const timer_entry *first;
        TRY(timer_shelf_first_due(&t->rows, time_ms, &first, err));
        if (!first) return ORIEL_OK;
        TRY(timer_shelf_remove(&t->rows, first->timer, err));
    }
}
