/* crash_trial.h - Runs a task twice over the same records: unbroken and with no storage, and then
 * with commits and crashes at random points. Both runs must give the same bytes.
 *
 * The query is a bare SELECT over the streams A, B and C and the tables T, U and W. All have the
 * key K STRING, and the columns V BIGINT, D DOUBLE, N DECIMAL(30, 2), S STRING, L ARRAY<BIGINT> and
 * F STRING, which holds a key. */
#pragma once

#include "traffic.h"

typedef struct crash_trial {
    const char *sql;
    traffic traffic;
    int64_t key_variety; /* Each key of the traffic stands for this many. */
    int64_t text_bytes;  /* The most that S has. */
    int64_t step_rows;   /* The most that one step takes. */
    size_t memory_limit; /* Of the run that crashes, most of the time. */
    bool uses_database;  /* And not stores in memory. */
    bool limits_time;    /* Stream time is held back, as behind a repartition. */
    bool state_runs_out; /* Nothing is kept once all windows are closed. */
} crash_trial;

typedef struct crash_report {
    size_t crash_count;
    size_t output_bytes;
    size_t most_stored_bytes; /* At any commit. */
} crash_report;

/* Describes the case before it returns false. */
bool crash_trial_passes(const crash_trial *t, uint64_t seed, crash_report *out);
