/* project.c - Computes new columns, and perhaps makes some of them the rows' key. */
#include "exec/op.h"

/* `live` is `in` without its deleted rows, for which most items are NULL. */
static oriel_status project_column(op *self, const project_item *item, const batch *in,
                                   const batch *live, value **out, oriel_error *err) {
    if (item->outlives_row || live->row_count == in->row_count)
        return evaluate(self->context, item->expr, in, &self->scratch, out, err);
    value *computed, *column = *out = ARENA_ARRAY(&self->scratch, value, in->size);
    if (!column) return fail_nomem(err);
    TRY(evaluate(self->context, item->expr, live, &self->scratch, &computed, err));
    FOR_EACH_ROW (in, row) column[row] = in->flags[row] & ROW_DELETED ? VALUE_NULL : computed[row];
    return ORIEL_OK;
}

static oriel_status flag_missing_keys(op *self, const batch *in, batch *out, oriel_error *err) {
    const project_plan *project = &self->node->project;
    uint8_t *flags = out->flags = arena_alloc(&self->scratch, in->size);
    if (!flags) return fail_nomem(err);
    FOR_EACH_ROW (in, row) flags[row] = in->flags[row] & (uint8_t)~ROW_NO_KEY;
    for (size_t i = 0; project->rekey == REKEY_UNLESS_NULL && i < project->key.count; i++) {
        const value *column = out->columns[project->key.indexes[i]];
        FOR_EACH_ROW (in, row)
            if (value_is_null(column[row])) flags[row] |= ROW_NO_KEY;
    }
    return ORIEL_OK;
}

static oriel_status project_push(op *self, const batch *in, oriel_error *err) {
    const plan_node *node = self->node;
    batch live, out = *in;
    TRY(op_view_without(self, in, ROW_DELETED, &live, err));
    out.column_count = node->width;
    TRY(ALLOCATE(&self->scratch, out.columns, node->width, err));
    for (size_t i = 0; i < node->width; i++)
        if (node->needed[i])
            TRY(project_column(self, &node->project.items[i], in, &live, &out.columns[i], err));
    if (node->project.rekey != REKEY_NEVER) TRY(flag_missing_keys(self, in, &out, err));
    return op_push(self->next, &out, err);
}

const op_class project_class = {.size = sizeof(op), .push = project_push};
