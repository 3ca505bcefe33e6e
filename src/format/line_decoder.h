/* line_decoder.h - The lines of a file to rows. A line is a whole record: KEY columns come from it
 * too, and so may WINDOWSTART, WINDOWEND and _deleted, so that what a row_writer wrote reads back.
 */
#pragma once

#include "base/cpu.h"
#include "format/record.h"

/* How one file is laid out: JSON Lines, CSV with or without a header, bare values or records.
 * Immutable, so threads may share it. */
typedef struct line_layout line_layout;

/* Works the layout out from the file's name, less any compression suffix, and its first line that
 * is not blank. The layout lives in `a`. A header that cannot be used is ORIEL_BAD_DATA. */
oriel_status line_layout_detect(const record_format *format, slice file_name, slice first_line,
                                arena *a, const line_layout **out, oriel_error *err);
/* Whether the first line names the columns, and so is no record. */
bool line_layout_has_header(const line_layout *layout);
/* Whether lines carry a record's timestamp. If not, decoding leaves `times_ms` unset. */
bool line_layout_has_times(const line_layout *layout);
/* Something the user should hear, such as a column that the header lacks, or NULL. */
const char *line_layout_warning(const line_layout *layout);

/* Cuts `text`, which ends in a newline and is padded, into its lines. Each stops before its
 * newline, and keeps a carriage return. The array lives in `a`. */
oriel_status lines_split(slice text, cpu_features cpu, arena *a, slice **lines, size_t *count,
                         oriel_error *err);
/* Whether a line holds only white space. */
bool line_is_blank(slice line);

typedef struct line_decoder line_decoder; /* Belongs to one thread. */

/* `wanted` is as for record_decoder_new. */
oriel_status line_decoder_new(const line_layout *layout, const bool *wanted, cpu_features cpu,
                              line_decoder **out, oriel_error *err);
void line_decoder_free(line_decoder *decoder); /* Accepts NULL. */

/* As record_decode. A blank line gives neither a row nor a problem. */
oriel_status line_decode(line_decoder *decoder, const slice *lines, size_t count, arena *scratch,
                         decoded *out, oriel_error *err);
