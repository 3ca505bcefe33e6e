/* table_join.c - Joins two tables, key to key. A change on either side gives the key's new row, or
 * deletes it, with the later of the two sides' timestamps. */
#include "exec/join.h"
#include "exec/table_expiry.h"

typedef struct table_join {
    join base;
    row_table tables[2];
    stream_clock clocks[2]; /* Only if the rows expire. */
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

/* A row is needed until neither side can change. A mark speaks for both. */
static oriel_status expire(table_join *t, const join_row *in, oriel_error *err) {
    const op *self = &t->base.base;
    int64_t time_ms =
        table_time_ms(&self->node->join.keys[in->side], &t->base.inputs[in->side].rows, in->place);
    for (join_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
        if (side == in->side || (in->flags & ROW_TIME_MARK))
            stream_clock_see(&t->clocks[side], time_ms, self->context->time_limit_ms);
    time_ms = MIN(t->clocks[SIDE_LEFT].now_ms, t->clocks[SIDE_RIGHT].now_ms);
    TRY(row_table_expire(&t->tables[SIDE_LEFT], time_ms, err));
    return row_table_expire(&t->tables[SIDE_RIGHT], time_ms, err);
}

static oriel_status apply_change(table_join *t, const join_row *in, oriel_error *err) {
    const join_plan *own = &t->base.base.node->join;
    int64_t expiry_ms = table_expiry_ms(&own->keys[in->side], own->settle_ms,
                                        &t->base.inputs[in->side].rows, in->place);
    TRY(emit_change(t, in, err));
    return row_table_put_until(&t->tables[in->side], in->key, join_row_contents(in), expiry_ms,
                               err);
}

static oriel_status take(join *j, const join_row *in, oriel_error *err) {
    table_join *t = (table_join *)j;
    TRY(in->flags & ROW_TIME_MARK ? outbox_add_mark(&j->out, in->row->time_ms, err)
                                  : apply_change(t, in, err));
    return t->tables->expires ? expire(t, in, err) : ORIEL_OK;
}

static oriel_status table_join_open(op *self, oriel_error *err) {
    table_join *t = (table_join *)self;
    for (join_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        row_table_open(&t->tables[side], &self->keeper, side == SIDE_LEFT ? 'l' : 'r',
                       &t->base.inputs[side].shape, self->node->join.settle_ms >= 0);
        t->clocks[side] = STREAM_CLOCK_START;
    }
    return join_open(self, take, err);
}

static void table_join_save(const op *self, buffer *out) {
    for (join_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
        stream_clock_save(&((const table_join *)self)->clocks[side], out);
}

static void table_join_load(op *self, wire_reader *in) {
    for (join_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
        stream_clock_load(&((table_join *)self)->clocks[side], in);
}

const op_class table_join_class = {
    .size = sizeof(table_join),
    .push = join_push,
    .open = table_join_open,
    .end_step = join_end_step,
    .save = table_join_save,
    .load = table_join_load,
    .release = join_release,
};
