/* project.c - Computes new columns, and perhaps makes some of them the rows' key. */
#include "exec/time_marks.h"

/* Computes an item for `some` of the rows: those without `flag`. The others get NULL. */
static oriel_status project_column(op *self, const expr *item, const batch *in, const batch *some,
                                   row_flag flag, value **out, oriel_error *err) {
    if (some->row_count == in->row_count)
        return evaluate(self->context, item, in, &self->scratch, out, err);
    value *computed, *column = *out = ARENA_ARRAY(&self->scratch, value, in->size);
    if (!column) return fail_nomem(err);
    TRY(evaluate(self->context, item, some, &self->scratch, &computed, err));
    FOR_EACH_ROW (in, row) column[row] = in->flags[row] & flag ? VALUE_NULL : computed[row];
    return ORIEL_OK;
}

static oriel_status project_columns(op *self, const batch *in, value **out, oriel_error *err) {
    const plan_node *node = self->node;
    batch live, present = *in;
    TRY(op_view_without(self, in, ROW_DELETED, &live, err));
    if (live.row_count < in->row_count)
        TRY(op_view_without(self, in, ROW_TIME_MARK, &present, err));
    for (size_t i = 0; i < node->width; i++) {
        const project_item *item = &node->project.items[i];
        if (!node->needed[i]) continue;
        TRY(item->outlives_row
                ? project_column(self, item->expr, in, &present, ROW_TIME_MARK, &out[i], err)
                : project_column(self, item->expr, in, &live, ROW_DELETED, &out[i], err));
    }
    return ORIEL_OK;
}

static oriel_status retime(op *self, const batch *in, batch *out, oriel_error *err) {
    const value *starts = out->columns[self->node->project.start_column];
    out->times_ms = ARENA_ARRAY(&self->scratch, int64_t, in->size);
    if (!out->times_ms) return fail_nomem(err);
    FOR_EACH_ROW (in, row)
        out->times_ms[row] =
            in->flags[row] & ROW_TIME_MARK ? in->times_ms[row] : time_of_bound(starts[row]);
    return ORIEL_OK;
}

static oriel_status flag_missing_keys(op *self, const batch *in, batch *out, oriel_error *err) {
    const project_plan *project = &self->node->project;
    uint8_t *flags = out->flags = arena_alloc(&self->scratch, in->size);
    if (!flags) return fail_nomem(err);
    const batch rows = *in; /* A store to `flags` could otherwise change `in`. */
    FOR_EACH_ROW (&rows, row) flags[row] = rows.flags[row] & (uint8_t)~ROW_NO_KEY;
    for (size_t i = 0; project->rekey == REKEY_UNLESS_NULL && i < project->key.count; i++) {
        const value *column = out->columns[project->key.indexes[i]];
        FOR_EACH_ROW (&rows, row)
            if (value_is_null(column[row])) flags[row] |= ROW_NO_KEY;
    }
    return ORIEL_OK;
}

static oriel_status project_push(op *self, const batch *in, oriel_error *err) {
    const plan_node *node = self->node;
    batch out = *in;
    out.column_count = node->width;
    TRY(ALLOCATE(&self->scratch, out.columns, node->width, err));
    TRY(project_columns(self, in, out.columns, err));
    if (node->project.retimes) TRY(retime(self, in, &out, err));
    if (node->project.rekey != REKEY_NEVER) TRY(flag_missing_keys(self, in, &out, err));
    return op_push(self->next, &out, err);
}

const op_class project_class = {.size = sizeof(op), .push = project_push};
