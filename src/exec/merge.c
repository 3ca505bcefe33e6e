/* merge.c - Gives the records of two streams as one, in the order in which they were taken. */
#include "exec/join.h"

static oriel_status take(join *j, const join_row *in, oriel_error *err) {
    if (in->flags & ROW_TIME_MARK) return outbox_add_mark(&j->out, in->row->time_ms, err);
    return join_emit(j, in->side, in->row, NULL, in->row->time_ms, in->flags, err);
}

static oriel_status merge_open(op *self, oriel_error *err) {
    return join_open(self, take, err);
}

const op_class merge_class = {
    .size = sizeof(join),
    .push = join_push,
    .open = merge_open,
    .end_step = join_end_step,
    .release = join_release,
};
