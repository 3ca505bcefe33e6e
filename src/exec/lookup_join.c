/* lookup_join.c - Joins each record of a stream with the row that a table has for its key by then.
 * A change to the table gives nothing. */
#include "exec/join.h"
#include "state/row_table.h"

typedef struct lookup_join {
    join base;
    row_table table;
} lookup_join;

static oriel_status take(join *j, const join_row *in, oriel_error *err) {
    row_table *table = &((lookup_join *)j)->table;
    if (in->side == SIDE_RIGHT) return row_table_put(table, in->key, join_row_contents(in), err);
    if (in->flags & ROW_DELETED) return ORIEL_OK;
    if (in->flags & ROW_NO_KEY) return join_take_keyless(j, in, err);
    const kept_row *match;
    TRY(row_table_find(table, in->key, &match, err));
    if (!match && !join_pads(j->base.node->join.kind, SIDE_LEFT)) return ORIEL_OK;
    return join_emit(j, SIDE_LEFT, in->row, match, in->row->time_ms, 0, err);
}

static oriel_status lookup_join_open(op *self, oriel_error *err) {
    lookup_join *l = (lookup_join *)self;
    row_table_open(&l->table, &self->keeper, 'r', &l->base.inputs[SIDE_RIGHT].shape);
    return join_open(self, take, err);
}

const op_class lookup_join_class = {
    .size = sizeof(lookup_join),
    .push = join_push,
    .open = lookup_join_open,
    .end_step = join_end_step,
    .release = join_release,
};
