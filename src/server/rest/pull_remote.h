/* pull_remote.h - The part of a pull query that another server answers, for one partition. */
#pragma once

#include "server/rest/forward.h"
#include "server/rest/query.h"

/* In requestProperties: the server is to answer for that partition alone, or not at all. */
#define ONLY_PARTITION "oriel.partition"

/* Start from `run`. It must not move. */
typedef struct remote_pull {
    query_run *run;
    forward *forward;    /* While the owner is being asked. */
    bool is_answered;    /* In full. */
    oriel_status status; /* Of a failure that ends the query. After any other, ask again. */
    oriel_error error;
    arena scratch;
} remote_pull;

/* The rows go to the query's framing. The service is woken when no more will come. */
oriel_status remote_pull_ask(remote_pull *p, const char *url, int partition, oriel_error *err);
void remote_pull_release(remote_pull *p);
