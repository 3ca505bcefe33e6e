/* stage_run.h - One stage of one slot at work: its inlets, its task, and how far time may go. */
#pragma once

#include "runtime/kafka/inlet.h"
#include "runtime/kafka/outlet.h"

/* Start from the members up to `high_ms`. */
typedef struct stage_run {
    workplace *place;
    size_t number;
    int partition;
    inlet *inlets;
    outlet *outlet;  /* For the last stage. The others have `writer`. */
    int64_t high_ms; /* The latest time that it has seen, or heard of from a sender. */

    size_t inlet_count;
    struct intake *intakes; /* For each inlet. */
    const batch **batches;
    exchange_writer writer;
    task *task;
    uint64_t next_cause;
    int64_t limit_ms;
    arena scratch;
} stage_run;

/* `storage` is NULL for a job that has no state. */
oriel_status stage_run_open(stage_run *s, const task_storage *storage, arena *a, oriel_error *err);
void stage_run_close(stage_run *s);

/* Takes what has arrived through the task, and sets *has_worked if anything had. */
oriel_status stage_run_step(stage_run *s, bool *has_worked, oriel_error *err);

/* Whether it has taken all that there is in a run that has an end. */
bool stage_run_has_ended(const stage_run *s);

/* Sends what must go with a commit: its progress, or the rows in its cache. */
oriel_status stage_run_flush(stage_run *s, oriel_error *err);
