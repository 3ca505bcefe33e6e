/* kept_row.h - A row that outlives its batch: only the columns that are needed, in one block. */
#pragma once

#include "base/wire.h"
#include "plan/plan.h"

/* Which of a batch's columns are kept. */
typedef struct row_shape {
    size_t *columns;
    uint64_t *numbers; /* Under which they are stored. */
    const sql_type **types;
    size_t count;
} row_shape;

typedef struct kept_row {
    int64_t time_ms;
    value values[]; /* What they point to follows. */
} kept_row;

/* Keeps those of a node's columns that are needed. */
oriel_status row_shape_init(row_shape *shape, const plan_node *node, arena *a, oriel_error *err);

/* Where a kept column is among a row's values. */
size_t row_shape_find(const row_shape *shape, size_t column);

/* Fills `out` with a row of a batch, copying nothing that the values point to. */
static inline void row_gather(const row_shape *shape, const batch *rows, size_t row,
                              kept_row *out) {
    out->time_ms = rows->times_ms[row];
    for (size_t i = 0; i < shape->count; i++)
        out->values[i] = rows->columns[shape->columns[i]][row];
}

/* Without what the values point to. */
static inline size_t row_size(const row_shape *shape) {
    return sizeof(kept_row) + shape->count * sizeof(value);
}

/* Room for row_gather. NULL when out of memory. */
kept_row *row_buffer_new(const row_shape *shape, arena *a);

/* A deep copy for the caller to held_free, or NULL when out of memory. */
kept_row *row_keep(const row_shape *shape, const kept_row *row);

/* A deep copy in row_size bytes of the caller's. What it points to goes in *block, which is for
 * held_free, and which stays NULL if there is nothing. */
oriel_status row_keep_in(const row_shape *shape, const kept_row *row, kept_row *out, char **block,
                         oriel_error *err);

/* Writes a deep copy, in `a`, to one place of `columns`. With no row it writes NULLs. */
void row_scatter(const row_shape *shape, const kept_row *row, arena *a, value *const *columns,
                 size_t place);

/* Writes the time, a count, and each value after its column's number. */
void row_save(const row_shape *shape, const kept_row *row, buffer *out);

/* Passes over the columns that the shape no longer has. The row points into `in` and `scratch`. */
oriel_status row_load(const row_shape *shape, wire_reader *in, arena *scratch, kept_row **out,
                      oriel_error *err);
/* The same, followed by row_keep. */
oriel_status row_load_kept(const row_shape *shape, wire_reader *in, arena *scratch, kept_row **out,
                           oriel_error *err);
