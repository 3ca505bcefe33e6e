/* http.h - HTTP/1.1, HTTP/2 and WebSocket on one port, in the clear or over TLS, on a libuv loop.
 *
 * No function here waits, and none calls a handler: handlers run only from the loop. What is sent
 * in one turn of the loop leaves together, before the loop sleeps. A lack of memory, like any other
 * trouble on a connection, ends its exchanges. */
#pragma once

#include <uv.h>

#include "base/buffer.h"

typedef struct http_server http_server;
typedef struct http_exchange http_exchange; /* One request and its reply. */

typedef struct http_limits {
    size_t header_bytes; /* Of a request's line and headers together. */
    size_t connections;
    /* For a connection with no exchange, a head that is incomplete, a body that has stopped coming
     * and is not endless, and a reader that takes nothing of what waits for it. */
    int64_t idle_ms;
} http_limits;

typedef struct http_options {
    const struct sockaddr *address;          /* IPv4, IPv6 or a Unix socket. */
    const char *certificate_path, *key_path; /* PEM. Both are NULL for no TLS. */
    http_limits limits;
    /* A request's head has arrived. This must reply, or call http_handle. */
    void (*on_request)(void *context, http_exchange *x);
    void *context;
} http_options;

oriel_status http_server_open(uv_loop_t *loop, const http_options *options, http_server **out,
                              oriel_error *err);
int http_server_port(const http_server *s);
/* Sends what it can at once and ends every exchange. The loop must run on to free it. */
void http_server_close(http_server *s); /* Accepts NULL. */

/* Its texts last as long as the exchange. */
typedef struct http_request {
    const char *method;
    const char *path;      /* Still percent-encoded. Of an absolute target, only the path. */
    const char *query;     /* What follows "?", or "". */
    const char *authority; /* Host or :authority, or "". */
    int64_t body_size;     /* As stated, or -1. */
    bool is_http2, is_secure;
} http_request;

const http_request *http_request_of(const http_exchange *x);
/* By a name in lower case, or NULL. Repeated headers are joined by commas. */
const char *http_header(const http_exchange *x, const char *name);

typedef struct http_handler {
    void (*on_body)(void *context, slice piece); /* Neither comes once the reply has ended. */
    void (*on_body_end)(void *context);
    void (*on_room)(void *context); /* http_has_room was false, and is true again. */
    /* Comes once, last, when the reply has ended or the client has gone. Until then the exchange
     * can be used, though perhaps to no effect. */
    void (*on_close)(void *context);
} http_handler;

/* Asks for the body, and answers Expect: 100-continue. `handler` is borrowed. */
void http_handle(http_exchange *x, const http_handler *handler, void *context);
/* Lets the body come as slowly as the client likes. */
void http_allow_endless_body(http_exchange *x);
/* While it is held, neither on_body nor on_body_end comes, and the client is made to wait. */
void http_hold_body(http_exchange *x, bool is_held);

/* Before the reply begins. It copies both, and replaces any of that name, in lower case. */
void http_add_header(http_exchange *x, const char *name, const char *text);

/* A whole reply. `content_type` is NULL if there is no body. */
void http_reply(http_exchange *x, int status, const char *content_type, slice body);
/* A whole reply with ksqlDB's error object. The status is a hundredth of `code`. */
void http_refuse(http_exchange *x, int code, const char *message);

/* A reply in pieces. Each is a chunk of its own, or a DATA frame if it fits in one. */
void http_begin(http_exchange *x, int status, const char *content_type);
void http_send(http_exchange *x, slice piece);
void http_finish(http_exchange *x);
/* Ends the reply so that the client can tell that it is incomplete. */
void http_abort(http_exchange *x);
/* Whether little enough waits to be sent. A sender that stops when it is not is bounded. */
bool http_has_room(const http_exchange *x);

/* Whether the request is a valid opening of a WebSocket. */
bool http_is_websocket(const http_exchange *x);
/* In place of http_begin: each piece is then a text frame. What the client sends is ignored. */
void http_begin_websocket(http_exchange *x);
/* In place of http_finish. The reason is cut to what a close frame holds. */
void http_close_websocket(http_exchange *x, int code, const char *reason);

/* Appends `text` with its %XX decoded, and with + as a space if `is_form`. */
void http_append_decoded(buffer *out, slice text, bool is_form);
/* Finds a parameter in a query string, and appends its decoded value. */
bool http_find_parameter(const char *query_string, const char *name, buffer *out);
