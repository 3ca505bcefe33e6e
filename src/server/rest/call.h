/* call.h - One request, as the function of its route sees it. */
#pragma once

#include "base/json.h"
#include "server/http/http.h"
#include "server/service/query_status.h"

#define MEDIA_JSON "application/json"
#define MEDIA_V1 "application/vnd.ksql.v1+json"
#define MEDIA_DELIMITED "application/vnd.ksqlapi.delimited.v1"
#define MEDIA_PROTOBUF "application/vnd.ksql.v1+protobuf"

/* ksqlDB's codes. The HTTP status is a hundredth of each. */
typedef enum error_code {
    CODE_BAD_REQUEST = 40000,
    CODE_BAD_STATEMENT = 40001,
    CODE_QUERY_ENDPOINT = 40002,
    CODE_TOO_MANY_PUSH_QUERIES = 40003,
    CODE_NEEDS_HTTP2 = 40004,
    CODE_FORBIDDEN = 40300,
    CODE_NOT_FOUND = 40400,
    CODE_WRONG_METHOD = 40500,
    CODE_NOT_ACCEPTABLE = 40600,
    CODE_TOO_LARGE = 41300,
    CODE_ASSERT_FAILED = 41700,
    CODE_RATE_LIMITED = 42900,
    CODE_INTERNAL = 50000,
    CODE_UNAVAILABLE = 50300,
    CODE_COMMAND_TIMEOUT = 50301,
} error_code;

typedef struct call call;

/* It lasts until its exchange closes. */
struct call {
    http_exchange *x;
    service *service;
    arena arena;
    const char *rest; /* What follows a route that ends in a slash, decoded. */
    slice body;       /* Whole, unless the route takes it in pieces. */

    /* For a route whose reply goes on after it has returned. Each is optional. */
    void *state;
    void (*on_piece)(call *c, slice piece); /* The end of the body has NULL `data`. */
    void (*on_room)(call *c);
    void (*on_close)(call *c);

    /* The router's. */
    struct router *router;
    const struct route *route;
    buffer received;
};

/* A failure is answered with the code that suits its status, so a route that has begun its reply
 * must not return one. */
typedef oriel_status route_fn(call *c, oriel_error *err);

/* Replies with JSON, unless the buffer is exhausted. */
oriel_status call_reply(call *c, const buffer *text, oriel_error *err);
/* Replies with ksqlDB's error object. */
void call_refuse(call *c, error_code code, const char *format, ...) PRINTF_LIKE(3);

error_code code_of(oriel_status status);

/* An error object. With `sql` it is about a statement. */
typedef struct refusal {
    error_code code;
    const oriel_error *err;
    slice sql;
    slice entities; /* Of the statements before that, as JSON with commas between. */
} refusal;

void call_send_refusal(call *c, const refusal *r);
void put_refusal(buffer *out, const char *name, const refusal *r);
/* Its message, after the place if it has one. */
void refusal_append_message(buffer *out, const refusal *r);

/* As put_slice, with any secrets hidden. */
void put_sql(buffer *out, const char *name, slice sql);

/* Whether Accept names that very type. */
bool call_accepts(const call *c, const char *media_type);

/* A request is a JSON object. A member that is missing or null gives NULL, but a text is needed. */
oriel_status request_parse(arena *a, slice text, const json **out, oriel_error *err);
oriel_status request_member(const json *request, const char *name, json_kind kind, const json **out,
                            oriel_error *err);
oriel_status request_text(const json *request, const char *name, slice *out, oriel_error *err);
