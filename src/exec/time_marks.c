/* time_marks.c - Puts time marks back among the rows that an operator has selected. */
#include "exec/time_marks.h"

oriel_status time_marks_weave(op *self, const batch *in, bool keeps_time, size_t start_column,
                              batch *kept, oriel_error *err) {
    batch all;
    TRY(op_view(self, in, true, &all, err));
    all.times_ms = ARENA_ARRAY(&self->scratch, int64_t, in->size);
    if (!all.times_ms) return fail_nomem(err);
    size_t next_kept = 0;
    FOR_EACH_ROW (in, row) {
        bool is_kept = next_kept < kept->row_count && kept->rows[next_kept] == row;
        bool is_mark = in->flags[row] & ROW_TIME_MARK;
        if (!is_kept && !is_mark && (!keeps_time || (in->flags[row] & ROW_OLD))) continue;
        next_kept += is_kept;
        all.rows[all.row_count++] = (uint32_t)row;
        all.flags[row] = is_kept ? kept->flags[row] : TIME_MARK_FLAGS;
        all.times_ms[row] = is_kept || is_mark || start_column == NO_COLUMN
                                ? in->times_ms[row]
                                : time_of_bound(in->columns[start_column][row]);
    }
    *kept = all;
    return ORIEL_OK;
}
