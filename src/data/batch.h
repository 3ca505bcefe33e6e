/* batch.h - Rows in columns: what decoders make, operators pass on and writers take.
 *
 * Every array has `size` places, and `rows` lists the places that hold a row, in order. So a
 * filter copies nothing, and a decoded row's place is its record's place in the input. A batch
 * owns no memory. */
#pragma once

#include "data/value.h"

typedef enum row_flag {
    /* The record has no value: a tombstone in a table. Its value columns are NULL. */
    ROW_DELETED = 1 << 0,
    /* The record has no key. Its key columns are NULL. */
    ROW_NO_KEY = 1 << 1,
    /* What the very next row replaces. Such rows exist only between a query's operators. */
    ROW_OLD = 1 << 2,
    /* No row at all: it only says that stream time has reached its time. It is ROW_DELETED too, its
     * columns mean nothing, and it never leaves its task. See exec/time_marks.h. */
    ROW_TIME_MARK = 1 << 4,
} row_flag;

typedef struct batch {
    size_t size;
    uint32_t *rows;
    size_t row_count;
    value **columns; /* A column that nothing reads is NULL. */
    size_t column_count;
    int64_t *times_ms;
    uint8_t *flags;
    /* For each row, the number of the input record that caused it. Where two paths meet, rows are
     * taken in this order, which is what keeps results independent of batch size. */
    uint64_t *causes;
    /* That record's headers, which go with the row into any topic: an ARRAY of key and value pairs,
     * or NULL. The array itself may be NULL if no row has any. */
    value *headers;
} batch;

#define FOR_EACH_ROW(b, row) \
    for (size_t at_ = 0, row; at_ < (b)->row_count && ((row) = (b)->rows[at_], true); at_++)

/* Allocates a batch of `size` places and no rows, with the columns that `wanted` marks, or with
 * all if it is NULL. The flags are zero and the rest is uninitialised. */
oriel_status batch_init(batch *b, arena *a, size_t size, size_t column_count, const bool *wanted,
                        oriel_error *err);

/* Finds the first row of that cause. The causes must never fall from one row to the next. */
bool batch_find_cause(const batch *b, uint64_t cause, size_t *place);

/* Takes rows for whatever comes next: another operator, a topic, a file or a caller. */
typedef struct row_sink {
    oriel_status (*write)(void *context, const batch *rows, oriel_error *err);
    void *context;
} row_sink;
