/* http2_reply.c - Replies on HTTP/2, with a DATA frame for each piece.
 *
 * Some of ksqlDB's clients parse each frame as one row. So a piece that the client's window cannot
 * hold waits for more, where it could have gone in part. That is safe only if more is sure to come,
 * and clients give more once they have used up half. */
#include "server/http/http2_reply.h"

#include "base/number.h"

static nghttp2_session *session_of(const http_exchange *x) {
    return x->connection->session;
}

void http2_check(connection *c, ssize_t result) {
    if (nghttp2_is_fatal((int)result)) connection_break(c);
}

static void reset(http_exchange *x, uint32_t code) {
    http2_check(x->connection, nghttp2_submit_rst_stream(session_of(x), 0, x->stream.id, code));
    connection_make_due(x->connection);
}

void http2_resume(http_exchange *x) {
    x->stream.awaits_window = false;
    http2_check(x->connection, nghttp2_session_resume_data(session_of(x), x->stream.id));
}

/* What remains of the first piece, or 0 if there is none. */
static size_t piece_rest(http2_stream *s) {
    if (s->piece_rest == 0 && byte_queue_size(&s->pieces)) {
        memcpy(&s->piece_rest, byte_queue_slice(&s->pieces).data, sizeof s->piece_rest);
        byte_queue_drop(&s->pieces, sizeof s->piece_rest);
        s->may_split = false;
    }
    return s->piece_rest;
}

static bool window_will_hold(size_t size, size_t window, size_t whole_window) {
    return size <= window || (size <= whole_window && window < whole_window / 2);
}

static bool is_worth_waiting(nghttp2_session *session, int32_t id, size_t size) {
    size_t largest_frame =
        nghttp2_session_get_remote_settings(session, NGHTTP2_SETTINGS_MAX_FRAME_SIZE);
    size_t whole_window =
        nghttp2_session_get_remote_settings(session, NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE);
    size_t own_window = (size_t)nghttp2_session_get_stream_remote_window_size(session, id);
    size_t shared_window = (size_t)nghttp2_session_get_remote_window_size(session);
    return size <= largest_frame && window_will_hold(size, own_window, whole_window) &&
           window_will_hold(size, shared_window, NGHTTP2_INITIAL_CONNECTION_WINDOW_SIZE);
}

ssize_t http2_frame_size(nghttp2_session *session, UNUSED uint8_t type, int32_t id,
                         UNUSED int32_t shared_window, UNUSED int32_t own_window,
                         uint32_t largest_frame, UNUSED void *context) {
    http_exchange *x = nghttp2_session_get_stream_user_data(session, id);
    size_t size = piece_rest(&x->stream);
    return size ? (ssize_t)MIN(size, largest_frame) : 1;
}

static ssize_t fill_frame(nghttp2_session *session, int32_t id, uint8_t *frame, size_t room,
                          uint32_t *flags, nghttp2_data_source *source, UNUSED void *context) {
    http_exchange *x = source->ptr;
    http2_stream *s = &x->stream;
    size_t size = piece_rest(s);
    if (size == 0 && s->is_aborted) return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    if (size == 0 && x->reply != REPLY_ENDED) return NGHTTP2_ERR_DEFERRED;
    if (size > room) {
        s->awaits_window = !s->may_split && is_worth_waiting(session, id, size);
        if (s->awaits_window) return NGHTTP2_ERR_DEFERRED;
        s->may_split = true;
        size = room;
    }

    memcpy(frame, byte_queue_slice(&s->pieces).data, size);
    byte_queue_drop(&s->pieces, size);
    s->piece_rest -= size;
    s->sent_ms = connection_now_ms(x->connection);
    s->is_all_sent = x->reply == REPLY_ENDED && !s->is_aborted && byte_queue_size(&s->pieces) == 0;
    if (s->is_all_sent) *flags |= NGHTTP2_DATA_FLAG_EOF;
    return (ssize_t)size;
}

static nghttp2_nv field_of(slice name, slice text) {
    return (nghttp2_nv){(uint8_t *)name.data, (uint8_t *)text.data, name.size, text.size, 0};
}

