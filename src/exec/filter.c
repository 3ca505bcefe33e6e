/* filter.c - WHERE and HAVING.
 *
 * On a table it needs no state, because each change comes with the row that it replaces: if that
 * one matched and the new one does not, the row is deleted. */
#include "exec/time_marks.h"

static bool is_true(value v) {
    return (v.kind == TYPE_BOOLEAN) & (v.integer != 0);
}

static void select_stream_rows(const batch *live, const value *matches, batch *kept) {
    size_t count = 0;
    FOR_EACH_ROW (live, row) {
        kept->rows[count] = (uint32_t)row;
        count += is_true(matches[row]);
    }
    kept->row_count = count;
}

static void select_table_rows(const filter_plan *filter, const batch *in, const value *matches,
                              batch *kept) {
    bool old_matched = false;
    FOR_EACH_ROW (in, row) {
        unsigned flags = in->flags[row];
        bool is_old = flags & ROW_OLD, matched = !(flags & ROW_DELETED) && is_true(matches[row]);
        if (is_old ? matched && filter->gives_old : matched || old_matched) {
            kept->flags[row] = (uint8_t)(matched ? flags : flags | ROW_DELETED);
            kept->rows[kept->row_count++] = (uint32_t)row;
        }
        old_matched = is_old && matched;
    }
}

static oriel_status filter_push(op *self, const batch *in, oriel_error *err) {
    const filter_plan *filter = &self->node->filter;
    batch live, kept;
    value *matches;
    TRY(op_view_without(self, in, filter->is_by_key ? ROW_TIME_MARK : ROW_DELETED, &live, err));
    TRY(evaluate(self->context, filter->predicate, &live, &self->scratch, &matches, err));
    TRY(op_view(self, in, filter->is_table, &kept, err));
    if (filter->is_table)
        select_table_rows(filter, in, matches, &kept);
    else
        select_stream_rows(&live, matches, &kept);
    if (self->context->has_marks)
        TRY(time_marks_weave(self, in, filter->keeps_time, filter->start_column, &kept, err));
    return op_push(self->next, &kept, err);
}

const op_class filter_class = {.size = sizeof(op), .push = filter_push};
