/* observer.h - What a window operator tells about its work, record by record, to one who asks. */
#pragma once

#include "plan/plan.h"

typedef enum observation_kind {
    /* A record has arrived, and stream time counts it. What it closes is told next, and then what
     * becomes of it. The bounds are those of its window_last_chance; in a join, the times of the
     * other side that it matches. */
    OBSERVED_RECORD,
    OBSERVED_LATE,  /* That record is counted as late. */
    OBSERVED_MATCH, /* That record of a join matches the other side's at `time_ms`. */
    OBSERVED_TIME,  /* Stream time has moved with no record that could enter a window. */
    /* A window gives a row, before any HAVING: under EMIT FINAL because it closes, and else because
     * that record has changed or made it. */
    OBSERVED_WINDOW,
    OBSERVED_MERGED, /* Under EMIT CHANGES, that record replaces this session. */
} observation_kind;

typedef struct observation {
    observation_kind kind;
    const plan_node *node; /* A NODE_AGGREGATE with a window, or a NODE_STREAM_JOIN. */
    uint64_t cause;
    int64_t stream_time_ms; /* INT64_MAX once the input has ended. */

    /* The rest are not for OBSERVED_TIME. */
    slice key; /* For key_decode. */
    int64_t time_ms;
    window_bounds bounds;
    int64_t closing_ms; /* The least stream time at which those bounds are closed. */
    join_side side;
} observation;

/* `see` is NULL if nobody asks. It must copy what it keeps. */
typedef struct observer {
    oriel_status (*see)(void *context, const observation *o, oriel_error *err);
    void *context;
} observer;

/* The columns of an observation's key. */
static inline column_list observed_key_columns(const plan_node *node) {
    if (node->kind == NODE_AGGREGATE) return node->aggregate.key;
    column_list key = node->join.keys[SIDE_LEFT];
    key.count = node->join.compared_count;
    return key;
}
