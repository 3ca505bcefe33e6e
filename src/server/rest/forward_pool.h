/* forward_pool.h - Runs libcurl's transfers on a loop, and keeps their connections open. */
#pragma once

#include <curl/curl.h>

#include "server/rest/forward.h"

/* Start from the first two members. It must not move while it is in a pool. */
typedef struct transfer {
    CURL *easy;
    void (*on_done)(struct transfer *self, CURLcode result);
    forward_pool *pool; /* NULL while it is in none. */
} transfer;

oriel_status forward_pool_open(uv_loop_t *loop, forward_pool **out, oriel_error *err);

oriel_status transfer_begin(transfer *t, forward_pool *pool, oriel_error *err);
/* Takes it out of its pool, if it is in one, and frees its handle. Not for libcurl's callbacks. */
void transfer_close(transfer *t);
