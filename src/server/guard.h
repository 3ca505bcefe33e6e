/* guard.h - Decides who may make a request: by password, by origin and by the name of the host. */
#pragma once

#include "server/http/http.h"

typedef struct guard guard;

typedef struct guard_options {
    const char *password_path;   /* Lines of "user:hash". NULL lets everyone in. */
    const char *allowed_origins; /* With commas between, or NULL. */
    bool is_loopback;            /* Whether the server listens only there. */
    /* Names by which a loopback server with no passwords may also be reached, or NULL. */
    const char *allowed_hosts;
    /* For each request that passes, at once or in a later turn of the loop. */
    void (*on_admit)(void *context, http_exchange *x);
    void *context;
} guard_options;

oriel_status guard_open(uv_loop_t *loop, const guard_options *options, guard **out,
                        oriel_error *err);
void guard_close(guard *g); /* Accepts NULL. The loop must have run out. */

/* Refuses the request, answers it if it is a preflight, or passes it on. */
void guard_check(guard *g, http_exchange *x);
