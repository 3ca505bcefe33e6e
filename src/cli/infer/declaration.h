/* declaration.h - The CREATE STREAM for a file, worked out from a sample of it. */
#pragma once

#include "cli/run_options.h"
#include "io/line_reader.h"

/* An argument of the form [NAME=]FILE. */
typedef struct named_path {
    const char *name; /* Or NULL. */
    const char *path;
} named_path;

/* For a NAME that is not declared: it is one unless there is such a file or directory. */
oriel_status named_path_split(const char *argument, arena *a, named_path *out, oriel_error *err);

/* What SQL can call a file without quotes, if anything: its name up to the first dot, with _ for
 * each run of other characters. Empty if it has no name, like a pipe. NULL for want of memory. */
const char *stream_name_of_file(const char *path, arena *a);

typedef struct declaration_request {
    const char *name; /* The stream's, as SQL holds it. */
    const char *path;
    const char *time_path; /* As --time has it, or NULL. */
    const run_options *options;
} declaration_request;

typedef struct declaration {
    const char *sql;         /* Whole lines. NULL if the file has no records. */
    const char *time_advice; /* If no time was asked for: see time_field_advice. */
    size_t record_count;     /* That the columns were inferred from; 0 for a log. */
} declaration;

/* `reader` is newly opened on the path, and loses nothing. The result lives in `a`. Warnings are
 * printed. */
oriel_status declaration_infer(const declaration_request *request, line_reader *reader, arena *a,
                               declaration *out, oriel_error *err);
/* Returns ORIEL_BAD_DATA. */
oriel_status declaration_refuse_empty(const char *path, oriel_error *err);

/* The FIELD of the --time [NAME=]FIELD that is for a stream, or NULL. */
const char *time_path_for(const run_options *options, const char *stream_name);
