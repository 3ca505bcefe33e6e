/* foreign_join.c - Joins each row of a table with the row of another that its foreign key names.
 *
 * The result has the left table's key. A change on the right gives a row for each left row that
 * refers to it, in the order of their keys. */
#include "exec/join.h"
#include "state/key_sets.h"
#include "state/row_table.h"

typedef struct foreign_join {
    join base;
    row_table tables[2];      /* Each by its primary key. */
    key_sets referrers;       /* By foreign key, the primary keys of the left rows that have it. */
    hashed_key *primary_keys; /* Of the left batch in hand. */
    size_t foreign_place;     /* Of the foreign key, among the values of a left row. */
    arena scratch;
} foreign_join;

static bool pads(const foreign_join *f) {
    return join_pads(f->base.base.node->join.kind, SIDE_LEFT);
}

static bool refers(const foreign_join *f, const kept_row *left) {
    return left && !value_is_null(left->values[f->foreign_place]);
}

/* Takes a left row out of its set, unless its replacement stays there. *moved says if it did. */
static oriel_status unlink_row(foreign_join *f, const kept_row *old, const join_row *in,
                               bool *moved, oriel_error *err) {
    *moved = refers(f, old);
    if (!*moved) return ORIEL_OK;
    hashed_key foreign_key;
    arena_reset(&f->scratch);
    TRY(key_encode_value(old->values[f->foreign_place],
                         f->base.base.node->join.keys[SIDE_LEFT].types[0], f->base.base.keeper.seed,
                         &f->scratch, &foreign_key, err));
    *moved = !(refers(f, join_row_contents(in)) && slice_equal(foreign_key.bytes, in->key.bytes));
    return *moved ? key_sets_remove(&f->referrers, foreign_key, f->primary_keys[in->place], err)
                  : ORIEL_OK;
}

static oriel_status emit_left(foreign_join *f, const join_row *in, bool moved, oriel_error *err) {
    join *j = &f->base;
    const kept_row *match = NULL;
    if (refers(f, in->row)) {
        TRY(key_sets_add(&f->referrers, in->key, f->primary_keys[in->place], err));
        TRY(row_table_find(&f->tables[SIDE_RIGHT], in->key, &match, err));
    }
    int64_t time_ms = in->row->time_ms;
    if (match) return join_emit(j, SIDE_LEFT, in->row, match, MAX(time_ms, match->time_ms), 0, err);
    if (!pads(f) && !moved) return ORIEL_OK;
    return join_emit(j, SIDE_LEFT, in->row, NULL, time_ms, pads(f) ? 0 : ROW_DELETED, err);
}

static oriel_status change_left(foreign_join *f, const join_row *in, oriel_error *err) {
    hashed_key primary_key = f->primary_keys[in->place];
    const kept_row *old;
    bool moved;
    TRY(row_table_find(&f->tables[SIDE_LEFT], primary_key, &old, err));
    TRY(unlink_row(f, old, in, &moved, err));
    bool was_joinable = moved || (old && pads(f));
    TRY(row_table_put(&f->tables[SIDE_LEFT], primary_key, join_row_contents(in), err));
    if (!(in->flags & ROW_DELETED)) return emit_left(f, in, moved, err);
    if (!was_joinable) return ORIEL_OK;
    return join_emit(&f->base, SIDE_LEFT, in->row, NULL, in->row->time_ms, ROW_DELETED, err);
}

static oriel_status emit_referrer(foreign_join *f, hashed_key primary_key, const join_row *in,
                                  oriel_error *err) {
    const kept_row *left, *right = join_row_contents(in);
    TRY(row_table_find(&f->tables[SIDE_LEFT], primary_key, &left, err));
    if (!left) return ORIEL_OK; /* After half a save, which only at_least_once can leave. */
    return join_emit(&f->base, SIDE_LEFT, left, right, in->row->time_ms,
                     right || pads(f) ? 0 : ROW_DELETED, err);
}

static oriel_status change_right(foreign_join *f, const join_row *in, oriel_error *err) {
    const key_table *set;
    TRY(row_table_put(&f->tables[SIDE_RIGHT], in->key, join_row_contents(in), err));
    TRY(key_sets_find(&f->referrers, in->key, &set, err));
    if (!set) return ORIEL_OK;
    key_slot *sorted;
    TRY(key_table_sort(set, &sorted, err));
    oriel_status status = ORIEL_OK;
    for (size_t i = 0; status == ORIEL_OK && i < set->count; i++)
        status = emit_referrer(f, key_of(sorted[i].payload), in, err);
    free(sorted);
    return status;
}

static oriel_status take(join *j, const join_row *in, oriel_error *err) {
    foreign_join *f = (foreign_join *)j;
    return in->side == SIDE_RIGHT ? change_right(f, in, err) : change_left(f, in, err);
}

static oriel_status foreign_join_open(op *self, oriel_error *err) {
    foreign_join *f = (foreign_join *)self;
    const join_input *inputs = f->base.inputs;
    TRY(join_open(self, take, err));
    row_table_open(&f->tables[SIDE_LEFT], &self->keeper, 'l', &inputs[SIDE_LEFT].shape, false);
    row_table_open(&f->tables[SIDE_RIGHT], &self->keeper, 'r', &inputs[SIDE_RIGHT].shape, false);
    key_sets_open(&f->referrers, &self->keeper, 'f');
    f->foreign_place =
        row_shape_find(&inputs[SIDE_LEFT].shape, self->node->join.keys[SIDE_LEFT].indexes[0]);
    return ORIEL_OK;
}

static oriel_status foreign_join_push(op *self, const batch *in, oriel_error *err) {
    foreign_join *f = (foreign_join *)self;
    TRY(keys_encode(&self->node->join.left_primary_key, in, self->keeper.seed, &self->scratch,
                    &f->primary_keys, err));
    return join_push(self, in, err);
}

static void foreign_join_release(op *self) {
    arena_release(&((foreign_join *)self)->scratch);
    join_release(self);
}

const op_class foreign_join_class = {
    .size = sizeof(foreign_join),
    .push = foreign_join_push,
    .open = foreign_join_open,
    .end_step = join_end_step,
    .release = foreign_join_release,
};
