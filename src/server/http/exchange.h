/* exchange.h - A request and its reply, whatever the protocol.
 *
 * A protocol records what has arrived. The handlers learn of it only in exchange_tell. */
#pragma once

#include "server/http/connection.h"
#include "server/http/headers.h"

enum { MOST_HEADERS = 128 };

typedef enum reply_state { REPLY_AWAITED, REPLY_BEGUN, REPLY_ENDED } reply_state;

/* What HTTP/2 keeps for an exchange. */
typedef struct http2_stream {
    int32_t id;
    size_t head_bytes;
    bool awaits_preface; /* It came by Upgrade, and the client has not yet switched. */
    byte_queue pieces;   /* Each follows its size, as a size_t. */
    size_t piece_rest;   /* Of one whose size has been taken. */
    bool may_split;      /* Whether that one need not be a single frame. */
    bool awaits_window, is_aborted, is_all_sent, is_closed;
    int64_t sent_ms; /* When it last sent something, or began to have something to send. */
} http2_stream;

struct http_exchange {
    connection *connection;
    TAILQ_ENTRY(http_exchange) link;
    arena arena;

    http_request request;
    header_list headers;
    const refusal *refusal; /* If set, nobody is told of the request. */
    buffer body;            /* What has arrived and has not been told. */
    bool has_head, has_whole_body;
    bool expects_continue, is_held, is_endless;
    int64_t heard_ms;

    const http_handler *handler; /* NULL before http_handle and after on_close. */
    void *context;
    bool is_announced, has_told_body_end, lacked_room;

    header_list reply_headers;
    reply_state reply;
    bool omits_body;

    http2_stream stream;
    uint64_t first_words[256]; /* Of the arena: enough for most requests. */
};

extern const refusal head_too_large;

http_exchange *exchange_new(connection *c); /* NULL for lack of memory. */
void exchange_free(http_exchange *x);       /* Its handler must have had on_close. */

/* These record the request. False means lack of memory. */
void exchange_add_header(http_exchange *x, slice name, slice text);
void exchange_set_target(http_exchange *x, slice target);
bool exchange_end_head(http_exchange *x);
bool exchange_add_body(http_exchange *x, slice piece);
/* Whether a header that is a list holds `token`, in any letter case. */
bool exchange_has_token(const http_exchange *x, const char *name, const char *token);

/* Calls the handlers. Returns how many bytes of the body were taken or thrown away. */
size_t exchange_tell(http_exchange *x);
/* Refuses the request, or aborts the reply if that has begun. */
void exchange_fail(http_exchange *x, const refusal *why);
void exchange_answer_expectation(http_exchange *x);

bool exchanges_have_news(const connection *c);
void exchanges_check_time(connection *c);
/* Ends and frees them all. */
void exchanges_drop(connection *c);
