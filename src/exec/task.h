/* task.h - Runs a plan, or one stage of it, over one partition of its sources.
 *
 * A task belongs to one thread and owns its state. It opens nothing, takes no lock and reads no
 * clock. What it gives depends on its rows and their order, never on how they are cut into steps.
 */
#pragma once

#include "exec/observer.h"
#include "exec/time_jump.h"
#include "state/store.h"

typedef struct task task;

typedef struct task_counts {
    uint64_t late_records;
    uint64_t keyless_records;
    uint64_t row_errors;
} task_counts;

typedef struct task_options {
    const plan_stage *stage; /* NULL for the whole plan. */
    size_t batch_rows; /* The most rows that a stateful operator gathers before passing them on. */
    uint64_t seed;
    row_sink sink;      /* Gets the plan's rows during a step, in as many batches as it takes. */
    row_sink late_sink; /* The same for the late records of a plan that gives them. */
    task_counts *counts;
    /* Whether task_advance_time and task_given_ms are wanted, even if the plan does not ask. */
    bool tracks_time;
    bool takes_time;   /* The same, but task_given_ms need be right only after task_advance_time. */
    bool weighs_state; /* Its bytes are counted for task_measure, even with no memory limit. */
    /* Told the first time that each expression fails on a row, with the sink's context. */
    oriel_status (*on_row_error)(void *context, const expr *where, const char *cause,
                                 oriel_error *err);
    /* Optional, with the same context: appends where the record of that cause came from. */
    void (*describe_cause)(void *context, uint64_t cause, buffer *out);
    observer observer;
} task_options;

/* The plan must outlive the task. */
oriel_status task_new(const plan *p, const task_options *options, task **out, oriel_error *err);
void task_free(task *t); /* Accepts NULL. */

/* Takes a batch, or NULL, for each of the inputs. Rows are taken in order of their causes; on a
 * tie, a later input's go first. */
oriel_status task_step(task *t, const batch *const *inputs, int64_t now_ms, oriel_error *err);

/* Holds stream time back from the next step on: it will not pass `limit_ms`, whatever the rows say.
 * When the limit rises, time catches up in the next step, which needs no rows for that. */
void task_limit_time(task *t, int64_t limit_ms);

/* Between steps: moves stream time as a record of that time would. The rows get `cause`. */
oriel_status task_advance_time(task *t, int64_t time_ms, uint64_t cause, oriel_error *err);

/* The latest time that its windows have seen, or -1. */
int64_t task_latest_ms(const task *t);

/* How far the time of its output has got since it was made, or -1. It needs a plan with an idle
 * timeout, or `tracks_time`. For a windowed table, this is a window_promise_ms. */
int64_t task_given_ms(const task *t);

/* A window is one key's window in an aggregate; joins and kept tables have only bytes. Under EMIT
 * FINAL, windows that overlap are put together only as they close, so what is counted is what they
 * are made from: each pane of a hopping window, and each timestamp of a sliding one.
 *
 * The count includes evicted keys. It is exact for tumbling windows, and for the others while all
 * keys are in memory and there are at most MOST_KEYS_MEASURED; else it is scaled up from those. */
typedef struct task_size {
    uint64_t open_windows;
    uint64_t state_bytes; /* In memory. It needs a memory limit or `weighs_state`, and is else 0. */
} task_size;

/* Between steps. */
task_size task_measure(const task *t);

/* The jump that has made most of its records late. */
const time_jump *task_worst_jump(const task *t);

/* Gives the changes that EMIT CHANGES EVERY holds. */
oriel_status task_let_go(task *t, uint64_t cause, oriel_error *err);

/* Closes every window, as if stream time had gone to infinity. The rows get `cause`. */
oriel_status task_finish(task *t, uint64_t cause, oriel_error *err);

typedef struct row_search {
    const value *key;       /* One for each key column. */
    int64_t from_ms, to_ms; /* Of the windows' starts, both included. */
    size_t most_windows;    /* Of each key, the earliest first. 0 is for all. */
    /* If set, it finds the next few keys in place of `key`, and moves on. It is 0 at the start and
     * again at the end. A key that is there throughout is found once. Nothing may be evicted. */
    uint64_t *cursor;
} row_search;

/* Between steps, for a plan that materializes a table: gives those of its rows to the sink. */
oriel_status task_look_up(task *t, const row_search *search, oriel_error *err);

/* Gives a task its storage, before its first step, and takes up the state that is there. Fails
 * with ORIEL_MISUSE, naming the difference, if that is the state of a plan too unlike this one.
 * The task keeps a copy of `storage` and of its prefix. */
oriel_status task_restore(task *t, const task_storage *storage, oriel_error *err);

/* Makes only that check. */
oriel_status task_check_stored(const plan *p, const task_storage *storage, oriel_error *err);

/* Writes what has changed to the task's store, between steps. A task that is restored from that
 * goes on exactly as this one does. */
oriel_status task_save(task *t, oriel_error *err);
