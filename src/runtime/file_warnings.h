/* file_warnings.h - What the user is told about files that can be read, but perhaps not as they
 * were meant. Each thing is said once for a file. */
#pragma once

#include "runtime/file_source.h"

typedef struct file_warnings {
    engine *engine;
    const file_source *source;
    bool has_warned_of_time;

    /* The rest is about the file at hand. */
    bool has_warned_of_topics, has_warned_of_encoding, has_warned_of_columns;
    bool has_warned_of[DOUBT_COUNT];
    size_t record_count; /* Of those that could be read. */
    bool is_in_array;    /* The file is one, and its text so far lacks the closing bracket. */
    bool **is_found;     /* For each reader, and each of its layout's unseen columns. */
} file_warnings;

oriel_status file_warnings_init(file_warnings *w, engine *e, const file_source *source, arena *a,
                                oriel_error *err);

/* These are for the first chunk of a file, for each of lines, and for the one that ends it. */
void warn_of_layouts(file_warnings *w, const input_file *file);
oriel_status warn_of_records(file_warnings *w, const chunk *c, const round_origin *origin,
                             oriel_error *err);
oriel_status warn_of_end(file_warnings *w, const chunk *c, oriel_error *err);
