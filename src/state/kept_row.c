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

kept_row *row_buffer_new(const row_shape *shape, arena *a) {
    return arena_alloc(a, row_size(shape));
}

static size_t row_extent(const row_shape *shape, const kept_row *row) {
    size_t extent = 0;
    for (size_t i = 0; i < shape->count; i++)
        if (row->values[i].size) extent += value_extent(row->values[i]);
    return extent;
}

static void copy_row(const row_shape *shape, const kept_row *row, kept_row *out, char *space) {
    out->time_ms = row->time_ms;
    for (size_t i = 0; i < shape->count; i++) {
        const value *v = &row->values[i];
        out->values[i] = value_is_plain(*v) ? *v : value_copy_to(*v, &space);
    }
}

kept_row *row_keep(const row_shape *shape, const kept_row *row) {
    kept_row *kept = malloc(row_size(shape) + row_extent(shape, row));
    if (kept) copy_row(shape, row, kept, (char *)kept + row_size(shape));
    return kept;
}

oriel_status row_keep_in(const row_shape *shape, const kept_row *row, kept_row *out, char **block,
                         oriel_error *err) {
    size_t extent = row_extent(shape, row);
    *block = extent ? malloc(extent) : NULL;
    if (extent && !*block) return fail_nomem(err);
    copy_row(shape, row, out, *block);
    return ORIEL_OK;
}

void row_scatter(const row_shape *shape, const kept_row *row, arena *a, value *const *columns,
                 size_t place) {
    for (size_t i = 0; i < shape->count; i++) {
        value *column = columns[shape->columns[i]];
        if (!column) continue;
        column[place] = row ? row->values[i] : VALUE_NULL;
        if (!value_is_plain(column[place])) column[place] = value_copy(a, column[place]);
    }
}
