/* trace.h - What became of some records, and of the windows that took them.
 *
 * A trace keeps the first records that pass its filter, and follows their windows to the end of the
 * input. Of all other records it keeps only counts. Its texts are printable. */
#pragma once

#include "cli/inspect/inspection.h"

enum { MOST_LISTED = 3 };

typedef struct trace_filter {
    const char *key;        /* As name_key gives it, or NULL for any. */
    int64_t from_ms, to_ms; /* `to_ms` is the first time that is left out. */
    size_t limit;
} trace_filter;

/* Any number of windows, of which only the oldest few and the newest are kept. */
typedef struct window_set {
    uint64_t count;
    window_bounds oldest[MOST_LISTED], newest;
} window_set;

/* When a record arrived, or stream time moved without one. */
typedef struct moment {
    uint64_t number; /* Rises from each to the next. */
    int64_t stream_time_ms;
    const char *name; /* Of the input record that caused it. */
    const char *key;  /* NULL if no record arrived. */
    int64_t time_ms;
    bool is_traced; /* It is the arrival of one of the trace's records. */
} moment;

typedef struct traced_window traced_window;
typedef struct traced_record traced_record;

/* What a record of a join found on the other side when it arrived. */
typedef struct join_outcome {
    uint64_t match_count;
    const traced_record *partners[MOST_LISTED]; /* The first matches that are traced. */
    size_t partner_count;
    size_t missed_count;         /* Traced records within its bounds that it did not match, */
    const traced_record *missed; /* and the oldest of them. */
} join_outcome;

struct traced_record {
    moment arrival;
    size_t key_number;         /* The same for equal keys. */
    window_bounds last_chance; /* This and the next two are as the observer gives them. */
    int64_t closing_ms;
    join_side side;
    bool is_late;
    const char
        *clock_setter; /* If it is late: the untraced record that set stream time, or NULL. */

    window_set taken_by; /* Under EMIT CHANGES, a session as it was then. */
    window_set closed;   /* The hopping windows that hold its time, but had closed. */
    window_set replaced; /* The sessions that it joined, under EMIT CHANGES. */
    join_outcome join;
    traced_window *window; /* Its session, or its own window in a join. */
};

struct traced_window {
    const traced_record *first; /* One of the records that it took. */
    window_bounds bounds;
    int64_t closing_ms;
    bool is_closed;
    moment closer;
    bool is_merged;       /* A session that became part of another. */
    uint64_t match_count; /* In a join, while it was open. */
};

typedef struct trace_counts {
    uint64_t records, late; /* Of all that reached the windows. */
    int64_t earliest_ms, latest_ms;
    const char *first_key;
    uint64_t passed, passed_late; /* Those that passed the filter, traced or not. */
    moment first_untraced_late;   /* Among them. Its name is NULL if there is none. */
    uint64_t windows_left_out;    /* They took traced records, but were too many to keep. */
} trace_counts;

typedef struct trace {
    const inspection *inspection;
    trace_filter filter;
    traced_record **records; /* In order of arrival. */
    size_t record_count;
    traced_window **windows; /* In order of closing, and then those left open. */
    size_t window_count;
    trace_counts counts;
} trace;

/* Reads the input. The result lives in the run's arena. */
oriel_status trace_gather(inspection *in, const trace_filter *filter, trace *out, oriel_error *err);

/* trace_windows.c */
bool window_took(const trace *t, const traced_window *w, const traced_record *r);
