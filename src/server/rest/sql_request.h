/* sql_request.h - The body of a request that carries SQL. */
#pragma once

#include "server/rest/call.h"
#include "server/service/draft.h"

typedef struct sql_request {
    slice sql;
    const json *properties, *variables, *extras; /* Each is an object, or NULL. */
    int64_t awaited_command;                     /* commandSequenceNumber, or -1. */
    int64_t deadline_ms;                         /* For that, on the monotonic clock. */
} sql_request;

/* /query-stream has names of its own for two members. */
typedef enum request_dialect { REQUEST_OF_KSQL, REQUEST_OF_QUERY_STREAM } request_dialect;

oriel_status sql_request_parse(arena *a, slice body, request_dialect dialect, sql_request *out,
                               oriel_error *err);

/* Sets *is_ready once the awaited command has been applied. Until then it lowers *sleep_ms, and in
 * the end it fails. */
oriel_status sql_request_await(const sql_request *r, const service *s, bool *is_ready,
                               int64_t *sleep_ms, oriel_error *err);

/* Parses the next statement, and sets *sql to the text that an error is to quote. */
oriel_status parse_next(draft *from, sql_script *script, const statement **out, slice *sql,
                        oriel_error *err);
