/* join.c - Merges a join's two sides by cause, and assembles its rows. */
#include "exec/join.h"

static oriel_status begin_batch(join *j, join_side side, const batch *in, arena *scratch,
                                oriel_error *err) {
    const join_plan *plan_of_join = &j->base.node->join;
    column_list compared = plan_of_join->keys[side];
    compared.count = plan_of_join->compared_count;
    join_input *input = &j->inputs[side];
    input->rows = *in;
    input->taken_count = 0;
    return keys_encode(&compared, in, j->base.keeper.seed, scratch, &input->keys, err);
}

static oriel_status hold_right(op *port, const batch *in, oriel_error *err) {
    return begin_batch(CONTAINER_OF(port, join, right_port), SIDE_RIGHT, in, &port->scratch, err);
}

static oriel_status open_input(join *j, join_side side, oriel_error *err) {
    const plan_node *node = j->base.node, *from = side == SIDE_LEFT ? node->input : node->right;
    const column_list *key = side == SIDE_LEFT ? join_output_key(node) : &node->join.keys[side];
    join_input *input = &j->inputs[side];
    TRY(row_shape_init(&input->shape, from, j->base.lasting, err));
    TRY(ALLOCATE(j->base.lasting, input->key_places, key->count, err));
    for (size_t i = 0; i < key->count; i++)
        input->key_places[i] = row_shape_find(&input->shape, key->indexes[i]);
    input->incoming = row_buffer_new(&input->shape, j->base.lasting);
    return input->incoming ? ORIEL_OK : fail_nomem(err);
}

oriel_status join_open(op *self, join_take_fn *take, oriel_error *err) {
    static const op_class port_class = {.push = hold_right};
    join *j = (join *)self;
    j->right_port.class = &port_class;
    j->take = take;
    TRY(open_input(j, SIDE_LEFT, err));
    TRY(open_input(j, SIDE_RIGHT, err));
    return outbox_open(&j->out, self, err);
}

static oriel_status take_next(join *j, join_side side, oriel_error *err) {
    join_input *input = &j->inputs[side];
    TRY(outbox_relieve(&j->out, err));
    size_t place = input->rows.rows[input->taken_count++];
    row_gather(&input->shape, &input->rows, place, input->incoming);
    outbox_follow(&j->out, &input->rows, place);
    join_row in = {side, input->keys[place], input->rows.flags[place], input->incoming, place};
    return j->take(j, &in, err);
}

static oriel_status take_right_up_to(join *j, uint64_t cause, oriel_error *err) {
    const join_input *right = &j->inputs[SIDE_RIGHT];
    while (right->taken_count < right->rows.row_count &&
           right->rows.causes[right->rows.rows[right->taken_count]] <= cause)
        TRY(take_next(j, SIDE_RIGHT, err));
    return ORIEL_OK;
}

oriel_status join_push(op *self, const batch *in, oriel_error *err) {
    join *j = (join *)self;
    TRY(begin_batch(j, SIDE_LEFT, in, &self->scratch, err));
    FOR_EACH_ROW (in, row) {
        TRY(take_right_up_to(j, in->causes[row], err));
        TRY(take_next(j, SIDE_LEFT, err));
    }
    return ORIEL_OK;
}

oriel_status join_end_step(op *self, oriel_error *err) {
    join *j = (join *)self;
    TRY(take_right_up_to(j, UINT64_MAX, err));
    return outbox_flush(&j->out, err);
}

oriel_status join_emit(join *j, join_side side, const kept_row *own, const kept_row *other,
                       int64_t time_ms, unsigned flags, oriel_error *err) {
    const plan_node *node = j->base.node;
    const kept_row *left = side == SIDE_LEFT ? own : other,
                   *right = side == SIDE_LEFT ? other : own;
    value *const *columns = j->out.rows.columns;
    size_t place = outbox_place(&j->out);
    row_scatter(&j->inputs[SIDE_LEFT].shape, left, &j->out.values, columns, place);
    columns += node->input->width;
    row_scatter(&j->inputs[SIDE_RIGHT].shape, right, &j->out.values, columns, place);
    columns += node->right->width;

    const kept_row *keyed = left ? left : right;
    const size_t *key_places = j->inputs[left ? SIDE_LEFT : SIDE_RIGHT].key_places;
    for (size_t i = 0; i < join_output_key(node)->count; i++)
        if (columns[i])
            columns[i][place] = value_copy(&j->out.values, keyed->values[key_places[i]]);
    return outbox_add(&j->out, time_ms, flags, err);
}

oriel_status join_take_keyless(join *j, const join_row *in, oriel_error *err) {
    if (join_pads(j->base.node->join.kind, in->side))
        return join_emit(j, in->side, in->row, NULL, in->row->time_ms, ROW_NO_KEY, err);
    j->base.context->options.counts->keyless_records++;
    return ORIEL_OK;
}

void join_release(op *self) {
    join *j = (join *)self;
    arena_release(&j->right_port.scratch);
    outbox_release(&j->out);
}
