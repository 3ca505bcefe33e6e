/* http2.c - An HTTP/2 connection, on nghttp2: each stream is an exchange.
 *
 * A stream's window opens as its handler takes the body, so one that is held stops its sender. The
 * connection's window opens at once, so that it stops nobody else. */
#include "server/http/http2.h"

#include "base/base64.h"
#include "server/http/http1.h"
#include "server/http/http2_reply.h"

enum {
    MOST_STREAMS = 256,
    SHARED_WINDOW_BYTES = 1 << 20,
    MOST_UNREAD_BYTES = 16 << 20, /* In a connection's replies, before it is refused more. */
};

static const refusal too_much_unread = {
    50300, "Too much of the earlier replies on this connection has not been read"};

slice http2_preface(void) {
    return (slice){NGHTTP2_CLIENT_MAGIC, NGHTTP2_CLIENT_MAGIC_LEN};
}

static http_exchange *exchange_of(nghttp2_session *session, int32_t id) {
    return nghttp2_session_get_stream_user_data(session, id);
}

static int on_begin_headers(nghttp2_session *session, const nghttp2_frame *frame, void *context) {
    if (frame->headers.cat != NGHTTP2_HCAT_REQUEST) return 0;
    http_exchange *x = exchange_new(context);
    if (!x) return NGHTTP2_ERR_CALLBACK_FAILURE;
    x->request.is_http2 = true;
    x->stream.id = frame->hd.stream_id;
    return nghttp2_session_set_stream_user_data(session, x->stream.id, x);
}

static int on_header(nghttp2_session *session, const nghttp2_frame *frame, const uint8_t *name_data,
                     size_t name_size, const uint8_t *text_data, size_t text_size,
                     UNUSED uint8_t flags, void *context) {
    const connection *c = context;
    http_exchange *x = exchange_of(session, frame->hd.stream_id);
    if (!x || x->has_head) return 0; /* A trailer. */
    slice name = {(const char *)name_data, name_size}, text = {(const char *)text_data, text_size};
    x->stream.head_bytes += name.size + text.size + strlen(": \r\n");
    if (x->stream.head_bytes > c->server->options.limits.header_bytes)
        x->refusal = &head_too_large;
    else if (slice_equal(name, slice_of(":method")))
        x->request.method = arena_text(&x->arena, text);
    else if (slice_equal(name, slice_of(":authority")))
        x->request.authority = arena_text(&x->arena, text);
    else if (slice_equal(name, slice_of(":path")))
        exchange_set_target(x, text);
    else if (!slice_starts_with(name, ":"))
        exchange_add_header(x, name, text);
    return x->arena.exhausted ? NGHTTP2_ERR_CALLBACK_FAILURE : 0;
}

static int on_data(nghttp2_session *session, UNUSED uint8_t flags, int32_t id, const uint8_t *data,
                   size_t size, UNUSED void *context) {
    http_exchange *x = exchange_of(session, id);
    bool is_kept = !x || exchange_add_body(x, (slice){(const char *)data, size});
    if (is_kept && nghttp2_session_consume_connection(session, size) == 0) return 0;
    return NGHTTP2_ERR_CALLBACK_FAILURE;
}

static int on_frame(nghttp2_session *session, const nghttp2_frame *frame, UNUSED void *context) {
    http_exchange *upgraded = frame->hd.type == NGHTTP2_SETTINGS ? exchange_of(session, 1) : NULL;
    if (upgraded) upgraded->stream.awaits_preface = false;
    if (frame->hd.type != NGHTTP2_HEADERS && frame->hd.type != NGHTTP2_DATA) return 0;
    http_exchange *x = exchange_of(session, frame->hd.stream_id);
    if (!x) return 0;
    if (!x->has_head && !exchange_end_head(x)) return NGHTTP2_ERR_CALLBACK_FAILURE;
    if (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) x->has_whole_body = true;
    return 0;
}

static int on_stream_close(nghttp2_session *session, int32_t id, UNUSED uint32_t code,
                           UNUSED void *context) {
    http_exchange *x = exchange_of(session, id);
    if (!x) return 0;
    x->stream.is_closed = true;
    x->reply = REPLY_ENDED;
    if (!x->handler) exchange_free(x);
    return 0;
}

static void take_input(connection *c) {
    slice input = byte_queue_slice(&c->input);
    if (input.size == 0 || !connection_has_room(c)) return;
    if (nghttp2_session_mem_recv(c->session, (const uint8_t *)input.data, input.size) < 0)
        connection_finish(c);
    byte_queue_drop(&c->input, input.size);
}

