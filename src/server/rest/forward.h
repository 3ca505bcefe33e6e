/* forward.h - Puts a pull query to the server that owns a partition, and hands on its lines.
 *
 * All of it belongs to the thread of the loop, and no callback comes from inside these calls. */
#pragma once

#include <uv.h>

#include "base/error.h"
#include "base/slice.h"

typedef struct forward forward;
typedef struct forward_pool forward_pool;

/* Its texts are copied. */
typedef struct forward_request {
    forward_pool **pool;       /* Where connections are kept for reuse. *pool is NULL at first. */
    const char *url;           /* The owner's, from find_shard. */
    const char *authorization; /* The value of that header, or NULL. */
    const char *ca_path;       /* A PEM file to trust in place of the system's, or NULL. */
    slice body;                /* JSON, for the owner's /query. */
    /* Gets each line of a reply whose status is 200, without its end. The first is the header. */
    void (*on_line)(void *context, slice line);
    /* The last call, after which the forward is gone. With ORIEL_UNAVAILABLE no line but the header
     * has been given, so the query can be put again. */
    void (*on_end)(void *context, oriel_status status, const oriel_error *err);
    void *context;
} forward_request;

oriel_status forward_start(uv_loop_t *loop, const forward_request *request, forward **out,
                           oriel_error *err);
/* No callback follows. It may be called from `on_line`. Accepts NULL. */
void forward_cancel(forward *f);
/* While it is held it gives nothing, and reads only a little ahead. */
void forward_hold(forward *f, bool is_held);

/* Its forwards must have ended or been cancelled. The loop must run on to free it. Accepts NULL. */
void forward_pool_close(forward_pool *pool);
