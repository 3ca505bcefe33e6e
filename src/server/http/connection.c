/* connection.c - Reads, writes and closes a client's socket. */
#include "server/http/connection.h"

#include <netinet/tcp.h>

#include "server/http/exchange.h"
#include "server/http/http1.h"

enum {
    KEEPALIVE_S = 60,
    SURPLUS_PATIENCE_MS = 2000,
    LINGER_QUIET_MS = 5000,
    LINGER_LONGEST_MS = 30000,
};

static const refusal needs_tls = {40000, "This port speaks TLS: use https://"};

static int descriptor_of(const connection *c) {
    int fd = -1;
    uv_fileno(&c->socket.handle, &fd);
    return fd;
}

void connection_switch(connection *c, const protocol *next, void *session) {
    if (c->protocol && c->protocol->release) c->protocol->release(c);
    c->protocol = next;
    c->session = session;
}

static void move_on_to(connection *c, connection_state state) {
    c->state = MAX(c->state, state);
    connection_make_due(c);
}

void connection_finish(connection *c) {
    move_on_to(c, CONNECTION_FINISHING);
}

void connection_break(connection *c) {
    move_on_to(c, CONNECTION_BROKEN);
}

static void receive(connection *c, slice bytes) {
    if (c->tls && tls_is_mistaken(c->tls, bytes)) {
        tls_session_free(c->tls);
        c->tls = NULL;
        c->refusal = &needs_tls;
    }
    if (!c->tls)
        buffer_append(&c->input.bytes, bytes);
    else if (!tls_decrypt(c->tls, bytes, &c->input.bytes))
        c->has_input_ended = true;
    if (c->input.bytes.exhausted) connection_break(c);
}

static void lend_read_space(uv_handle_t *handle, UNUSED size_t wanted, uv_buf_t *space) {
    const connection *c = handle->data;
    *space = uv_buf_init(c->server->read_space, READ_BYTES);
}

static void regulate_reading(connection *c);

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *space) {
    connection *c = stream->data;
    c->heard_ms = connection_now_ms(c);
    if (size < 0) c->has_input_ended = true;
    if (size > 0 && c->state == CONNECTION_OPEN) receive(c, (slice){space->base, (size_t)size});
    regulate_reading(c);
    connection_make_due(c);
}

/* Reading goes on during a reply, because that is how a client is seen to leave. */
static void regulate_reading(connection *c) {
    bool is_wanted = !c->has_input_ended && byte_queue_size(&c->input) < BACKLOG_BYTES;
    if (is_wanted == c->is_reading) return;
    c->is_reading = is_wanted;
    if (!is_wanted)
        uv_read_stop(&c->socket.stream);
    else if (uv_read_start(&c->socket.stream, lend_read_space, on_read) != 0)
        connection_break(c);
}

static void on_written(uv_write_t *write, int result) {
    connection *c = write->handle->data;
    buffer_recycle(&c->wire);
    if (result != 0) connection_break(c);
    connection_make_due(c);
}

static bool fill_wire(connection *c) {
    if (c->output.exhausted) return false;
    if (!c->tls) {
        buffer spare = c->wire;
        c->wire = c->output;
        c->output = spare;
        return true;
    }
    bool is_last = c->state == CONNECTION_FINISHING;
    bool is_encrypted = tls_encrypt(c->tls, buffer_slice(&c->output), is_last, &c->wire);
    buffer_recycle(&c->output);
    return is_encrypted;
}

static bool write_output(connection *c) {
    if (c->wire.size) return !c->output.exhausted;
    if (!fill_wire(c)) return false;
    if (c->wire.size == 0) return true;

    c->wrote_ms = connection_now_ms(c);
    uv_buf_t rest = {.base = c->wire.data, .len = c->wire.size};
    int written = uv_try_write(&c->socket.stream, &rest, 1);
    if (written < 0 && written != UV_EAGAIN) return false;
    rest.base += MAX(written, 0);
    rest.len -= (size_t)MAX(written, 0);
    c->unwritten_bytes = rest.len;
    if (rest.len) return uv_write(&c->write, &c->socket.stream, &rest, 1, on_written) == 0;
    buffer_recycle(&c->wire);
    return true;
}

static void on_closed(uv_handle_t *handle) {
    connection *c = handle->data;
    connection_switch(c, NULL, NULL);
    tls_session_free(c->tls);
    buffer_release(&c->input.bytes);
    buffer_release(&c->output);
    buffer_release(&c->wire);
    connection_forget(c);
}

