/* foreign_join.c - Joins each row of a table with the row of another that its foreign key names.
 *
 * The result has the left table's key. A change on the right gives a row for each left row that
 * refers to it, in the order of their keys. */
#include <stdlib.h>

#include "exec/join.h"
#include "state/row_table.h"

typedef struct left_row {
    kept_row *row;
    key_table *referrers; /* The set that it is in; NULL if its foreign key is NULL. */
} left_row;

typedef struct foreign_join {
    join base;
    key_table left;      /* Of left_row, by primary key. */
    key_table referrers; /* By foreign key, each a key_table that holds only primary keys. */
    row_table right;
    hashed_key *primary_keys; /* Of the left batch in hand. */
} foreign_join;

static bool pads(const foreign_join *f) {
    return join_pads(f->base.base.node->join.kind, SIDE_LEFT);
}

static void unlink_row(foreign_join *f, left_row *left) {
    key_table *set = left->referrers;
    left->referrers = NULL;
    if (!set) return;
    key_table_remove(set, key_table_find(set, key_of(left)));
    if (set->count > 0) return;
    key_table_release(set);
    key_table_remove(&f->referrers, set);
}

static oriel_status link_row(foreign_join *f, left_row *left, hashed_key foreign_key,
                             oriel_error *err) {
    key_table *set = key_table_find_or_add(&f->referrers, foreign_key, sizeof *set);
    if (!set || !key_table_add(set, key_of(left), 0)) return fail_nomem(err);
    left->referrers = set;
    return ORIEL_OK;
}

static oriel_status delete_left(foreign_join *f, const join_row *in, oriel_error *err) {
    left_row *left = key_table_find(&f->left, f->primary_keys[in->place]);
    if (!left) return ORIEL_OK;
    bool was_joinable = left->referrers || pads(f);
    unlink_row(f, left);
    free(left->row);
    key_table_remove(&f->left, left);
    return was_joinable
               ? join_emit(&f->base, SIDE_LEFT, in->row, NULL, in->row->time_ms, ROW_DELETED, err)
               : ORIEL_OK;
}

static bool has_foreign_key(const foreign_join *f, const join_row *in) {
    size_t column = f->base.base.node->join.keys[SIDE_LEFT].indexes[0];
    return !value_is_null(f->base.inputs[SIDE_LEFT].rows.columns[column][in->place]);
}

static oriel_status put_left(foreign_join *f, const join_row *in, oriel_error *err) {
    join *j = &f->base;
    left_row *left = key_table_find_or_add(&f->left, f->primary_keys[in->place], sizeof *left);
    if (!left) return fail_nomem(err);
    bool refers = has_foreign_key(f, in);
    bool moves =
        left->referrers && !(refers && slice_equal(key_of(left->referrers).bytes, in->key.bytes));
    if (moves) unlink_row(f, left);
    if (refers && !left->referrers) TRY(link_row(f, left, in->key, err));
    free(left->row);
    left->row = row_keep(&j->inputs[SIDE_LEFT].shape, in->row);
    if (!left->row) return fail_nomem(err);

    const kept_row *match = refers ? row_table_find(&f->right, in->key) : NULL;
    int64_t time_ms = in->row->time_ms;
    if (match) return join_emit(j, SIDE_LEFT, in->row, match, MAX(time_ms, match->time_ms), 0, err);
    if (!pads(f) && !moves) return ORIEL_OK;
    return join_emit(j, SIDE_LEFT, in->row, NULL, time_ms, pads(f) ? 0 : ROW_DELETED, err);
}

static oriel_status change_right(foreign_join *f, const join_row *in, oriel_error *err) {
    const kept_row *right = join_row_contents(in);
    TRY(row_table_put(&f->right, &f->base.inputs[SIDE_RIGHT].shape, in->key, right, err));
    const key_table *set = key_table_find(&f->referrers, in->key);
    if (!set) return ORIEL_OK;
    key_slot *sorted;
    TRY(key_table_sort(set, &sorted, err));
    oriel_status status = ORIEL_OK;
    for (size_t i = 0; status == ORIEL_OK && i < set->count; i++) {
        const left_row *left = key_table_find(&f->left, key_of(sorted[i].payload));
        status = join_emit(&f->base, SIDE_LEFT, left->row, right, in->row->time_ms,
                           right || pads(f) ? 0 : ROW_DELETED, err);
    }
    free(sorted);
    return status;
}

static oriel_status take(join *j, const join_row *in, oriel_error *err) {
    foreign_join *f = (foreign_join *)j;
    if (in->side == SIDE_RIGHT) return change_right(f, in, err);
    return in->flags & ROW_DELETED ? delete_left(f, in, err) : put_left(f, in, err);
}

static oriel_status foreign_join_open(op *self, oriel_error *err) {
    return join_open(self, take, err);
}

static oriel_status foreign_join_push(op *self, const batch *in, oriel_error *err) {
    foreign_join *f = (foreign_join *)self;
    TRY(keys_encode(&self->node->join.left_primary_key, in, self->context->options.seed,
                    &self->scratch, &f->primary_keys, err));
    return join_push(self, in, err);
}

static void foreign_join_release(op *self) {
    foreign_join *f = (foreign_join *)self;
    left_row *left;
    key_table *set;
    FOR_EACH_PAYLOAD (&f->left, left) free(left->row);
    FOR_EACH_PAYLOAD (&f->referrers, set) key_table_release(set);
    key_table_release(&f->left);
    key_table_release(&f->referrers);
    row_table_release(&f->right);
    join_release(&f->base);
}

const op_class foreign_join_class = {
    .size = sizeof(foreign_join),
    .push = foreign_join_push,
    .open = foreign_join_open,
    .end_step = join_end_step,
    .release = foreign_join_release,
};
