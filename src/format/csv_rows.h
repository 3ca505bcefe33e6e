/* csv_rows.h - The records at the top of a CSV file, cut into cells for a look at them. */
#pragma once

#include "format/csv_fields.h"
#include "format/file_dialect.h"

typedef struct csv_row {
    slice source;     /* In the file's text, without its newline. */
    csv_field *cells; /* None if the record is malformed. */
    size_t count;
    size_t used_count;   /* Up to the last that is not empty. */
    size_t filled_count; /* Of those that are not empty. */
    bool is_padded;      /* A space follows every delimiter. */
} csv_row;

/* The cells live in `a`, and may point into `record`. */
oriel_status csv_row_split(slice record, const file_dialect *dialect, arena *a, csv_row *out,
                           oriel_error *err);

typedef struct csv_rows {
    slice rest;
    file_dialect dialect;
    bool is_whole, may_recode; /* As in file_top.h. */
    arena *arena;
} csv_rows;

/* Takes the next whole record that holds anything. If there is none, its source has no data. */
oriel_status csv_rows_take(csv_rows *rows, csv_row *out, oriel_error *err);
