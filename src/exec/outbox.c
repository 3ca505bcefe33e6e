/* outbox.c - Opens, flushes and releases an outbox. */
#include "exec/outbox.h"

#include "exec/time_marks.h"

oriel_status outbox_open(outbox *box, op *owner, oriel_error *err) {
    box->capacity = owner->context->options.batch_rows;
    box->next = owner->next;
    box->keeper = &owner->keeper;
    box->mark_ms = INT64_MIN;
    size_t size = box->capacity + 1; /* For the row after a ROW_OLD. */
    TRY(batch_init(&box->rows, owner->lasting, size, owner->node->width, owner->node->needed, err));
    for (size_t i = 0; i < size; i++) box->rows.rows[i] = (uint32_t)i;
    return ALLOCATE(owner->lasting, box->rows.headers, size, err);
}

oriel_status outbox_flush(outbox *box, oriel_error *err) {
    TRY(arena_check(&box->values, err));
    batch full = box->rows;
    full.size = full.row_count;
    box->rows.row_count = 0;
    oriel_status status = op_push(box->next, &full, err);
    arena_reset(&box->values);
    return status;
}

oriel_status outbox_add_mark(outbox *box, int64_t time_ms, oriel_error *err) {
    if (time_ms <= box->mark_ms) return ORIEL_OK;
    box->mark_ms = time_ms;
    for (size_t i = 0; i < box->rows.column_count; i++)
        if (box->rows.columns[i]) box->rows.columns[i][outbox_place(box)] = VALUE_NULL;
    return outbox_add(box, time_ms, TIME_MARK_FLAGS, err);
}

oriel_status outbox_evict(outbox *box, oriel_error *err) {
    TRY(outbox_flush(box, err));
    return keeper_evict(box->keeper, err);
}

void outbox_release(outbox *box) {
    arena_release(&box->values);
}
