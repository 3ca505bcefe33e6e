/* table_join.c - Joins two tables, key to key. A change on either side gives the key's new row, or
 * deletes it, with the later of the two sides' timestamps. */
#include "exec/join.h"
#include "state/row_table.h"

typedef struct table_join {
    join base;
    row_table tables[2];
} table_join;

static oriel_status emit_change(table_join *t, const join_row *in, oriel_error *err) {
    join *j = &t->base;
    join_kind kind = j->base.node->join.kind;
    join_side side = in->side;
    bool is_deleted = in->flags & ROW_DELETED;
    int64_t time_ms = in->row->time_ms;
    const kept_row *old, *other;
    TRY(row_table_find(&t->tables[side], in->key, &old, err));
    TRY(row_table_find(&t->tables[other_side(side)], in->key, &other, err));
    if (!other) {
        if ((is_deleted && !old) || !join_pads(kind, side)) return ORIEL_OK;
        return join_emit(j, side, in->row, NULL, time_ms, is_deleted ? ROW_DELETED : 0, err);
    }
    bool remains = !is_deleted || join_pads(kind, other_side(side));
    return join_emit(j, other_side(side), other, join_row_contents(in),
                     MAX(time_ms, other->time_ms), remains ? 0 : ROW_DELETED, err);
}

static oriel_status take(join *j, const join_row *in, oriel_error *err) {
    table_join *t = (table_join *)j;
    TRY(emit_change(t, in, err));
    return row_table_put(&t->tables[in->side], in->key, join_row_contents(in), err);
}

static oriel_status table_join_open(op *self, oriel_error *err) {
    table_join *t = (table_join *)self;
    row_table_open(&t->tables[SIDE_LEFT], &self->keeper, 'l', &t->base.inputs[SIDE_LEFT].shape);
    row_table_open(&t->tables[SIDE_RIGHT], &self->keeper, 'r', &t->base.inputs[SIDE_RIGHT].shape);
    return join_open(self, take, err);
}

const op_class table_join_class = {
    .size = sizeof(table_join),
    .push = join_push,
    .open = table_join_open,
    .end_step = join_end_step,
    .release = join_release,
};
