/* query.h - A request that runs one SELECT or PRINT, and the three ways of answering it. */
#pragma once

#include "server/rest/framing.h"
#include "server/rest/sql_request.h"
#include "server/service/pull_plan.h"

typedef struct query_run query_run;

typedef struct query_class {
    /* Does a bounded share, while the client has room for more. It ends the framing when it is
     * done. A failure is passed on to the client. */
    oriel_status (*step)(query_run *r, int64_t *sleep_ms, oriel_error *err);
    void (*release)(query_run *r);
} query_class;

struct query_run {
    chore chore;
    call *call;
    sql_request request;
    draft draft;
    const statement *statement;
    framing out;
    bool is_query_stream;
    slice sql;       /* What an error would quote. */
    error_code code; /* Of an error, if not that of its status. */
    const query_class *class;
    void *state; /* The class's. */
};

/* Each sets the class. */
oriel_status push_start(query_run *r, const plan *p, bool is_pull, oriel_error *err); /* push.c */
oriel_status pull_start(query_run *r, const pull_plan *p, oriel_error *err);          /* pull.c */
oriel_status print_start(query_run *r, oriel_error *err);                             /* print.c */

/* Counts it against that quota, or fails. */
oriel_status query_admit(query_run *r, quota kind, oriel_error *err);
