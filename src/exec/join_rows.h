/* join_rows.h - The rows that a join of two streams remembers: for each key and side, in order of
 * time. A side forgets the rows that are `retention_ms` or more behind its own latest. */
#pragma once

#include "exec/join.h"
#include "exec/stream_clock.h"

/* What follows each kept_row in a key's timelines. */
typedef struct row_extras {
    char *block;     /* What the row's values point to. */
    uint64_t ticket; /* In its side's waiting room, or 0. */
} row_extras;

/* Most keys have one row on each side, so room for those two follows in the same allocation. */
typedef struct join_key {
    timeline rows[2]; /* Of kept_row and row_extras. It may still have some that are forgotten. */
} join_key;

typedef struct join_rows {
    shelf keys; /* Of join_key. */
    const row_shape *shapes[2];
    int64_t latest_ms[2];
    int64_t retention_ms;
    const stream_clock *clock;
    timeline expiries[2];
} join_rows;

/* `j` is open. */
void join_rows_open(join_rows *r, join *j, int64_t retention_ms, const stream_clock *clock);

static inline row_extras *extras_of(const join_rows *r, join_side side, const kept_row *row) {
    return (void *)((char *)row + row_size(r->shapes[side]));
}

static inline int64_t forgotten_up_to_ms(const join_rows *r, join_side side) {
    return r->latest_ms[side] - r->retention_ms;
}

/* Fetches what the next rows of a side will look up. */
void join_rows_prefetch(const join_rows *r, const join_input *input);

/* Adds a row that is not forgotten already. `key` is NULL if it is new. */
oriel_status join_rows_add(join_rows *r, join_key *key, const join_row *in, uint64_t ticket,
                           oriel_error *err);

/* Frees the forgotten rows of the keys that are awake. */
oriel_status join_rows_expire(join_rows *r, join_side side, oriel_error *err);
