/* remember.c - Keeps a table's rows, so that each change can come with the row that it replaces. */
#include "exec/outbox.h"
#include "exec/table_expiry.h"

typedef struct remember {
    op base;
    row_shape shape;
    row_table rows;
    kept_row *incoming;
    stream_clock clock; /* Only if the rows expire. */
    outbox out;
} remember;

static oriel_status remember_open(op *self, oriel_error *err) {
    remember *r = (remember *)self;
    TRY(row_shape_init(&r->shape, self->node, self->lasting, err));
    row_table_open(&r->rows, &self->keeper, 'k', &r->shape, self->node->remember.settle_ms >= 0);
    r->clock = STREAM_CLOCK_START;
    r->incoming = row_buffer_new(&r->shape, self->lasting);
    return r->incoming ? outbox_open(&r->out, self, err) : fail_nomem(err);
}

/* An old row has the time of the change that takes it back. */
static oriel_status emit(remember *r, const kept_row *row, unsigned flags, oriel_error *err) {
    row_scatter(&r->shape, row, &r->out.values, r->out.rows.columns, outbox_place(&r->out));
    return outbox_add(&r->out, r->incoming->time_ms, flags, err);
}

static oriel_status replace(remember *r, const batch *in, size_t row, hashed_key key,
                            oriel_error *err) {
    const remember_plan *own = &r->base.node->remember;
    row_gather(&r->shape, in, row, r->incoming);
    const kept_row *old;
    TRY(row_table_find(&r->rows, key, &old, err));
    if (old) TRY(emit(r, old, ROW_OLD, err));
    TRY(emit(r, r->incoming, in->flags[row], err));
    return row_table_put_until(&r->rows, key, in->flags[row] & ROW_DELETED ? NULL : r->incoming,
                               table_expiry_ms(&own->key, own->settle_ms, in, row), err);
}

static oriel_status remember_push(op *self, const batch *in, oriel_error *err) {
    remember *r = (remember *)self;
    const column_list *key = &self->node->remember.key;
    hashed_key *keys;
    TRY(keys_encode(key, in, self->keeper.seed, &self->scratch, &keys, err));
    FOR_EACH_ROW (in, row) {
        TRY(outbox_relieve(&r->out, err));
        outbox_follow(&r->out, in, row);
        TRY(in->flags[row] & ROW_TIME_MARK ? outbox_add_mark(&r->out, in->times_ms[row], err)
                                           : replace(r, in, row, keys[row], err));
        if (!r->rows.expires) continue;
        stream_clock_see(&r->clock, table_time_ms(key, in, row), self->context->time_limit_ms);
        TRY(row_table_expire(&r->rows, r->clock.now_ms, err));
    }
    return outbox_flush(&r->out, err);
}

static void remember_save(const op *self, buffer *out) {
    stream_clock_save(&((const remember *)self)->clock, out);
}

static void remember_load(op *self, wire_reader *in) {
    stream_clock_load(&((remember *)self)->clock, in);
}

static void remember_release(op *self) {
    outbox_release(&((remember *)self)->out);
}

const op_class remember_class = {
    .size = sizeof(remember),
    .push = remember_push,
    .open = remember_open,
    .save = remember_save,
    .load = remember_load,
    .release = remember_release,
};
