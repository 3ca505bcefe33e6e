/* source.c - Where rows enter a task. A source table's row with no key is dropped here. */
#include "exec/op.h"

static oriel_status source_push(op *self, const batch *in, oriel_error *err) {
    const plan_node *node = self->node;
    if (node->kind != NODE_SOURCE || !node->source.def->format.schema.is_table)
        return op_push(self->next, in, err);
    batch keyed;
    TRY(op_view_without(self, in, ROW_NO_KEY, &keyed, err));
    self->context->options.counts->keyless_records += in->row_count - keyed.row_count;
    return op_push(self->next, &keyed, err);
}

const op_class source_class = {.size = sizeof(op), .push = source_push};
