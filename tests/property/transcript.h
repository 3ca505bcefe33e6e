/* transcript.h - All that an engine gave, as text, so that two runs compare byte for byte.
 *
 * For each topic that was written, in the order of their names, it holds the records in the form
 * of record_json.h, one to a line. A line of counts for each query follows. */
#pragma once

#include "base/buffer.h"
#include "runtime/engine.h"

/* Gives an engine its input. */
typedef oriel_status engine_feeder(engine *e, const void *input, oriel_error *err);

typedef struct run_plan {
    const char *script;
    size_t batch_rows;
    cpu_features cpu;
    uint64_t hash_seed;
    engine_feeder *feed;
    const void *input;
    bool finishes; /* Whether the end of the input closes all windows. */
} run_plan;

/* Runs the plan on a new engine. If that fails, the transcript's last line says why. */
oriel_status transcript_of_run(const run_plan *wanted, buffer *out);

/* The line that a query's counts have. */
void transcript_append_counts(buffer *out, uint64_t late_records, uint64_t keyless_records);

/* Shows on standard error where two transcripts first differ. */
void transcript_print_difference(slice expected, slice actual);
