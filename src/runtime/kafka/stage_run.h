/* stage_run.h - One stage of one slot at work: its inlets, its task, and its time. */
#pragma once

#include "runtime/kafka/outlet.h"
#include "runtime/kafka/stage_time.h"

/* Start from the members up to `time`, and from its `high_ms`. */
typedef struct stage_run {
    workplace *place;
    size_t number;
    int partition;
    inlet *inlets;
    outlet *outlet;      /* For the last stage. The others have `writer`. */
    outlet *late_outlet; /* For the one that turns records away. */
    stage_time time;

    size_t inlet_count;
    batch *intakes; /* For each inlet. */
    const batch **batches;
    exchange_writer writer;
    task *task;
    uint64_t next_cause;
    int64_t limit_ms, advanced_ms; /* As the task was last told. */
    bool has_acted;                /* On time alone, since the last flush. */
    bool has_let_go;               /* At the end of its input. */
    arena scratch;
} stage_run;

/* `storage` is NULL for a job that has no state. */
oriel_status stage_run_open(stage_run *s, const task_storage *storage, arena *a, oriel_error *err);
void stage_run_close(stage_run *s);

/* Takes what has arrived through the task, and sets *has_worked if anything had. */
oriel_status stage_run_step(stage_run *s, bool *has_worked, oriel_error *err);

/* Whether it has taken all that there is in a run that has an end. */
bool stage_run_has_ended(const stage_run *s);

/* How far the time of its output has got. */
standing stage_run_given(const stage_run *s);

/* Sends what must go with a commit: its progress, or the rows in its cache. */
oriel_status stage_run_flush(stage_run *s, oriel_error *err);
