/* kept_row.c - Copies rows out of batches and back. */
#include "state/kept_row.h"

#include <stdlib.h>

oriel_status row_shape_init(row_shape *shape, const bool *needed, size_t width, arena *a,
                            oriel_error *err) {
    shape->count = 0;
    TRY(ALLOCATE(a, shape->columns, width, err));
    for (size_t i = 0; i < width; i++)
        if (needed[i]) shape->columns[shape->count++] = i;
    return ORIEL_OK;
}

size_t row_shape_find(const row_shape *shape, size_t column) {
    size_t i = 0;
    while (shape->columns[i] != column) i++;
    return i;
}

static size_t bare_size(const row_shape *shape) {
    return sizeof(kept_row) + shape->count * sizeof(value);
}

kept_row *row_buffer_new(const row_shape *shape, arena *a) {
    return arena_alloc(a, bare_size(shape));
}

kept_row *row_keep(const row_shape *shape, const kept_row *row) {
    size_t extent = 0;
    for (size_t i = 0; i < shape->count; i++)
        if (row->values[i].size) extent += value_extent(row->values[i]);
    kept_row *kept = malloc(bare_size(shape) + extent);
    if (!kept) return NULL;
    kept->time_ms = row->time_ms;
    char *space = (char *)kept + bare_size(shape);
    for (size_t i = 0; i < shape->count; i++)
        kept->values[i] = value_copy_to(row->values[i], &space);
    return kept;
}

void row_scatter(const row_shape *shape, const kept_row *row, arena *a, value *const *columns,
                 size_t place) {
    for (size_t i = 0; i < shape->count; i++) {
        value *column = columns[shape->columns[i]];
        if (column) column[place] = row ? value_copy(a, row->values[i]) : VALUE_NULL;
    }
}
