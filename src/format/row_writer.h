/* row_writer.h - Rows as text for people and their tools. A writer only fills a buffer. */
#pragma once

#include "format/record.h"

/* Stored by number: add only. */
typedef enum output_format { OUTPUT_TABLE, OUTPUT_JSON, OUTPUT_CSV, OUTPUT_RECORDS } output_format;

typedef struct row_writer_options {
    output_format format;
    const char *topic;    /* Records: the name in each line. */
    char delimiter;       /* CSV; 0 is a comma. */
    bool exact_csv;       /* Leave alone a string that a spreadsheet would run as a formula. */
    bool colour;          /* Table. */
    size_t screen_width;  /* That a table should fit in; 0 if there is no screen. */
    bool is_for_terminal; /* Then no format passes a control character on. */
} row_writer_options;

typedef struct row_writer row_writer;

/* `format` must outlive the writer. */
oriel_status row_writer_new(const record_format *format, const row_writer_options *options,
                            row_writer **out, oriel_error *err);
void row_writer_free(row_writer *writer); /* Accepts NULL. */

/* Appends what a later writer needs in order to go on with the same output. */
void row_writer_save(const row_writer *writer, buffer *out);
/* For a new writer. ORIEL_MISUSE if its rows would not fit under those of the saved one. */
oriel_status row_writer_load(row_writer *writer, slice saved, oriel_error *err);

/* A table holds back its first rows, to size its columns by them. */
oriel_status row_writer_write(row_writer *writer, const batch *rows, buffer *out, oriel_error *err);
/* Appends whatever is held back. */
oriel_status row_writer_flush(row_writer *writer, buffer *out, oriel_error *err);
/* Flushes and ends the output. With no rows, CSV and a table still get their header. */
oriel_status row_writer_finish(row_writer *writer, buffer *out, oriel_error *err);
