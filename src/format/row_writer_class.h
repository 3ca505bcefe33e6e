/* row_writer_class.h - What an output format is. For use inside this folder. */
#pragma once

#include "base/wire.h"
#include "format/row_writer.h"

typedef struct row_writer_class row_writer_class;

/* The head of each format's own writer. */
struct row_writer {
    const row_writer_class *kind;
    arena arena; /* Lives as long as the writer. */
    const record_format *format;
    row_writer_options options;
    size_t *shown; /* The columns to show, as indexes in a batch. */
    size_t shown_count;
};

/* The caller checks `out` for exhaustion. All after `write` may be NULL. A format with a header has
 * `save` and `load`; the caller checks `in` for damage. */
struct row_writer_class {
    size_t size; /* Of the format's writer, which starts zeroed but for its head. */
    oriel_status (*open)(row_writer *writer, oriel_error *err);
    oriel_status (*write)(row_writer *writer, const batch *rows, buffer *out, oriel_error *err);
    void (*flush)(row_writer *writer, buffer *out);
    void (*finish)(row_writer *writer, buffer *out); /* Follows a flush. */
    void (*release)(row_writer *writer);             /* Also after `open` has failed. */
    void (*save)(const row_writer *writer, buffer *out);
    oriel_status (*load)(row_writer *writer, wire_reader *in, oriel_error *err);
};

extern const row_writer_class table_output_class, json_output_class, csv_output_class,
    records_output_class;

static inline const column_def *shown_column(const row_writer *writer, size_t i) {
    return schema_column(&writer->format->schema, writer->shown[i]);
}
