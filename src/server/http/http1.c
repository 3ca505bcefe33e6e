/* http1.c - HTTP/1.1 and 1.0: one exchange at a time, whose reply goes straight to the output.
 *
 * A request that is pipelined stays in the input until the one before it is over and the client
 * has taken most of the replies. */
#include "server/http/http1.h"

#include <stdlib.h>

#include "base/number.h"
#include "server/http/http1_parser.h"
#include "server/http/http2.h"

enum {
    /* A client speaks HTTP/2 only after the body of the request that asked for it, and until then
     * cannot make room for a reply. So that body is read whole first; with a larger one, the
     * request is served as HTTP/1.1. */
    LARGEST_UPGRADE_BODY_BYTES = 1 << 20,
    /* Reading a body that nobody wants is worth it up to here, to keep the connection. */
    LARGEST_SKIPPED_BODY_BYTES = 64 << 10,
};

typedef struct http1 {
    http1_parser *parser;
    bool has_begun;  /* It is too late for the preface of HTTP/2. */
    bool is_chunked; /* The reply. */
    bool is_last;    /* The connection ends with this exchange. */
} http1;

static void append_head(http_exchange *x, int status) {
    buffer *out = &x->connection->output;
    buffer_append_text(out, "HTTP/1.1 ");
    append_int64(out, status);
    buffer_append_char(out, ' ');
    buffer_append_text(out, http1_status_text(status));
    buffer_append_text(out, "\r\n");
    for (size_t i = 0; i < x->reply_headers.count; i++) {
        const header *h = &x->reply_headers.items[i];
        buffer_append(out, h->name);
        buffer_append_text(out, ": ");
        buffer_append(out, buffer_slice(&h->text));
        buffer_append_text(out, "\r\n");
    }
}

void http1_send_switch(http_exchange *x, const char *protocol_name) {
    append_head(x, 101);
    buffer_printf(&x->connection->output, "connection: Upgrade\r\nupgrade: %s\r\n\r\n",
                  protocol_name);
}

static void send_continue(http_exchange *x) {
    buffer_append_text(&x->connection->output, "HTTP/1.1 100 Continue\r\n\r\n");
}

static bool can_reach_next_request(const http_exchange *x) {
    int64_t size = x->request.body_size;
    bool can_skip = !x->expects_continue && size >= 0 && size <= LARGEST_SKIPPED_BODY_BYTES;
    return !x->refusal && (x->has_whole_body || can_skip);
}

static void send_head(http_exchange *x, int status, int64_t body_size) {
    http1 *h = x->connection->session;
    buffer *out = &x->connection->output;
    http1_terms terms = http1_parser_terms(h->parser);
    h->is_chunked = body_size < 0 && !terms.is_http10;
    h->is_last =
        !terms.keeps_alive || (body_size < 0 && terms.is_http10) || !can_reach_next_request(x);

    append_head(x, status);
    if (h->is_chunked) buffer_append_text(out, "transfer-encoding: chunked\r\n");
    if (body_size >= 0 && status != 204 && status != 304) {
        buffer_append_text(out, "content-length: ");
        append_int64(out, body_size);
        buffer_append_text(out, "\r\n");
    }
    if (h->is_last)
        buffer_append_text(out, "connection: close\r\n");
    else if (terms.is_http10)
        buffer_append_text(out, "connection: keep-alive\r\n");
    buffer_append_text(out, "\r\n");
}

static void append_hex(buffer *out, size_t number) {
    if (number >= 16) append_hex(out, number / 16);
    buffer_append_char(out, "0123456789abcdef"[number % 16]);
}

static void send_piece(http_exchange *x, slice piece) {
    const http1 *h = x->connection->session;
    buffer *out = &x->connection->output;
    if (h->is_chunked) {
        append_hex(out, piece.size);
        buffer_append_text(out, "\r\n");
    }
    buffer_append(out, piece);
    if (h->is_chunked) buffer_append_text(out, "\r\n");
}

