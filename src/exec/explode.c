/* explode.c - Gives a row for each item of the table functions' results. Several are zipped, and
 * the shorter ones padded with NULL. */
#include "exec/outbox.h"

typedef struct explode {
    op base;
    outbox out;
} explode;

static oriel_status explode_open(op *self, oriel_error *err) {
    return outbox_open(&((explode *)self)->out, self, err);
}

/* The outbox is flushed before the push ends, so it may point into the input. */
static oriel_status explode_row(explode *x, const batch *in, size_t row, value *const *lists,
                                oriel_error *err) {
    const plan_node *node = x->base.node;
    size_t width = node->input->width, longest = 0;
    for (size_t i = 0; i < node->explode.call_count; i++)
        longest = MAX(longest, lists[i][row].size);
    for (size_t item = 0; item < longest; item++) {
        size_t place = outbox_place(&x->out);
        for (size_t i = 0; i < node->width; i++) {
            if (!node->needed[i]) continue;
            value v = i < width ? in->columns[i][row] : lists[i - width][row];
            if (i >= width) v = item < v.size ? v.items[item] : VALUE_NULL;
            x->out.rows.columns[i][place] = v;
        }
        TRY(outbox_add(&x->out, in->times_ms[row], in->flags[row], err));
    }
    return ORIEL_OK;
}

static oriel_status explode_push(op *self, const batch *in, oriel_error *err) {
    explode *x = (explode *)self;
    const explode_plan *calls = &self->node->explode;
    batch live;
    value **lists;
    TRY(op_view_without(self, in, ROW_DELETED, &live, err));
    TRY(ALLOCATE(&self->scratch, lists, calls->call_count, err));
    for (size_t i = 0; i < calls->call_count; i++)
        TRY(evaluate(self->context, calls->calls[i], &live, &self->scratch, &lists[i], err));
    FOR_EACH_ROW (in, row) {
        outbox_follow(&x->out, in, row);
        if (!(in->flags[row] & ROW_DELETED)) TRY(explode_row(x, in, row, lists, err));
        if ((in->flags[row] & ROW_TIME_MARK) || self->context->keeps_time)
            TRY(outbox_add_mark(&x->out, in->times_ms[row], err));
    }
    return outbox_flush(&x->out, err);
}

static void explode_release(op *self) {
    outbox_release(&((explode *)self)->out);
}

const op_class explode_class = {
    .size = sizeof(explode),
    .push = explode_push,
    .open = explode_open,
    .release = explode_release,
};
