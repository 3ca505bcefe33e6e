/* stage_time.h - How far time may go in one stage of a slot, and what moves it besides records:
 * the stages that send to it, the queries that write its sources, and the clock. */
#pragma once

#include "runtime/kafka/writer_watch.h"

/* How far the records of an input have got. */
typedef struct standing {
    int64_t time_ms;
    pace pace;
} standing;

typedef struct input_time {
    int64_t latest_ms;  /* Of its records, and of its senders' marks. */
    standing *senders;  /* Of a repartition topic, one for each partition. */
    exchange_time rule; /* Of a repartition topic. */
    writer_watch watch; /* Of a source. */
} input_time;

/* Start from the members up to `high_ms`. */
typedef struct stage_time {
    const job *job;
    inlet *inlets;
    size_t inlet_count;
    int64_t high_ms; /* The latest time that it has seen, or heard of from a sender. */

    input_time *inputs; /* For each inlet. */
    pacer pacer;
    bool can_idle;
    int64_t limit_ms; /* That stream time may not pass. */
    int64_t lead_ms;  /* That it has reached, with or without records; or -1. */
} stage_time;

oriel_status stage_time_open(stage_time *t, arena *a, oriel_error *err);

/* For the records that the inlets have taken, and not yet passed. */
void stage_time_hear(stage_time *t);

/* Sets `limit_ms` and `lead_ms` anew, when all the records taken have been passed. */
oriel_status stage_time_update(stage_time *t, oriel_error *err);

/* Only the inputs that are behind hold its time back. */
standing stage_time_standing(const stage_time *t);