static void tell_exchanges(connection *c) {
    size_t unread_bytes = 0;
    for (http_exchange *x = TAILQ_FIRST(&c->exchanges), *next; x; x = next) {
        next = TAILQ_NEXT(x, link);
        if (x->stream.awaits_preface) continue; /* curl cannot take a reply along with the 101. */
        if (!x->is_announced && unread_bytes > MOST_UNREAD_BYTES) x->refusal = &too_much_unread;
        size_t taken = exchange_tell(x);
        if (x->stream.is_closed) {
            exchange_free(x);
            continue;
        }
        if (taken && !x->has_whole_body)
            http2_check(c, nghttp2_session_consume_stream(c->session, x->stream.id, taken));
        if (x->stream.awaits_window) http2_resume(x);
        unread_bytes += byte_queue_size(&x->stream.pieces);
    }
}

/* Returns whether there was a frame. */
static bool put_frame(connection *c) {
    const uint8_t *frame;
    ssize_t size = nghttp2_session_mem_send(c->session, &frame);
    if (size < 0) connection_break(c);
    if (size > 0) buffer_append(&c->output, (slice){(const char *)frame, (size_t)size});
    return size > 0;
}

static void say_goodbye(connection *c) {
    while (connection_has_room(c) && put_frame(c)) continue;
    http2_check(c, nghttp2_session_terminate_session(c->session, NGHTTP2_NO_ERROR));
    while (put_frame(c)) continue;
}

static void advance(connection *c) {
    take_input(c);
    if (c->state == CONNECTION_OPEN) tell_exchanges(c);
    while (c->state == CONNECTION_OPEN && connection_has_room(c) && put_frame(c)) continue;
    if (!nghttp2_session_want_read(c->session) && !nghttp2_session_want_write(c->session))
        connection_finish(c);
}

static void release(connection *c) {
    nghttp2_session_del(c->session);
}

static const protocol http2_protocol = {
    .advance = advance,
    .send_continue = http2_send_continue,
    .send_head = http2_send_head,
    .send_piece = http2_send_piece,
    .send_end = http2_send_end,
    .send_abort = http2_send_abort,
    .has_room = http2_has_room,
    .check_time = http2_check_time,
    .say_goodbye = say_goodbye,
    .release = release,
};

static nghttp2_session *new_session(connection *c) {
    nghttp2_session_callbacks *callbacks = NULL;
    nghttp2_option *options = NULL;
    nghttp2_session *session = NULL;
    if (nghttp2_session_callbacks_new(&callbacks) == 0 && nghttp2_option_new(&options) == 0) {
        nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, on_begin_headers);
        nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
        nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
        nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
        nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_close);
        nghttp2_session_callbacks_set_data_source_read_length_callback(callbacks, http2_frame_size);
        nghttp2_option_set_no_auto_window_update(options, 1);
        nghttp2_option_set_no_closed_streams(options, 1);
        if (nghttp2_session_server_new2(&session, callbacks, c, options) != 0) session = NULL;
    }
    nghttp2_option_del(options);
    nghttp2_session_callbacks_del(callbacks);
    return session;
}

static void switch_to(connection *c, nghttp2_session *session) {
    size_t header_bytes = MIN(c->server->options.limits.header_bytes, INT32_MAX);
    const nghttp2_settings_entry settings[] = {
        {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, MOST_STREAMS},
        {NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, (uint32_t)header_bytes},
    };
    connection_switch(c, &http2_protocol, session);
    http2_check(c, nghttp2_submit_settings(session, 0, settings, LENGTH(settings)));
    http2_check(c, nghttp2_session_set_local_window_size(session, 0, 0, SHARED_WINDOW_BYTES));
}

void http2_start(connection *c) {
    nghttp2_session *session = new_session(c);
    if (session)
        switch_to(c, session);
    else
        connection_break(c);
}

bool http2_is_requested(const http_exchange *x) {
    return exchange_has_token(x, "upgrade", "h2c") && http_header(x, "http2-settings") &&
           !x->request.is_secure;
}

/* They are in the alphabet of base64 that suits a URL. */
static bool decode_settings(http_exchange *x, buffer *out) {
    char *text = arena_text(&x->arena, slice_of(http_header(x, "http2-settings")));
    if (!text) return false;
    for (char *c = text; *c; c++) {
        if (*c == '-') *c = '+';
        if (*c == '_') *c = '/';
    }
    return base64_decode(out, slice_of(text)) && !out->exhausted;
}

bool http2_start_by_upgrade(http_exchange *x) {
    buffer settings = buffer_in(&x->arena);
    nghttp2_session *session = decode_settings(x, &settings) ? new_session(x->connection) : NULL;
    if (!session) return false;
    if (nghttp2_session_upgrade2(session, (const uint8_t *)buffer_slice(&settings).data,
                                 settings.size, x->omits_body, NULL) != 0) {
        nghttp2_session_del(session);
        return false;
    }
    x->request.is_http2 = true;
    x->stream.id = 1;
    x->stream.awaits_preface = true;
    nghttp2_session_set_stream_user_data(session, x->stream.id, x);
    http1_send_switch(x, "h2c");
    switch_to(x->connection, session);
    return true;
}
