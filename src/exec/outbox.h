/* outbox.h - Gathers the rows that an operator makes, and pushes them on whenever it is full. So
 * memory stays bounded even when one record closes millions of windows. */
#pragma once

#include "exec/op.h"

typedef struct outbox {
    batch rows;
    size_t capacity;
    arena values; /* What the rows point to. */
    op *next;
    keeper *keeper; /* The owner's. */
    uint64_t cause; /* With `headers`, of the rows that are added from now on. */
    value headers;
    int64_t mark_ms; /* Of the last time mark. */
} outbox;

/* Makes the columns of the owner's node that are needed. */
oriel_status outbox_open(outbox *box, op *owner, oriel_error *err);
oriel_status outbox_flush(outbox *box, oriel_error *err);
void outbox_release(outbox *box);

/* Makes a row of `in` the cause of those that follow. */
static inline void outbox_follow(outbox *box, const batch *in, size_t row) {
    box->cause = in->causes[row];
    box->headers = in->headers ? in->headers[row] : VALUE_NULL;
}

/* For the rows that time alone causes, with no record. */
static inline void outbox_follow_time(outbox *box, uint64_t cause) {
    box->cause = cause;
    box->headers = VALUE_NULL;
}

/* Evicts the owner's state, after passing on the rows that came of it. */
oriel_status outbox_evict(outbox *box, oriel_error *err);

/* Does that if memory is full. For between records, when nothing points into the state. */
static inline oriel_status outbox_relieve(outbox *box, oriel_error *err) {
    return keeper_is_full(box->keeper) ? outbox_evict(box, err) : ORIEL_OK;
}

/* Adds a time mark, unless it says nothing new. */
oriel_status outbox_add_mark(outbox *box, int64_t time_ms, oriel_error *err);

/* Where the next row's columns are to be written. */
static inline size_t outbox_place(const outbox *box) {
    return box->rows.row_count;
}

/* Completes that row. A ROW_OLD never ends a batch, as it belongs with the next row. */
static inline oriel_status outbox_add(outbox *box, int64_t time_ms, unsigned flags,
                                      oriel_error *err) {
    size_t place = box->rows.row_count++;
    box->rows.times_ms[place] = time_ms;
    box->rows.flags[place] = (uint8_t)flags;
    box->rows.causes[place] = box->cause;
    box->rows.headers[place] = box->headers;
    bool is_full = box->rows.row_count >= box->capacity && !(flags & ROW_OLD);
    return is_full ? outbox_flush(box, err) : ORIEL_OK;
}
