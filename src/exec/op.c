/* op.c - Views of a batch, for operators that select rows without copying them; and the
 * place of a record that makes time jump. */
#include "exec/op.h"

oriel_status op_view(op *self, const batch *in, bool own_flags, batch *view, oriel_error *err) {
    *view = *in;
    view->rows = ARENA_ARRAY(&self->scratch, uint32_t, in->row_count);
    view->row_count = 0;
    if (own_flags) view->flags = arena_alloc(&self->scratch, in->size);
    return view->rows && view->flags ? ORIEL_OK : fail_nomem(err);
}

static bool has_any(const batch *in, unsigned flags) {
    uint8_t seen = 0;
    if (in->row_count == in->size) /* Then the compiler takes many at once. */
        for (size_t place = 0; place < in->size; place++) seen |= in->flags[place];
    else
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

void op_note_jump(op *self, uint64_t cause, int64_t time_ms) {
    if (self->context->is_advancing) return;
    const task_options *options = &self->context->options;
    uint64_t room[JUMP_PLACE_BYTES / sizeof(uint64_t) * 2];
    arena scratch = arena_over(room, LENGTH(room));
    buffer place = buffer_in(&scratch);
    if (options->describe_cause) options->describe_cause(options->sink.context, cause, &place);
    jump_watch_note(self->jumps, self->clock->latest_ms, time_ms, buffer_slice(&place));
    arena_release(&scratch);
}
