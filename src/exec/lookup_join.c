/* lookup_join.c - Joins each record of a stream, or each change to a windowed table, with the row
 * that a table has for its key by then. A change to the table gives nothing. */
#include "exec/join.h"
#include "exec/table_expiry.h"

typedef struct lookup_join {
    join base;
    row_table table;
} lookup_join;

static oriel_status look_up(lookup_join *l, const join_row *in, oriel_error *err) {
    join *j = &l->base;
    const join_plan *own = &j->base.node->join;
    if (in->flags & ROW_DELETED)
        return own->keeps_left_key
                   ? join_emit(j, SIDE_LEFT, in->row, NULL, in->row->time_ms, ROW_DELETED, err)
                   : ORIEL_OK;
    bool has_key = !(in->flags & ROW_NO_KEY);
    if (!has_key && !own->keeps_left_key) return join_take_keyless(j, in, err);
    const kept_row *match = NULL;
    if (has_key) TRY(row_table_find(&l->table, in->key, &match, err));
    if (!match && !join_pads(own->kind, SIDE_LEFT)) return ORIEL_OK;
    return join_emit(j, SIDE_LEFT, in->row, match, in->row->time_ms, 0, err);
}

static oriel_status take(join *j, const join_row *in, oriel_error *err) {
    lookup_join *l = (lookup_join *)j;
    const join_plan *own = &j->base.node->join;
    if (in->side == SIDE_RIGHT)
        return row_table_put(&l->table, in->key, join_row_contents(in), err);
    if (in->flags & ROW_TIME_MARK) return outbox_add_mark(&j->out, in->row->time_ms, err);
    TRY(look_up(l, in, err));
    if (!j->base.context->keeps_time) return ORIEL_OK;
    const batch *rows = &j->inputs[SIDE_LEFT].rows;
    return outbox_add_mark(&j->out,
                           own->keeps_left_key
                               ? table_time_ms(&own->left_primary_key, rows, in->place)
                               : in->row->time_ms,
                           err);
}

static oriel_status lookup_join_open(op *self, oriel_error *err) {
    lookup_join *l = (lookup_join *)self;
    row_table_open(&l->table, &self->keeper, 'r', &l->base.inputs[SIDE_RIGHT].shape, false);
    return join_open(self, take, err);
}

const op_class lookup_join_class = {
    .size = sizeof(lookup_join),
    .push = join_push,
    .open = lookup_join_open,
    .end_step = join_end_step,
    .release = join_release,
};
