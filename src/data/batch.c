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
