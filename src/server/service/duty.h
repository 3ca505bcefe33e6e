/* duty.h - What the catalog says must be running: each persistent query, and a view of each table
 * that can be pulled. A view keeps the table's rows by key, and reads them from its topic. */
#pragma once

#include "server/service/service.h"

enum { FAILURES_KEPT = 10 };

typedef enum duty_fate {
    DUTY_WANTED,
    DUTY_DROPPED, /* Its state is to go. */
    DUTY_ENDED,   /* Its state has gone, or is another's. */
} duty_fate;

/* It lies in the memory of the statement that made it. */
struct duty {
    service *service;
    work_order order;
    const source_def *table; /* Of a view. NULL for a query. */
    settings properties;     /* That its statement was given. */
    duty_fate fate;
    bool is_paused;

    work *work;              /* NULL while it is not running. */
    query_figures figures;   /* When it was last stopped. */
    query_failure *failures; /* On the heap, from the first: the rest is never freed. */
    size_t failure_count;
    uint64_t restarts;
    int64_t backoff_ms;
    int64_t start_ms; /* When it last started or may next, on the monotonic clock. */
};

/* Where a statement's duties come from. All of it lies in that statement's memory. */
typedef struct duty_origin {
    const char *generation; /* Ends the names of their state, which no earlier duty had. */
    const position *starts;
    size_t start_count;
    settings properties;
} duty_origin;

/* Brings the list up to date with a statement that the definitions have just executed. */
oriel_status duties_follow(service *s, const statement *executed, const query *started,
                           const duty_origin *origin, oriel_error *err);
/* `q` is NULL for all. */
void duties_pause(service *s, const query *q, bool is_paused);

/* Stops and starts work until it matches the list. */
void duties_reconcile(service *s);
/* The same if need be, after taking note of work that has failed. */
void duties_step(service *s, int64_t *sleep_ms);
void duties_stop(service *s);

/* Each gives a wanted duty, or NULL. */
duty *duty_of_query(const service *s, const char *id);
duty *duty_of_table(const service *s, const char *name);

query_state duty_state(const duty *d);
