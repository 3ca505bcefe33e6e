/* routes.h - Takes each request to the function that serves it. */
#pragma once

#include "server/rest/call.h"

typedef struct router {
    service *service;
    size_t max_body_bytes;
    size_t call_count; /* Those whose exchanges have not closed. */
    size_t kept_bytes; /* Of their bodies. */
} router;

/* `context` is the router. */
void router_take(void *context, http_exchange *x);

route_fn serve_statements;                                 /* statements.c */
route_fn serve_query, serve_query_stream, serve_websocket; /* query.c */
route_fn serve_close_query;                                /* push.c */
route_fn serve_registry;                                   /* registry/api.c */
route_fn serve_inserts;                                    /* inserts.c */
route_fn serve_topic_append, serve_topic_read;             /* topic_routes.c */
route_fn serve_root, serve_info, serve_health, serve_metadata, serve_cluster_id; /* info.c */
route_fn serve_statuses, serve_status, serve_property_check, serve_terminate;
route_fn serve_cluster_status; /* cluster_status.c */