static void close_socket(connection *c) {
    if (c->state == CONNECTION_BROKEN) {
        struct linger reset = {.l_onoff = 1};
        setsockopt(descriptor_of(c), SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    }
    c->state = CONNECTION_CLOSED;
    uv_close(&c->socket.handle, on_closed);
}

static void leave(connection *c) {
    if (c->state == CONNECTION_OPEN && c->protocol->say_goodbye) c->protocol->say_goodbye(c);
    connection_finish(c);
}

static void wind_down(connection *c) {
    exchanges_drop(c);
    byte_queue_drop(&c->input, byte_queue_size(&c->input));
    if (c->state == CONNECTION_FINISHING && c->wire.size == 0) {
        shutdown(descriptor_of(c), SHUT_WR);
        c->state = CONNECTION_LINGERING;
        c->vacant_ms = c->heard_ms = connection_now_ms(c);
    }
    bool is_done = c->state == CONNECTION_LINGERING &&
                   (c->has_input_ended || connection_has_lingered(c, c->vacant_ms, c->heard_ms));
    if (is_done || c->state == CONNECTION_BROKEN || c->server->is_closing) close_socket(c);
}

/* It stays due meanwhile, so what its own handlers send costs no further turn of the loop. */
void connection_settle(connection *c) {
    if (c->state == CONNECTION_OPEN && !c->server->is_closing) c->protocol->advance(c);
    if (c->server->is_closing || (c->has_input_ended && connection_has_room(c))) leave(c);

    bool was_full = !connection_has_room(c);
    if (c->state <= CONNECTION_FINISHING && !write_output(c)) connection_break(c);
    if (c->state != CONNECTION_OPEN) wind_down(c);
    if (c->state == CONNECTION_CLOSED) return;

    c->is_due = false;
    regulate_reading(c);
    if ((was_full && connection_has_room(c)) || exchanges_have_news(c)) connection_make_due(c);
}

bool connection_is_overdue(const connection *c, int64_t since_ms) {
    int64_t patience_ms = c->is_surplus ? SURPLUS_PATIENCE_MS : c->server->options.limits.idle_ms;
    return connection_now_ms(c) - since_ms >= patience_ms;
}

bool connection_has_lingered(const connection *c, int64_t since_ms, int64_t heard_ms) {
    int64_t now_ms = connection_now_ms(c);
    return now_ms - heard_ms >= LINGER_QUIET_MS || now_ms - since_ms >= LINGER_LONGEST_MS ||
           connection_is_overdue(c, c->is_surplus ? since_ms : heard_ms);
}

static void check_reader(connection *c) {
    size_t unwritten_bytes = uv_stream_get_write_queue_size(&c->socket.stream);
    if (unwritten_bytes < c->unwritten_bytes) c->wrote_ms = connection_now_ms(c);
    c->unwritten_bytes = unwritten_bytes;
    if (connection_is_overdue(c, c->wrote_ms)) connection_break(c);
}

void connection_check_time(connection *c) {
    if (c->state == CONNECTION_LINGERING) connection_make_due(c);
    if (c->wire.size) check_reader(c);
    if (c->state != CONNECTION_OPEN) return;

    exchanges_check_time(c);
    if (c->protocol->check_time) c->protocol->check_time(c);
    bool is_vacant = TAILQ_EMPTY(&c->exchanges) && c->wire.size == 0;
    if (is_vacant && connection_is_overdue(c, c->vacant_ms)) leave(c);
    /* Behind requests that wait their turn, the client's leaving would never be seen. */
    if (!c->is_reading && connection_is_overdue(c, MAX(c->heard_ms, c->wrote_ms))) leave(c);
}

static void tune_tcp(connection *c) {
    uv_tcp_nodelay(&c->socket.tcp, 1);
    uv_tcp_keepalive(&c->socket.tcp, 1, KEEPALIVE_S);
    /* Or else the kernel would keep megabytes for a slow reader, and hide its progress. */
    int unsent_bytes = 2 * BACKLOG_BYTES;
    setsockopt(descriptor_of(c), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent_bytes,
               sizeof unsent_bytes);
}

void connection_start(connection *c) {
    c->vacant_ms = c->heard_ms = c->wrote_ms = connection_now_ms(c);
    if (c->socket.handle.type == UV_TCP) tune_tcp(c);
    if (c->server->tls) c->tls = tls_session_new(c->server->tls);
    if ((c->server->tls && !c->tls) || !http1_start(c))
        connection_break(c);
    else
        regulate_reading(c);
}
