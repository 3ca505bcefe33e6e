/* tracer.h - The observer that gathers a trace. */
#pragma once

#include "cli/inspect/names.h"
#include "cli/inspect/trace.h"
#include "state/key_table.h"
#include "state/timeline.h"

typedef struct timed_record {
    int64_t time_ms;
    traced_record *record;
} timed_record;

/* A key that has traced records. */
typedef struct followed_key {
    size_t number;
    timeline records; /* Of timed_record. */
    timeline starts;  /* Under EMIT CHANGES, of the windows that are known to have taken any. */
} followed_key;

/* The record that the operator is working on. */
typedef struct record_in_hand {
    bool is_there;
    bool has_passed;       /* The filter. */
    traced_record *traced; /* Or NULL. */
    buffer key;
    int64_t time_ms;
    int64_t last_match_ms;
} record_in_hand;

typedef struct tracer {
    trace *trace;
    const subject *subject;
    arena *arena;
    namer namer;
    key_table keys; /* Of followed_key. */

    uint64_t moment_count;
    int64_t stream_time_ms;
    buffer clock_setter; /* The name of the record that set it, unless that is traced. */
    record_in_hand hand;
    int64_t next_closing_ms; /* No window closes before this. */
} tracer;

/* trace.c */
/* NULL if the key has no traced record. */
followed_key *tracer_find_key(const tracer *t, slice key);
/* Names the present, to be kept. */
oriel_status tracer_now(tracer *t, const observation *o, moment *out, oriel_error *err);

/* trace_windows.c */
void window_set_add(window_set *set, window_bounds bounds);
/* Keeps the window of an observation, which took `r`. */
oriel_status tracer_add_window(tracer *t, const observation *o, const traced_record *r,
                               traced_window **out, oriel_error *err);
void tracer_note_closed_hops(const tracer *t, traced_record *r);
oriel_status tracer_see_window(tracer *t, const observation *o, oriel_error *err);
/* Closes the windows that the observation's stream time has reached. */
oriel_status tracer_close_due(tracer *t, const observation *o, oriel_error *err);
void tracer_sort_windows(tracer *t);

/* trace_join.c */
oriel_status tracer_begin_join(tracer *t, const observation *o, traced_record *r, oriel_error *err);
void tracer_see_match(tracer *t, const observation *o);
