/* remember.c - Keeps a table's rows, so that each change can come with the row that it replaces. */
#include "exec/outbox.h"
#include "state/row_table.h"

typedef struct remember {
    op base;
    row_shape shape;
    row_table rows;
    kept_row *incoming;
    outbox out;
} remember;

static oriel_status remember_open(op *self, oriel_error *err) {
    remember *r = (remember *)self;
    TRY(row_shape_init(&r->shape, self->node, self->lasting, err));
    row_table_open(&r->rows, &self->keeper, 'k', &r->shape);
    r->incoming = row_buffer_new(&r->shape, self->lasting);
    return r->incoming ? outbox_open(&r->out, self, err) : fail_nomem(err);
}

/* An old row has the time of the change that takes it back. */
static oriel_status emit(remember *r, const kept_row *row, unsigned flags, oriel_error *err) {
    row_scatter(&r->shape, row, &r->out.values, r->out.rows.columns, outbox_place(&r->out));
    return outbox_add(&r->out, r->incoming->time_ms, flags, err);
}

static oriel_status remember_push(op *self, const batch *in, oriel_error *err) {
    remember *r = (remember *)self;
    hashed_key *keys;
    TRY(keys_encode(&self->node->remembered_key, in, self->keeper.seed, &self->scratch, &keys,
                    err));
    FOR_EACH_ROW (in, row) {
        TRY(outbox_relieve(&r->out, err));
        outbox_follow(&r->out, in, row);
        row_gather(&r->shape, in, row, r->incoming);
        const kept_row *old;
        TRY(row_table_find(&r->rows, keys[row], &old, err));
        if (old) TRY(emit(r, old, ROW_OLD, err));
        TRY(emit(r, r->incoming, in->flags[row], err));
        bool is_deleted = in->flags[row] & ROW_DELETED;
        TRY(row_table_put(&r->rows, keys[row], is_deleted ? NULL : r->incoming, err));
    }
    return outbox_flush(&r->out, err);
}

static void remember_release(op *self) {
    outbox_release(&((remember *)self)->out);
}

const op_class remember_class = {
    .size = sizeof(remember),
    .push = remember_push,
    .open = remember_open,
    .release = remember_release,
};
