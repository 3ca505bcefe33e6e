/* csv_header.h - Holds one row of CSV against the declared columns. For use inside this folder. */
#pragma once

#include "format/csv_rows.h"
#include "format/line_layout.h"

typedef struct csv_columns {
    line_layout named;   /* With every field that a header can name. */
    line_layout unnamed; /* With those of a file that has no header. */
} csv_columns;

oriel_status csv_columns_init(csv_columns *columns, const record_format *format, arena *a,
                              oriel_error *err);

/* Whether it could be one in a file that has no header. */
bool csv_row_is_record(const csv_columns *columns, const csv_row *row, arena *a);

/* Whether all the columns that a record fills are STRING. */
bool csv_has_only_text(const record_format *format);

typedef struct row_verdict {
    bool is_record;
    bool is_header;
    bool names_all;
    size_t named_count;
    field *fields; /* For each cell, with `indexes`, as in a line_layout. */
    size_t *indexes;
    const char *named_twice; /* A field that two cells name equally well. */
} row_verdict;

oriel_status csv_judge_row(const csv_columns *columns, const csv_row *row, arena *a,
                           row_verdict *out, oriel_error *err);

/* Gives a layout that has its format and its dialect the fields of a file that starts with `first`.
 * Under a header that names no column, they come in the declared order. One that cannot be used is
 * ORIEL_BAD_DATA. */
oriel_status csv_choose_fields(line_layout *layout, slice first, arena *a, oriel_error *err);
