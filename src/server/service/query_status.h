/* query_status.h - What a service tells of its queries. */
#pragma once

#include "server/service/platform.h"

typedef struct service service;

typedef enum query_state { QUERY_RUNNING, QUERY_PAUSED, QUERY_FAILED } query_state;

typedef struct query_failure {
    int64_t time_ms;
    char message[sizeof(((oriel_error *)0)->message)];
} query_failure;

/* Good until the loop turns. */
typedef struct query_status {
    const char *id, *sql;
    const plan *plan;
    const source_def *sink; /* NULL for a push query. */
    const char *state_name; /* Likewise. */
    settings properties;    /* That the statement of a persistent query was given. */
    query_state state;
    const query_failure *failures; /* The latest few, oldest first. */
    size_t failure_count;
    uint64_t restarts;
    query_figures figures;
} query_status;

/* RUNNING, PAUSED or ERROR */
const char *query_state_name(query_state state);

/* The persistent queries in the order of their statements, and then the push queries. */
oriel_status service_list_queries(service *s, arena *a, query_status **out, size_t *count,
                                  oriel_error *err);
