/* line_decoder.h - The lines of a file to rows. A line is a whole record: KEY columns come from it
 * too, and so may WINDOWSTART, WINDOWEND and _deleted, so that what a row_writer wrote reads back.
 */
#pragma once

#include "base/cpu.h"
#include "format/file_top.h"
#include "format/missing_columns.h"

/* How one file is laid out: JSON Lines, CSV with or without a header, bare values or records.
 * Immutable, so threads may share it. */
typedef struct line_layout line_layout;

/* Works the layout out from the file's name, less any compression suffix, and its top. The layout
 * lives in `a`. A header that cannot be used is ORIEL_BAD_DATA. */
oriel_status line_layout_new(const record_format *format, slice file_name, const file_top *top,
                             arena *a, const line_layout **out, oriel_error *err);
/* Whether lines carry a record's timestamp. If not, decoding leaves `times_ms` unset. */
bool line_layout_has_times(const line_layout *layout);
/* What the user should hear, such as a column that the header lacks. NULL after the last. */
const char *line_layout_warning(const line_layout *layout, size_t number);
/* A sentence to append if no record can be read, where the first shows why. Else empty. */
const char *line_layout_advice(const line_layout *layout);
/* The columns that the first record of JSON has no member for. A later one may. */
const missing_columns *line_layout_unseen(const line_layout *layout);

/* Cuts `text`, which ends in a newline and is padded, into its lines. Each stops before its
 * newline, and keeps a carriage return. The array lives in `a`. */
oriel_status lines_split(slice text, cpu_features cpu, arena *a, slice **lines, size_t *count,
                         oriel_error *err);
/* Whether a line holds only white space. */
bool line_is_blank(slice line);
/* Whether it holds only that and delimiters, as a spreadsheet saves an empty row. */
bool line_is_empty_row(slice line, char delimiter);

typedef struct line_decoder line_decoder; /* Belongs to one thread. */

/* `wanted` is as for record_decoder_new. */
oriel_status line_decoder_new(const line_layout *layout, const bool *wanted, cpu_features cpu,
                              line_decoder **out, oriel_error *err);
void line_decoder_free(line_decoder *decoder); /* Accepts NULL. */

/* As record_decode. A blank line, or an empty row under a header, gives neither a row nor a
 * problem. */
oriel_status line_decode(line_decoder *decoder, const slice *lines, size_t count, arena *scratch,
                         decoded *out, oriel_error *err);

/* Whether any record of JSON that it has decoded had a member for a column, even a null one. */
bool line_decoder_has_met(const line_decoder *decoder, size_t column);
