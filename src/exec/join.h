/* join.h - What every kind of join shares: taking two sides' rows in order, and writing a result.
 *
 * The right side is a source, so it has one batch in a step, which stays valid to the step's end.
 * It is pushed first and held. The left side may then come in many batches, and before each of its
 * rows the join takes the held rows whose causes are not later. */
#pragma once

#include "exec/outbox.h"
#include "state/kept_row.h"
#include "state/shelf.h"

typedef struct join join;

typedef struct join_row {
    join_side side;
    hashed_key key;
    unsigned flags;
    const kept_row *row; /* Borrowed from the batch. A deleted row has only its key. */
    size_t place;
} join_row;

typedef oriel_status join_take_fn(join *j, const join_row *in, oriel_error *err);

typedef struct join_input {
    row_shape shape;
    size_t *key_places; /* Where the result's key is among a kept row's values. */
    batch rows;
    hashed_key *keys;
    size_t taken_count;
    kept_row *incoming;
} join_input;

struct join {
    op base;
    op right_port; /* The right side's `next`. */
    join_take_fn *take;
    join_input inputs[2];
    outbox out;
};

oriel_status join_open(op *self, join_take_fn *take, oriel_error *err);
/* These three are an op_class's own. */
oriel_status join_push(op *self, const batch *in, oriel_error *err);
oriel_status join_end_step(op *self, oriel_error *err);
void join_release(op *self);

static inline join_side other_side(join_side side) {
    return side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
}

/* Gives a row made of `own`, from `side`, and `other`, which is NULL for padding. */
oriel_status join_emit(join *j, join_side side, const kept_row *own, const kept_row *other,
                       int64_t time_ms, unsigned flags, oriel_error *err);

/* What a stream's row with no key comes to: it is padded if its side pads, and else dropped. */
oriel_status join_take_keyless(join *j, const join_row *in, oriel_error *err);

/* The row to keep for a change to a table: NULL if it deletes. */
static inline const kept_row *join_row_contents(const join_row *in) {
    return in->flags & ROW_DELETED ? NULL : in->row;
}
