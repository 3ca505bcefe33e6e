/* throttle.c - EMIT CHANGES EVERY: holds the latest change of each row, and gives them all when the
 * runtime's clock says so, in order of window and key. */
#include "exec/outbox.h"
#include "state/kept_row.h"
#include "state/timer_shelf.h"

/* Its timer is at its window's start, and only serves to order it. */
typedef struct change {
    timer timer;
    kept_row *row;
    bool is_deletion;
    bool is_of_new_row; /* No row of this key was there before the interval. */
} change;

typedef struct throttle {
    op base;
    timer_shelf changes;
    row_shape shape;
    kept_row *incoming;
    int64_t mark_ms; /* Time marks wait too, so as not to overtake the rows. */
    outbox out;
} throttle;

static oriel_status hold(throttle *t, const batch *in, size_t row, hashed_key key, bool had_old,
                         oriel_error *err) {
    const throttle_plan *own = &t->base.node->throttle;
    shelf_claim claim;
    TRY(shelf_change(&t->changes.keys, NULL, key, &claim, err));
    change *c = claim.payload;
    if (claim.is_new) c->is_of_new_row = own->gets_old && !had_old;
    c->is_deletion = in->flags[row] & ROW_DELETED;
    if (c->is_deletion && c->is_of_new_row) return timer_shelf_remove(&t->changes, c, err);

    row_gather(&t->shape, in, row, t->incoming);
    held_free(c->row);
    c->row = row_keep(&t->shape, t->incoming);
    if (!c->row) return fail_nomem(err);
    int64_t start_ms =
        own->start_column == NO_COLUMN ? 0 : in->columns[own->start_column][row].integer;
    return claim.is_new ? timer_shelf_set(&t->changes, c, (deadline){start_ms, 0}, err) : ORIEL_OK;
}

static oriel_status throttle_push(op *self, const batch *in, oriel_error *err) {
    throttle *t = (throttle *)self;
    hashed_key *keys;
    TRY(keys_encode(&self->node->throttle.key, in, self->keeper.seed, &self->scratch, &keys, err));
    bool had_old = false;
    FOR_EACH_ROW (in, row) {
        TRY(outbox_relieve(&t->out, err));
        if (in->flags[row] & ROW_TIME_MARK)
            t->mark_ms = MAX(t->mark_ms, in->times_ms[row]);
        else if (!(in->flags[row] & ROW_OLD))
            TRY(hold(t, in, row, keys[row], had_old, err));
        had_old = in->flags[row] & ROW_OLD;
    }
    return ORIEL_OK;
}

static oriel_status throttle_let_go(op *self, uint64_t cause, oriel_error *err) {
    throttle *t = (throttle *)self;
    outbox_follow_time(&t->out, cause);
    for (;;) {
        const timer_entry *first;
        TRY(timer_shelf_first_due(&t->changes, INT64_MAX, &first, err));
        if (!first) break;
        change *c = (change *)first->timer;
        row_scatter(&t->shape, c->row, &t->out.values, t->out.rows.columns, outbox_place(&t->out));
        TRY(outbox_add(&t->out, c->row->time_ms, c->is_deletion ? ROW_DELETED : 0, err));
        TRY(timer_shelf_remove(&t->changes, c, err));
    }
    TRY(outbox_add_mark(&t->out, t->mark_ms, err));
    return outbox_flush(&t->out, err);
}

static void save_change(const shelf *s, const void *payload, buffer *out) {
    const change *c = payload;
    wire_put_unsigned(out, c->is_deletion);
    wire_put_unsigned(out, c->is_of_new_row);
    row_save(&CONTAINER_OF(s, const throttle, changes)->shape, c->row, out);
}

static oriel_status load_change(shelf *s, void *payload, deadline due, wire_reader *in,
                                oriel_error *err) {
    throttle *t = CONTAINER_OF(s, throttle, changes);
    change *c = payload;
    c->is_deletion = wire_take_unsigned(in);
    c->is_of_new_row = wire_take_unsigned(in);
    TRY(row_load_kept(&t->shape, in, &s->keeper->scratch, &c->row, err));
    return timer_shelf_set(&t->changes, c, due, err);
}

static void release_change(UNUSED const shelf *s, void *payload) {
    held_free(((change *)payload)->row);
}

static oriel_status throttle_open(op *self, oriel_error *err) {
    static const shelf_class class = {
        .save = save_change,
        .load = load_change,
        .release = release_change,
        .deadline_of = timer_shelf_deadline_of,
        .forget_deadlines = timer_shelf_forget_deadlines,
    };
    throttle *t = (throttle *)self;
    t->mark_ms = INT64_MIN;
    timer_shelf_open(&t->changes, &self->keeper, 'k', &class, sizeof(change));
    TRY(row_shape_init(&t->shape, self->node->input, self->lasting, err));
    t->incoming = row_buffer_new(&t->shape, self->lasting);
    return t->incoming ? outbox_open(&t->out, self, err) : fail_nomem(err);
}

static void throttle_release(op *self) {
    outbox_release(&((throttle *)self)->out);
}

const op_class throttle_class = {
    .size = sizeof(throttle),
    .push = throttle_push,
    .open = throttle_open,
    .let_go = throttle_let_go,
    .release = throttle_release,
};
