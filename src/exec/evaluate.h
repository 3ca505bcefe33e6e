/* evaluate.h - Computes an expression for the rows of a batch, a whole column at a time. */
#pragma once

#include "exec/task.h"

/* What a task keeps for one expression. */
typedef struct expr_site {
    void *cache; /* As in fn_call. */
    void (*release_cache)(void *cache);
    uint64_t random; /* Its own, so that what a row draws does not depend on batch size. */
    bool has_failed;
} expr_site;

/* What all of a task's expressions and operators share. */
typedef struct task_context {
    task_options options;
    expr_site *sites;
    size_t site_count;
    int64_t now_ms;
    int64_t time_limit_ms; /* That stream time may not pass. */
    bool has_marks;        /* Batches may hold time marks. */
    bool marks_closings;   /* Windows leave one when they close, even if records close them. */
    bool keeps_time;       /* A record that is removed leaves one. */
    bool is_advancing;     /* The runtime is moving time, and no record. */
    value parameters[EXPR_MAX_PARAMETERS]; /* Of the lambdas that are being applied. */
} task_context;

oriel_status task_context_init(task_context *context, const plan *p, const task_options *options,
                               oriel_error *err);
void task_context_release(task_context *context);

/* Sets *out to a column with a value at the place of each row. It may be one of the batch's own,
 * and otherwise lives in `scratch`. It holds error values only if `e` does not catch them. */
oriel_status evaluate(task_context *context, const expr *e, const batch *rows, arena *scratch,
                      value **out, oriel_error *err);