static void send_end(http_exchange *x) {
    const http1 *h = x->connection->session;
    if (h->is_chunked && !x->omits_body) buffer_append_text(&x->connection->output, "0\r\n\r\n");
}

/* Without chunks, an orderly close would pass for the end of the reply. */
static void send_abort(http_exchange *x) {
    const http1 *h = x->connection->session;
    if (x->reply == REPLY_BEGUN && !h->is_chunked)
        connection_break(x->connection);
    else
        connection_finish(x->connection);
}

static bool has_room(const http_exchange *x) {
    return connection_has_room(x->connection);
}

static bool may_upgrade(const http_exchange *x) {
    return x->has_head && !x->is_announced && !x->refusal && !x->expects_continue &&
           MAX(x->request.body_size, (int64_t)x->body.size) <= LARGEST_UPGRADE_BODY_BYTES &&
           http2_is_requested(x);
}

static bool wants_input(const connection *c) {
    const http_exchange *x = TAILQ_FIRST(&c->exchanges);
    if (!x) return connection_has_room(c);
    return !x->has_whole_body && (x->body.size < BACKLOG_BYTES || may_upgrade(x));
}

/* Returns whether it took any. */
static bool take_input(connection *c) {
    http1 *h = c->session;
    if (byte_queue_size(&c->input) == 0 || !wants_input(c)) return false;
    const refusal *fault = http1_parse(h->parser);
    if (!fault) return true;

    http_exchange *x = TAILQ_EMPTY(&c->exchanges) ? exchange_new(c) : TAILQ_FIRST(&c->exchanges);
    if (x) {
        x->refusal = fault;
        exchange_fail(x, fault);
    }
    connection_finish(c);
    return false;
}

static const protocol http1_protocol;

/* Returns whether there may be more to do. */
static bool step(connection *c) {
    const http1 *h = c->session;
    bool has_moved = take_input(c);
    http_exchange *x = TAILQ_FIRST(&c->exchanges);
    if (!x || c->state != CONNECTION_OPEN) return false;
    if (may_upgrade(x)) {
        if (!x->has_whole_body) return false;
        if (http2_start_by_upgrade(x)) return true;
    }

    has_moved |= exchange_tell(x) > 0;
    if (c->protocol != &http1_protocol || x->reply != REPLY_ENDED) return has_moved;
    if (h->is_last) connection_finish(c);
    if (!x->has_whole_body) return has_moved;
    exchange_free(x);
    return true;
}

/* Returns whether the first bytes show which version the client speaks. */
static bool choose_version(connection *c) {
    http1 *h = c->session;
    slice input = byte_queue_slice(&c->input), preface = http2_preface();
    if (slice_has_prefix(input, preface))
        http2_start(c);
    else if (slice_has_prefix(preface, input))
        return false;
    else
        h->has_begun = true;
    return true;
}

static void advance(connection *c) {
    const http1 *h = c->session;
    if (!h->has_begun && !choose_version(c)) return;
    while (c->state == CONNECTION_OPEN && c->protocol == &http1_protocol && step(c)) continue;
    if (c->state == CONNECTION_OPEN && c->protocol != &http1_protocol) c->protocol->advance(c);
}

static void check_time(connection *c) {
    const http_exchange *x = TAILQ_FIRST(&c->exchanges);
    if (x && x->reply == REPLY_ENDED && connection_is_overdue(c, x->heard_ms)) connection_finish(c);
}

static void release(connection *c) {
    http1 *h = c->session;
    http1_parser_free(h->parser);
    free(h);
}

static const protocol http1_protocol = {
    .advance = advance,
    .send_continue = send_continue,
    .send_head = send_head,
    .send_piece = send_piece,
    .send_end = send_end,
    .send_abort = send_abort,
    .has_room = has_room,
    .check_time = check_time,
    .release = release,
};

bool http1_start(connection *c) {
    http1 *h = calloc(1, sizeof *h);
    if (!h) return false;
    connection_switch(c, &http1_protocol, h);
    h->parser = http1_parser_new(c);
    return h->parser != NULL;
}
