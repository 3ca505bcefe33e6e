/* batch.c - Allocating a batch. */
#include "data/batch.h"

oriel_status batch_init(batch *b, arena *a, size_t size, size_t column_count, const bool *wanted,
                        oriel_error *err) {
    *b = (batch){
        .size = size,
        .rows = ARENA_ARRAY(a, uint32_t, size),
        .column_count = column_count,
        .times_ms = ARENA_ARRAY(a, int64_t, size),
        .flags = arena_zeroed(a, size, sizeof *b->flags),
        .causes = ARENA_ARRAY(a, uint64_t, size),
    };
    TRY(ALLOCATE(a, b->columns, column_count, err));
    for (size_t i = 0; i < column_count; i++)
        if (!wanted || wanted[i]) b->columns[i] = ARENA_ARRAY(a, value, size);
    return arena_check(a, err);
}

bool batch_find_cause(const batch *b, uint64_t cause, size_t *place) {
    size_t low = 0, high = b->row_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (b->causes[b->rows[middle]] < cause)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == b->row_count) return false;
    *place = b->rows[low];
    return b->causes[*place] == cause;
}
