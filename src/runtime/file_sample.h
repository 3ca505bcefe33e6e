/* file_sample.h - The first records of a file for which no columns are declared. */
#pragma once

#include "base/json.h"
#include "format/csv_fields.h"
#include "format/file_dialect.h"
#include "io/line_reader.h"

/* Its text is UTF-8, whatever the file's encoding. */
typedef struct sample_record {
    uint64_t line;           /* On which it starts, from 1. */
    const json *object;      /* Of JSON. */
    const csv_field *fields; /* Of CSV: dialect.field_count of them. See field_text.h. */
} sample_record;

typedef struct file_sample {
    file_dialect dialect;   /* The file is CSV if its framing is FRAME_CSV, and otherwise JSON. */
    const csv_field *names; /* As many as the fields, trimmed. NULL unless there is a header. */
    size_t header_line;
    char rival_delimiter; /* As in file_top.h. */
    sample_record *records;
    size_t record_count;
    size_t unreadable_count; /* Records that are left out: malformed, or of another shape. */
} file_sample;

/* Samples the records in about the first `size` bytes of text; an empty file has none. The kind of
 * file is told by `path`, or else by the text. A pipe is waited on until it has given a record and
 * then paused. The sample lives in `a`.
 *
 * `reader` must be newly opened. It loses nothing, so a pipe can then be fed from it: see `opened`
 * in file_input. */
oriel_status file_sample_take(line_reader *reader, const char *path, size_t size,
                              stated_header header, arena *a, file_sample *out, oriel_error *err);
