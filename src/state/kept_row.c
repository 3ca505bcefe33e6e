/* kept_row.c - Copies rows out of batches and back. */
#include "state/kept_row.h"

#include "base/held.h"
#include "data/value_wire.h"
#include "plan/canonical.h"
#include "plan/state_terms.h"

oriel_status row_shape_init(row_shape *shape, const plan_node *node, arena *a, oriel_error *err) {
    shape->count = 0;
    TRY(ALLOCATE(a, shape->columns, node->width, err));
    TRY(ALLOCATE(a, shape->numbers, node->width, err));
    TRY(ALLOCATE(a, shape->types, node->width, err));
    for (size_t i = 0; i < node->width; i++) {
        if (!node->needed[i]) continue;
        shape->numbers[shape->count] = state_terms_column_number(node, i);
        shape->types[shape->count] = canonical_type((plan_column){node, i});
        shape->columns[shape->count++] = i;
    }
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
    kept_row *kept = held_alloc(row_size(shape) + row_extent(shape, row));
    if (kept) copy_row(shape, row, kept, (char *)kept + row_size(shape));
    return kept;
}

oriel_status row_keep_in(const row_shape *shape, const kept_row *row, kept_row *out, char **block,
                         oriel_error *err) {
    size_t extent = row_extent(shape, row);
    *block = extent ? held_alloc(extent) : NULL;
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

void row_save(const row_shape *shape, const kept_row *row, buffer *out) {
    wire_put_signed(out, row->time_ms);
    wire_put_unsigned(out, shape->count);
    for (size_t i = 0; i < shape->count; i++) {
        wire_put_unsigned(out, shape->numbers[i]);
        wire_put_value(out, row->values[i]);
    }
}

/* Where the column of that number is, or shape->count. It is nearly always at `guess`. */
static size_t find_number(const row_shape *shape, uint64_t number, size_t guess) {
    if (guess < shape->count && shape->numbers[guess] == number) return guess;
    size_t i = 0;
    while (i < shape->count && shape->numbers[i] != number) i++;
    return i;
}

oriel_status row_load(const row_shape *shape, wire_reader *in, arena *scratch, kept_row **out,
                      oriel_error *err) {
    kept_row *row = *out = arena_zeroed(scratch, 1, row_size(shape));
    if (!row) return fail_nomem(err);
    row->time_ms = wire_take_time(in);
    size_t count = wire_take_count(in);
    for (size_t i = 0; i < count; i++) {
        size_t place = find_number(shape, wire_take_unsigned(in), i);
        if (place < shape->count)
            row->values[place] = wire_take_typed(in, shape->types[place], scratch);
        else
            wire_take_value(in, scratch);
    }
    TRY(arena_check(scratch, err));
    return wire_check(in, err);
}

oriel_status row_load_kept(const row_shape *shape, wire_reader *in, arena *scratch, kept_row **out,
                           oriel_error *err) {
    kept_row *borrowed;
    TRY(row_load(shape, in, scratch, &borrowed, err));
    *out = row_keep(shape, borrowed);
    return *out ? ORIEL_OK : fail_nomem(err);
}
