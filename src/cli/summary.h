/* summary.h - The account of a run: what was read and written, and all that was left out. */
#pragma once

#include "cli/output.h"
#include "cli/script.h"

typedef enum run_state {
    RUN_GOING,
    RUN_FINISHED,
    RUN_INTERRUPTED, /* By a signal. */
    RUN_ABANDONED,   /* By the reader of its only output. */
    RUN_FAILED,
} run_state;

typedef struct run_counts {
    uint64_t records_read, records_unreadable, records_too_far_ahead, records_late, records_keyless;
    uint64_t rows_written, row_errors;
} run_counts;

typedef struct summary {
    const script *script;
    const output *outputs;
    size_t output_count;
    run_state state;
    int64_t elapsed_ms;
    uint64_t resumed_count; /* Of the records read, those that earlier runs read. */
} summary;

run_counts summary_count(const summary *s);
/* Whether one record is to blame for most of those that were late in a query. */
bool summary_blames_jump(const query_info *info);
/* Whether a query with windows is running, and the end of the input has not closed them. */
bool summary_has_open_windows(const summary *s);

/* For people, on standard error. While the run is going it is a single line. */
void summary_print(const summary *s);
/* For programs: replaces the file with one line of JSON. */
oriel_status summary_write_json(const summary *s, const char *path, oriel_error *err);