static nghttp2_nv number_field(const char *name, char *digits, int64_t number) {
    return field_of(slice_of(name), slice_between(digits, write_int64(digits, number)));
}

void http2_send_continue(http_exchange *x) {
    nghttp2_nv status = field_of(slice_of(":status"), slice_of("100"));
    http2_check(x->connection,
                nghttp2_submit_headers(session_of(x), 0, x->stream.id, NULL, &status, 1, NULL));
}

void http2_send_head(http_exchange *x, int status, int64_t body_size) {
    nghttp2_nv *fields = ARENA_ARRAY(&x->arena, nghttp2_nv, x->reply_headers.count + 2);
    if (!fields) {
        connection_break(x->connection);
        return;
    }
    char status_digits[NUMBER_TEXT_BYTES], size_digits[NUMBER_TEXT_BYTES];
    size_t count = 0;
    fields[count++] = number_field(":status", status_digits, status);
    for (size_t i = 0; i < x->reply_headers.count; i++) {
        const header *h = &x->reply_headers.items[i];
        fields[count++] = field_of(h->name, buffer_slice(&h->text));
    }
    if (body_size >= 0 && status != 204 && status != 304)
        fields[count++] = number_field("content-length", size_digits, body_size);

    nghttp2_data_provider body = {.source.ptr = x, .read_callback = fill_frame};
    x->stream.is_all_sent = body_size == 0 || (body_size > 0 && x->omits_body);
    x->stream.sent_ms = connection_now_ms(x->connection);
    http2_check(x->connection, nghttp2_submit_response(session_of(x), x->stream.id, fields, count,
                                                       x->stream.is_all_sent ? NULL : &body));
}

/* Call before giving the stream something more to send. */
static void wake(http_exchange *x) {
    if (byte_queue_size(&x->stream.pieces)) return;
    x->stream.sent_ms = connection_now_ms(x->connection);
    http2_resume(x);
}

void http2_send_piece(http_exchange *x, slice piece) {
    buffer *pieces = &x->stream.pieces.bytes;
    wake(x);
    if (!buffer_reserve(pieces, sizeof piece.size + piece.size)) {
        http_abort(x);
        return;
    }
    buffer_append(pieces, (slice){(const char *)&piece.size, sizeof piece.size});
    buffer_append(pieces, piece);
}

void http2_send_end(http_exchange *x) {
    wake(x);
}

void http2_send_abort(http_exchange *x) {
    x->stream.is_aborted = true;
    wake(x);
    if (x->reply == REPLY_AWAITED) reset(x, NGHTTP2_INTERNAL_ERROR);
}

bool http2_has_room(const http_exchange *x) {
    return byte_queue_size(&x->stream.pieces) < BACKLOG_BYTES;
}

static void check_stream_time(http_exchange *x) {
    connection *c = x->connection;
    http2_stream *s = &x->stream;
    if (s->awaits_preface) {
        if (connection_is_overdue(c, x->heard_ms)) connection_finish(c);
    } else if (s->is_all_sent) {
        /* Some clients would take an earlier reset for a failure, and not read the reply. */
        if (connection_has_lingered(c, s->sent_ms, MAX(s->sent_ms, x->heard_ms)))
            reset(x, NGHTTP2_NO_ERROR);
    } else if (byte_queue_size(&s->pieces) || x->reply == REPLY_ENDED) {
        int64_t waited_ms = connection_now_ms(c) - s->sent_ms;
        if (s->awaits_window && waited_ms >= c->server->options.limits.idle_ms / 2) {
            s->may_split = true; /* Perhaps this client gives no more until all is used. */
            connection_make_due(c);
        } else if (connection_is_overdue(c, s->sent_ms)) {
            reset(x, NGHTTP2_CANCEL);
        }
    }
}

void http2_check_time(connection *c) {
    for (http_exchange *x = TAILQ_FIRST(&c->exchanges); x; x = TAILQ_NEXT(x, link))
        if (!x->stream.is_closed) check_stream_time(x);
}
