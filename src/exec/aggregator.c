/* aggregator.c - Prepares an aggregation's input and writes its rows. */
#include "exec/aggregator.h"

oriel_status aggregator_open(op *self, oriel_error *err) {
    aggregator *a = (aggregator *)self;
    const aggregate_plan *aggregate = &self->node->aggregate;
    a->window = aggregate->window;
    a->stream_ms = -1;
    a->next_close_ms = INT64_MAX;
    TRY(ALLOCATE(self->lasting, a->key_values, aggregate->key.count, err));
    TRY(accumulator_layout_init(&a->layout, aggregate, self->lasting, err));
    return outbox_open(&a->out, self, err);
}

void aggregator_release(aggregator *a) {
    outbox_release(&a->out);
}

static oriel_status evaluate_inputs(aggregator *a, const expr *call, const batch *rows,
                                    accumulator_part *part, oriel_error *err) {
    op *self = &a->base;
    size_t count = part->input_count;
    value *column, *inputs = ARENA_ARRAY(&self->scratch, value, count > 1 ? rows->size * count : 0);
    if (!inputs) return fail_nomem(err);
    part->inputs = inputs;
    for (size_t i = 0; i < count; i++) {
        TRY(evaluate(self->context, call->operands[i], rows, &self->scratch, &column, err));
        if (count == 1)
            part->inputs = column;
        else
            FOR_EACH_ROW (rows, row) inputs[row * count + i] = column[row];
    }
    return ORIEL_OK;
}

oriel_status aggregator_prepare(aggregator *a, const batch *in, batch *usable, hashed_key **keys,
                                oriel_error *err) {
    op *self = &a->base;
    const aggregate_plan *aggregate = &self->node->aggregate;
    TRY(op_view_without(self, in, ROW_DELETED | ROW_NO_KEY, usable, err));
    if (usable->row_count < in->row_count)
        FOR_EACH_ROW (in, row)
            self->context->options.counts->keyless_records += in->flags[row] == ROW_NO_KEY;
    for (size_t i = 0; i < aggregate->call_count; i++)
        TRY(evaluate_inputs(a, aggregate->calls[i], usable, &a->layout.parts[i], err));
    return keys_encode(&aggregate->key, usable, self->context->options.seed, &self->scratch, keys,
                       err);
}

oriel_status aggregator_finish(op *self, uint64_t cause, close_fn *close, oriel_error *err) {
    aggregator *a = (aggregator *)self;
    outbox_follow_end(&a->out, cause);
    a->stream_ms = INT64_MAX;
    TRY(close(a, err));
    return outbox_flush(&a->out, err);
}

oriel_status aggregator_emit(aggregator *a, slice key, window_bounds bounds, const accumulator *acc,
                             unsigned flags, oriel_error *err) {
    const column_list *key_columns = &a->base.node->aggregate.key;
    value *const *columns = a->out.rows.columns;
    size_t place = outbox_place(&a->out);
    key_decode(key_columns, key, &a->out.values, a->key_values);
    for (size_t i = 0; i < key_columns->count; i++)
        if (columns[i]) columns[i][place] = a->key_values[i];
    columns += key_columns->count;
    if (columns[0]) columns[0][place] = value_bigint(bounds.start_ms);
    if (columns[1]) columns[1][place] = value_bigint(bounds.end_ms);
    columns += 2;
    for (size_t i = 0; i < a->layout.part_count; i++)
        columns[i][place] = flags & ROW_DELETED
                                ? VALUE_NULL
                                : accumulator_result(&a->layout, acc, i, &a->out.values);
    return outbox_add(&a->out, acc->latest_ms, flags, err);
}

oriel_status aggregator_update(aggregator *a, const keyed_row *event, window_bounds bounds,
                               accumulator *acc, bool is_new, oriel_error *err) {
    if (!is_new) TRY(aggregator_emit_old(a, event->key.bytes, bounds, acc, err));
    TRY(accumulator_add(&a->layout, acc, &event->row, err));
    return aggregator_emit(a, event->key.bytes, bounds, acc, 0, err);
}

void aggregator_release_groups(const aggregator *a, key_table *groups) {
    accumulator *acc;
    if (a->layout.owns_memory)
        FOR_EACH_PAYLOAD (groups, acc) accumulator_release(&a->layout, acc);
    key_table_release(groups);
}
