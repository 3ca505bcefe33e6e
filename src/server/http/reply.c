/* reply.c - A reply on its way to the protocol. Once it has ended, every call is ignored. */
#include "base/json.h"
#include "server/http/exchange.h"

static const protocol *protocol_of(const http_exchange *x) {
    return x->connection->protocol;
}

bool http_has_room(const http_exchange *x) {
    return x->reply != REPLY_ENDED && x->connection->state == CONNECTION_OPEN &&
           protocol_of(x)->has_room(x);
}

static void note_sending(http_exchange *x) {
    if (!http_has_room(x)) x->lacked_room = true;
    connection_make_due(x->connection);
}

void http_add_header(http_exchange *x, const char *name, const char *text) {
    if (x->reply != REPLY_AWAITED) return;
    header *h = header_find(&x->reply_headers, slice_of(name));
    if (!h) h = header_add(&x->reply_headers, &x->arena, slice_of(name));
    if (!h) return; /* The arena remembers. */
    h->text.size = 0;
    buffer_append_text(&h->text, text);
    for (size_t i = 0; i < h->text.size; i++) /* A line break would start another header. */
        if ((unsigned char)h->text.data[i] < ' ') h->text.data[i] = ' ';
}

static void begin(http_exchange *x, int status, const char *content_type, int64_t body_size) {
    if (x->reply != REPLY_AWAITED) return;
    if (content_type) http_add_header(x, "content-type", content_type);
    if (x->arena.exhausted) {
        http_abort(x);
        return;
    }
    x->reply = REPLY_BEGUN;
    protocol_of(x)->send_head(x, status, body_size);
    note_sending(x);
}

void http_begin(http_exchange *x, int status, const char *content_type) {
    exchange_answer_expectation(x);
    begin(x, status, content_type, -1);
}

void http_send(http_exchange *x, slice piece) {
    if (x->reply != REPLY_BEGUN || x->omits_body || piece.size == 0) return;
    protocol_of(x)->send_piece(x, piece);
    note_sending(x);
}

void http_finish(http_exchange *x) {
    if (x->reply != REPLY_BEGUN) return;
    x->reply = REPLY_ENDED;
    protocol_of(x)->send_end(x);
    connection_make_due(x->connection);
}

void http_abort(http_exchange *x) {
    if (x->reply == REPLY_ENDED) return;
    protocol_of(x)->send_abort(x);
    x->reply = REPLY_ENDED;
    connection_make_due(x->connection);
}

void http_reply(http_exchange *x, int status, const char *content_type, slice body) {
    if (x->reply != REPLY_AWAITED) return;
    begin(x, status, content_type, (int64_t)body.size);
    http_send(x, body);
    http_finish(x);
}

void http_refuse(http_exchange *x, int code, const char *message) {
    buffer text = buffer_in(&x->arena);
    buffer_printf(&text, "{\"@type\":\"generic_error\",\"error_code\":%d,\"message\":", code);
    json_append_string(&text, slice_of(message));
    buffer_append_char(&text, '}');
    http_reply(x, code / 100, "application/json", buffer_slice(&text));
}
