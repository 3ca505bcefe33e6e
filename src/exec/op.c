/* op.c - Views of a batch, for operators that select rows without copying them. */
#include "exec/op.h"

oriel_status op_view(op *self, const batch *in, bool own_flags, batch *view, oriel_error *err) {
    *view = *in;
    view->rows = ARENA_ARRAY(&self->scratch, uint32_t, in->row_count);
    view->row_count = 0;
    if (own_flags) view->flags = arena_alloc(&self->scratch, in->size);
    return view->rows && view->flags ? ORIEL_OK : fail_nomem(err);
}

static bool has_any(const batch *in, unsigned flags) {
    unsigned seen = 0;
    FOR_EACH_ROW (in, row) seen |= in->flags[row];
    return seen & flags;
}

oriel_status op_view_without(op *self, const batch *in, unsigned flags, batch *view,
                             oriel_error *err) {
    *view = *in;
    if (!has_any(in, flags)) return ORIEL_OK;
    TRY(op_view(self, in, false, view, err));
    FOR_EACH_ROW (in, row)
        if (!(in->flags[row] & flags)) view->rows[view->row_count++] = (uint32_t)row;
    return ORIEL_OK;
}
