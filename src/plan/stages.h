/* stages.h - Cuts a plan wherever rows must move to another partition before they meet state. */
#pragma once

#include "plan/plan.h"

/* What the senders' time is to the stage that gets their rows. */
typedef enum exchange_time {
    TIME_LIMITS, /* Its own rows move its time, but not past a sender that is behind. */
    TIME_LEADS, /* The same, and the senders' time moves it too, though they have no rows for it. */
    TIME_BINDS, /* Its time is the least of the senders', even of those that have caught up. */
} exchange_time;

/* How the rows of one stage reach the next. */
typedef struct plan_exchange {
    const plan_node *node; /* A projection that has the key: one stage's root, another's input. */
    bool is_broadcast;     /* Every partition gets every row: the right of a foreign-key join. */
    /* A source that the next stage reads directly, and whose way of placing keys the rows must
     * follow; or NULL if any way will do. */
    const source_def *partner;
    exchange_time time;
} plan_exchange;

/* Stage i writes to exchange i, but for the last, which gives the plan's rows. Each comes after
 * those that it reads. */
typedef struct staged_plan {
    plan_stage *stages;
    plan_exchange *exchanges;
    size_t stage_count;
} staged_plan;

oriel_status plan_cut(const plan *p, arena *a, staged_plan *out, oriel_error *err);

/* How many of a stage's nodes keep state. */
size_t stage_count_stateful(const plan_stage *stage);
