/* table_expiry.h - Lets an operator forget the rows of a windowed table that cannot change any
 * more.
 *
 * A row's WINDOWSTART shows that its writer's stream time has got at least that far. So a window
 * that ended `settle_ms` before the greatest WINDOWSTART has closed there. */
#pragma once

#include "exec/time_marks.h"
#include "state/row_table.h"

/* The time that a row or a mark shows. `key` ends in the bounds. */
static inline int64_t table_time_ms(const column_list *key, const batch *rows, size_t row) {
    if (rows->flags[row] & ROW_TIME_MARK) return rows->times_ms[row];
    return time_of_bound(rows->columns[key->indexes[key->count - 2]][row]);
}

/* INT64_MAX if `settle_ms` is -1. */
static inline int64_t table_expiry_ms(const column_list *key, int64_t settle_ms, const batch *rows,
                                      size_t row) {
    if (settle_ms < 0) return INT64_MAX;
    return time_of_bound(rows->columns[key->indexes[key->count - 1]][row]) + settle_ms;
}
