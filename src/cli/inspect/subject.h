/* subject.h - The windows that trace and lateness look at: one step of one query. */
#pragma once

#include "cli/script.h"

/* An aggregation with a window, or a join of two streams. */
typedef struct subject {
    const script_query *query;
    const plan_node *node;
    const char *name;          /* As --query takes it. */
    const window_plan *window; /* NULL for a join. */
    window_kind kind;          /* WINDOW_NONE for a join. */
    int64_t grace_ms;
    const time_zone *zone; /* NULL unless the window names one. */
} subject;

typedef struct subject_list {
    subject *items;
    size_t count;
    const subject *chosen;
} subject_list;

/* Lists those of a script, in its arena, and chooses the one that --query names or else the last.
 * If there is none, that is ORIEL_MISUSE. */
oriel_status subjects_find(const script *s, subject_list *out, oriel_error *err);

/* "Tumbling windows of 5 minutes, grace 1 minute, EMIT FINAL" */
void subject_append_title(buffer *out, const subject *s);
/* A sentence on which query is shown, and another on how to choose if there is a choice. */
void subjects_append_choice(buffer *out, const script *s, const subject_list *list);

/* The stream on one side of a join. */
const char *subject_side_name(const subject *s, join_side side);
