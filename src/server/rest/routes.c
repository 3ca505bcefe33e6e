/* routes.c - The table of routes, and the life of a call. */
#include "server/rest/routes.h"

#include <stdlib.h>

#include "server/console/console.h"
#include "server/rest/metrics.h"
#include "server/service/service.h"

typedef struct route {
    const char *method; /* NULL for any. */
    const char *path;   /* One that ends in a slash, but for the root, stands for all under it. */
    route_fn *serve;
    bool takes_pieces;
} route;

static const route routes[] = {
    {"POST", "/query-stream", serve_query_stream, false},
    {"POST", "/query", serve_query, false},
    {"POST", "/ksql", serve_statements, false},
    {"POST", "/inserts-stream", serve_inserts, true},
    {"POST", "/close-query", serve_close_query, false},
    {"GET", "/ws/query", serve_websocket, false},
    {"POST", "/topics/", serve_topic_append, false},
    {"GET", "/topics/", serve_topic_read, false},
    {NULL, REGISTRY_PATH, serve_registry, false},
    {NULL, REGISTRY_PATH "/", serve_registry, false},
    {"GET", "/", serve_root, false},
    {"GET", "/info", serve_info, false},
    {"GET", "/healthcheck", serve_health, false},
    {"GET", "/status", serve_statuses, false},
    {"GET", "/status/", serve_status, false},
    {"GET", "/clusterStatus", serve_cluster_status, false},
    {"GET", "/v1/metadata", serve_metadata, false},
    {"GET", "/v1/metadata/id", serve_cluster_id, false},
    {"GET", "/is_valid_property/", serve_property_check, false},
    {"POST", "/ksql/terminate", serve_terminate, false},
    {"GET", "/metrics", serve_metrics, false},
    {"GET", "/console", serve_console, false},
    {"GET", "/console/overview", serve_console_overview, false},
    {"GET", "/console/", serve_console_asset, false},
};

static bool has_path(const route *r, const char *path) {
    slice own = slice_of(r->path);
    if (own.size > 1 && slice_ends_with(own, "/"))
        return slice_starts_with(slice_of(path), r->path);
    return strcmp(path, r->path) == 0;
}

static bool has_method(const route *r, const char *method) {
    return !r->method || strcmp(strcmp(method, "HEAD") == 0 ? "GET" : method, r->method) == 0;
}

static const route *find_route(const http_request *request) {
    for (const route *r = routes; r < routes + LENGTH(routes); r++)
        if (has_path(r, request->path) && has_method(r, request->method)) return r;
    return NULL;
}

static void refuse_path(call *c, const http_request *request) {
    enum { HTTP_NOT_FOUND = 404 };
    buffer allowed = buffer_in(&c->arena);
    for (const route *r = routes; r < routes + LENGTH(routes); r++)
        if (has_path(r, request->path))
            buffer_printf(&allowed, "%s%s", allowed.size ? ", " : "", r->method);
    if (allowed.size == 0) {
        http_reply(c->x, HTTP_NOT_FOUND, "text/plain", slice_of("Not Found"));
        return;
    }
    http_add_header(c->x, "allow", buffer_text(&allowed));
    call_refuse(c, CODE_WRONG_METHOD, "this path takes %s", buffer_text(&allowed));
}

static oriel_status prepare(call *c, oriel_error *err) {
    slice encoded = slice_skip(slice_of(http_request_of(c->x)->path), strlen(c->route->path));
    buffer rest = buffer_in(&c->arena);
    http_append_decoded(&rest, encoded, false);
    c->rest = buffer_text(&rest);
    c->body = buffer_slice(&c->received);
    TRY(buffer_check(&rest, err));
    if (strlen(c->rest) < rest.size) return fail(err, ORIEL_MISUSE, "a path cannot hold %%00");
    return buffer_check(&c->received, err);
}

static void serve(call *c) {
    oriel_error err;
    oriel_status status = prepare(c, &err);
    if (status == ORIEL_OK) status = c->route->serve(c, &err);
    if (status == ORIEL_OK) return;
    c->on_piece = NULL;
    call_send_refusal(c, &(refusal){.code = code_of(status), .err = &err});
}

static void refuse_body(call *c) {
    call_refuse(c, CODE_TOO_LARGE, "a request's body can have at most %zu bytes; %s sets that",
                c->router->max_body_bytes, SETTING_MAX_BODY_BYTES);
}

static void keep_piece(call *c, slice piece) {
    enum { MOST_FULL_BODIES = 16, LEAST_ROOM_BYTES = 64 << 20 };
    router *r = c->router;
    uint64_t room = MAX((uint64_t)r->max_body_bytes * MOST_FULL_BODIES, LEAST_ROOM_BYTES);
    if (c->received.size + piece.size > r->max_body_bytes) {
        refuse_body(c);
    } else if (r->kept_bytes + piece.size > room) {
        call_refuse(c, CODE_UNAVAILABLE, "too many large requests are under way; try again");
    } else {
        r->kept_bytes -= c->received.size;
        buffer_append(&c->received, piece);
        r->kept_bytes += c->received.size;
    }
}

/* The body of a GET means nothing, and some need no password: it must cost no memory. */
static void on_body(void *context, slice piece) {
    call *c = context;
    if (c->on_piece)
        c->on_piece(c, piece);
    else if (!c->route->method || strcmp(c->route->method, "GET") != 0)
        keep_piece(c, piece);
}

static void on_body_end(void *context) {
    call *c = context;
    if (c->on_piece)
        c->on_piece(c, (slice){0});
    else if (!c->route->takes_pieces)
        serve(c);
}

static void on_room(void *context) {
    call *c = context;
    if (c->on_room) c->on_room(c);
}

static void on_close(void *context) {
    call *c = context;
    if (c->on_close) c->on_close(c);
    c->router->call_count--;
    c->router->kept_bytes -= c->received.size;
    buffer_release(&c->received);
    arena_release(&c->arena);
    free(c);
}

/* Before the body is asked for, so that a client that waits to be asked sends none. */
static bool is_refused_at_once(call *c) {
    const http_request *request = http_request_of(c->x);
    c->route = find_route(request);
    if (!c->route)
        refuse_path(c, request);
    else if (!c->route->takes_pieces && request->body_size > (int64_t)c->router->max_body_bytes)
        refuse_body(c);
    else
        return false;
    return true;
}

void router_take(void *context, http_exchange *x) {
    static const http_handler handler = {on_body, on_body_end, on_room, on_close};
    router *r = context;
    call *c = malloc(sizeof *c);
    if (!c) {
        http_abort(x);
        return;
    }
    *c = (call){.x = x, .service = r->service, .router = r};
    r->call_count++;
    bool is_refused = is_refused_at_once(c);
    http_handle(x, &handler, c);
    if (!is_refused && c->route->takes_pieces) serve(c);
}
