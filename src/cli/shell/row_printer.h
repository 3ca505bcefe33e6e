/* row_printer.h - Rows from a server, written as `oriel run` writes its own. */
#pragma once

#include "base/json.h"
#include "format/row_writer.h"

typedef struct result_shape {
    const column_def *columns;
    size_t column_count;
    bool may_delete; /* If not, a deleted row begins a new header with a column to mark it. */
} result_shape;

/* It must not move once it is open. */
typedef struct row_printer {
    buffer text; /* What it has written, for the caller to take. */
    result_shape shape;
    row_writer_options style;
    record_format format;
    row_writer *writer;
    batch row;
    uint64_t row_count;
    arena arena, scratch;
} row_printer;

/* It borrows the shape's columns. Close it whatever the status. */
oriel_status row_printer_open(row_printer *p, result_shape shape, row_writer_options style,
                              oriel_error *err);
void row_printer_close(row_printer *p); /* Also one that is only zeroed. */

oriel_status row_printer_add(row_printer *p, const value *cells, bool is_deleted, oriel_error *err);
/* The same, from a JSON array with an item for each column. */
oriel_status row_printer_add_json(row_printer *p, const json *cells, bool is_deleted,
                                  oriel_error *err);

/* A table holds back its first rows until one of these. */
oriel_status row_printer_flush(row_printer *p, oriel_error *err);
oriel_status row_printer_finish(row_printer *p, oriel_error *err);
