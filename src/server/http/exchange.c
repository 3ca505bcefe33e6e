/* exchange.c - The life of an exchange, and what its handlers are told. */
#include "server/http/exchange.h"

#include <stdlib.h>

const refusal head_too_large = {
    43100, "The request's headers are too many, or exceed ksql.server.max.header.bytes"};

static const refusal too_slow = {
    40800, "The rest of the request did not come within ksql.idle.connection.timeout.seconds"};

http_exchange *exchange_new(connection *c) {
    http_exchange *x = malloc(sizeof *x);
    if (!x) return NULL;
    memset(x, 0, offsetof(http_exchange, first_words));
    x->connection = c;
    x->arena = arena_over(x->first_words, LENGTH(x->first_words));
    x->request = (http_request){"", "", "", "", .body_size = -1, .is_secure = c->tls != NULL};
    x->refusal = c->refusal;
    x->heard_ms = connection_now_ms(c);
    TAILQ_INSERT_TAIL(&c->exchanges, x, link);
    return x;
}

void exchange_free(http_exchange *x) {
    connection *c = x->connection;
    TAILQ_REMOVE(&c->exchanges, x, link);
    if (!c->refusal) c->vacant_ms = connection_now_ms(c);
    arena_release(&x->arena);
    buffer_release(&x->body);
    buffer_release(&x->stream.pieces.bytes);
    free(x);
}

bool exchange_add_body(http_exchange *x, slice piece) {
    x->heard_ms = connection_now_ms(x->connection);
    buffer_append(&x->body, piece);
    return !x->body.exhausted;
}

void http_handle(http_exchange *x, const http_handler *handler, void *context) {
    x->handler = handler;
    x->context = context;
    connection_make_due(x->connection);
}

void http_allow_endless_body(http_exchange *x) {
    x->is_endless = true;
}

void http_hold_body(http_exchange *x, bool is_held) {
    if (is_held == x->is_held) return;
    x->is_held = is_held;
    x->heard_ms = connection_now_ms(x->connection);
    if (!is_held) connection_make_due(x->connection);
}

static bool wants_body(const http_exchange *x) {
    return x->handler && !x->is_held && x->reply != REPLY_ENDED;
}

static bool owes_body_end(const http_exchange *x) {
    return wants_body(x) && x->has_whole_body && x->body.size == 0 && !x->has_told_body_end;
}

void exchange_answer_expectation(http_exchange *x) {
    if (!x->expects_continue || !x->handler || x->reply != REPLY_AWAITED) return;
    x->expects_continue = false;
    if (!x->has_whole_body) x->connection->protocol->send_continue(x);
}

static void announce(http_exchange *x) {
    const http_options *options = &x->connection->server->options;
    x->is_announced = true;
    if (x->refusal)
        exchange_fail(x, x->refusal);
    else
        options->on_request(options->context, x);
}

static size_t tell_body(http_exchange *x) {
    if (!wants_body(x) && x->reply != REPLY_ENDED) return 0;
    exchange_answer_expectation(x);
    slice piece = buffer_slice(&x->body);
    if (piece.size && wants_body(x) && x->handler->on_body) x->handler->on_body(x->context, piece);
    buffer_recycle(&x->body);
    if (owes_body_end(x)) {
        x->has_told_body_end = true;
        if (x->handler->on_body_end) x->handler->on_body_end(x->context);
    }
    return piece.size;
}

static void tell_room(http_exchange *x) {
    bool lacked_room = x->lacked_room;
    x->lacked_room = !http_has_room(x);
    if (lacked_room && !x->lacked_room && x->handler && x->handler->on_room)
        x->handler->on_room(x->context);
}

static void tell_close(http_exchange *x) {
    const http_handler *handler = x->handler;
    x->handler = NULL;
    if (handler && handler->on_close) handler->on_close(x->context);
}

size_t exchange_tell(http_exchange *x) {
    if (!x->has_head) return 0;
    if (!x->is_announced) announce(x);
    tell_room(x);
    size_t taken = tell_body(x);
    if (x->reply == REPLY_ENDED) tell_close(x);
    return taken;
}

static bool has_news(const http_exchange *x) {
    if (x->reply == REPLY_ENDED) return x->handler || x->body.size;
    return (wants_body(x) && x->body.size) || owes_body_end(x) ||
           (x->lacked_room && http_has_room(x));
}

bool exchanges_have_news(const connection *c) {
    for (const http_exchange *x = TAILQ_FIRST(&c->exchanges); x; x = TAILQ_NEXT(x, link))
        if (has_news(x)) return true;
    return false;
}

void exchange_fail(http_exchange *x, const refusal *why) {
    x->has_head = x->is_announced = true;
    if (x->reply == REPLY_AWAITED)
        http_refuse(x, why->code, why->message);
    else
        http_abort(x);
}

void exchanges_check_time(connection *c) {
    for (http_exchange *x = TAILQ_FIRST(&c->exchanges); x; x = TAILQ_NEXT(x, link)) {
        bool is_awaited =
            !x->has_whole_body && !x->is_endless && !x->is_held && x->reply != REPLY_ENDED;
        if (!is_awaited || !connection_is_overdue(c, x->heard_ms)) continue;
        x->refusal = &too_slow;
        exchange_fail(x, &too_slow);
    }
}

void exchanges_drop(connection *c) {
    /* All end first, because one's on_close may send to another. */
    for (http_exchange *x = TAILQ_FIRST(&c->exchanges); x; x = TAILQ_NEXT(x, link))
        x->reply = REPLY_ENDED;
    for (http_exchange *x = TAILQ_FIRST(&c->exchanges), *next; x; x = next) {
        next = TAILQ_NEXT(x, link);
        tell_close(x);
        exchange_free(x);
    }
}
