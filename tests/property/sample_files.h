/* sample_files.h - Seeded input files, as untidy as real ones.
 *
 * A record has the fields k (text), ts (milliseconds), v (an integer), amount (a double whose sum
 * depends on the order of adding) and note (text of any length). Any but ts may be null, and a few
 * lines are unreadable. */
#pragma once

#include <limits.h>

#include "traffic.h"

typedef enum sample_format { SAMPLE_JSON, SAMPLE_CSV } sample_format;

typedef struct sample_file {
    char path[PATH_MAX];
} sample_file;

/* Writes a new temporary file. */
void sample_file_create(sample_file *file, sample_format format, const traffic *t, uint64_t *seed);
void sample_file_remove(const sample_file *file);
