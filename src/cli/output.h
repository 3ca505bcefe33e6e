/* output.h - Rows on their way to one file, or to standard output.
 *
 * The file is not touched before its first row, flush or close. So a run that fails at once, on a
 * wrong input for example, leaves the last run's result as it was. */
#pragma once

#include "cli/progress.h"
#include "cli/run_options.h"
#include "io/output_file.h"

typedef struct output {
    const char *path;
    uint64_t row_count;
    bool is_abandoned; /* Standard output, and its reader has gone. That is no failure. */

    row_writer *writer;
    output_file *file;
    output_extent start; /* What it keeps of an earlier run's file. */
    progress *bar;       /* Set if the file is a terminal, which the bar has to share. */
} output;

/* How rows are to be written to `path`: by its extension, or else as the options say. */
row_writer_options output_style(const char *path, const run_options *options);

/* `format` may be NULL if only text will be written. End with output_close or output_abort. */
oriel_status output_init(output *out, const char *path, const record_format *format,
                         const row_writer_options *style, progress *bar, oriel_error *err);

/* The function of a row_sink whose context is an output. */
oriel_status output_write(void *context, const batch *rows, oriel_error *err);
oriel_status output_flush(output *out, oriel_error *err);

/* As output_file_settle, but does not touch a file that has had no row. */
oriel_status output_settle(output *out, output_extent *extent, oriel_error *err);

/* Ends the rows, adds `trailer` unless it is NULL, and closes the file. */
oriel_status output_close(output *out, const char *trailer, oriel_error *err);
/* After a failure: saves what rows it can, and creates no file. Does nothing once closed. */
void output_abort(output *out);
