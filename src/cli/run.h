/* run.h - One oriel run, and the steps that it takes wherever its records come from. */
#pragma once

#include <pthread.h>

#include "cli/bindings.h"
#include "cli/summary.h"
#include "io/registry/trial.h"
#include "runtime/stored_engine.h"

typedef struct run {
    arena arena;
    run_options options;
    stored_engine stored; /* If the options ask for that. */
    engine *engine;
    registry_link registry;
    trial_registry trial; /* For the commands that only look. */
    pthread_t thread;
    script script;
    bindings bindings;
    output *outputs; /* For each of the bindings'. */
    size_t output_count;

    run_state state;
    progress bar;
    uint64_t unreadable_count, ahead_count; /* Of the notices so far. */
    bool has_advised_on_types;
    uint64_t resumed_count; /* Of the records that earlier runs read. */
    int64_t started_ms, next_interim_ms;
    run_counts interim_counts; /* As last reported. */
} run;

/* An engine's on_notice, whose context is a run. */
void run_notice(void *context, const notice *n);

/* Gives each bound output its rows. Touches no file. */
oriel_status run_attach_outputs(run *r, oriel_error *err);

/* Catches the signals to stop, and starts the progress bar. */
void run_begin(run *r);
/* Between batches: flushes live outputs, shows progress, and does the next. */
oriel_status run_attend(run *r, const feed_progress *feed, oriel_error *err);
/* Changes `state` if a signal has come, or if nobody reads the output any more. */
void run_notice_reasons_to_stop(run *r);

oriel_status run_close_outputs(run *r, oriel_error *err);
void run_abort_outputs(run *r);

/* Gives account of a run that has begun, and that ended with `status`. Returns that status, or else
 * its own. */
oriel_status run_end(run *r, oriel_status status, oriel_error *err);

/* run_files.c */
#define FILES_SESSION_NAME "files" /* In a data directory. */
/* Feeds the queries from the input files, through to the account. */
oriel_status run_on_files(run *r, oriel_error *err);

/* run_kafka.c */
/* The same, on a broker's topics. */
oriel_status run_on_kafka(run *r, oriel_error *err);
