/* listener.c - Accepts connections, and gives each its turn. */
#include <stdlib.h>
#include <sys/un.h>

#include "server/http/connection.h"

enum {
    MOST_SURPLUS_CONNECTIONS = 64, /* Any more are closed without a word. */
    SLOWEST_SWEEP_MS = 1000,
};

static const refusal too_many_connections = {
    50300, "The server has as many connections as ksql.server.max.connections allows"};

static void settle_connections(uv_idle_t *settler) {
    http_server *s = settler->data;
    /* One that becomes due again waits for the next turn, so that it cannot starve the rest. */
    struct due_list turn = STAILQ_HEAD_INITIALIZER(turn);
    STAILQ_CONCAT(&turn, &s->due);
    while (!STAILQ_EMPTY(&turn)) {
        connection *c = STAILQ_FIRST(&turn);
        STAILQ_REMOVE_HEAD(&turn, due_link);
        connection_settle(c);
    }
    if (STAILQ_EMPTY(&s->due)) uv_idle_stop(settler);
}

void connection_make_due(connection *c) {
    if (c->is_due) return;
    c->is_due = true;
    STAILQ_INSERT_TAIL(&c->server->due, c, due_link);
    uv_idle_start(&c->server->settler, settle_connections);
}

static void on_connection(uv_stream_t *listener, int result);

static void sweep_connections(uv_timer_t *sweeper) {
    http_server *s = sweeper->data;
    for (connection *c = LIST_FIRST(&s->connections); c; c = LIST_NEXT(c, link))
        connection_check_time(c);
    if (s->owes_accept && !s->is_closing) on_connection(&s->listener.stream, 0);
}

static void start_sweeping(http_server *s) {
    if (uv_is_active((uv_handle_t *)&s->sweeper)) return;
    uint64_t period_ms = (uint64_t)MIN(s->options.limits.idle_ms / 8 + 1, SLOWEST_SWEEP_MS);
    uv_timer_start(&s->sweeper, sweep_connections, period_ms, period_ms);
}

static void on_handle_closed(uv_handle_t *handle) {
    http_server *s = handle->data;
    if (--s->open_handles > 0) return;
    tls_context_free(s->tls);
    free(s);
}

static void rest_if_empty(http_server *s) {
    if (!LIST_EMPTY(&s->connections)) return;
    if (!s->owes_accept) uv_timer_stop(&s->sweeper);
    if (!s->is_closing) return;
    uv_close((uv_handle_t *)&s->settler, on_handle_closed);
    uv_close((uv_handle_t *)&s->sweeper, on_handle_closed);
}

void connection_forget(connection *c) {
    http_server *s = c->server;
    *(c->is_surplus ? &s->surplus_count : &s->connection_count) -= 1;
    LIST_REMOVE(c, link);
    free(c);
    rest_if_empty(s);
}

static void enrol(http_server *s, connection *c) {
    c->server = s;
    TAILQ_INIT(&c->exchanges);
    LIST_INSERT_HEAD(&s->connections, c, link);
    c->is_surplus = s->connection_count >= s->options.limits.connections;
    if (c->is_surplus) c->refusal = &too_many_connections;
    *(c->is_surplus ? &s->surplus_count : &s->connection_count) += 1;
}

static void init_socket(uv_loop_t *loop, any_socket *socket, bool is_tcp, void *owner) {
    if (is_tcp)
        uv_tcp_init(loop, &socket->tcp);
    else
        uv_pipe_init(loop, &socket->pipe, 0);
    socket->handle.data = owner;
}

static void on_connection(uv_stream_t *listener, int result) {
    http_server *s = listener->data;
    if (result != 0) return;
    connection *c = calloc(1, sizeof *c);
    s->owes_accept = !c;
    start_sweeping(s);
    if (!c) return;
    init_socket(listener->loop, &c->socket, listener->type == UV_TCP, c);
    enrol(s, c);
    if (uv_accept(listener, &c->socket.stream) != 0 || s->surplus_count > MOST_SURPLUS_CONNECTIONS)
        connection_break(c);
    else
        connection_start(c);
}

static const char *socket_path_of(const struct sockaddr *address) {
    return ((const struct sockaddr_un *)address)->sun_path;
}

static int port_of(const struct sockaddr *address) {
    if (address->sa_family == AF_INET) return ntohs(((struct sockaddr_in *)address)->sin_port);
    if (address->sa_family == AF_INET6) return ntohs(((struct sockaddr_in6 *)address)->sin6_port);
    return 0;
}

static oriel_status fail_to_listen(const struct sockaddr *address, int result, oriel_error *err) {
    const char *cause = uv_strerror(result);
    if (address->sa_family == AF_UNIX)
        return fail(err, ORIEL_IO, "cannot listen on %s: %s", socket_path_of(address), cause);
    char host[INET6_ADDRSTRLEN] = "";
    uv_ip_name(address, host, sizeof host);
    bool is_ipv6 = address->sa_family == AF_INET6;
    return fail(err, ORIEL_IO, "cannot listen on %s%s%s:%d: %s", is_ipv6 ? "[" : "", host,
                is_ipv6 ? "]" : "", port_of(address), cause);
}

static oriel_status start_listening(http_server *s, oriel_error *err) {
    const http_options *options = &s->options;
    if (options->certificate_path)
        TRY(tls_context_new(options->certificate_path, options->key_path, &s->tls, err));
    int result = options->address->sa_family == AF_UNIX
                     ? uv_pipe_bind(&s->listener.pipe, socket_path_of(options->address))
                     : uv_tcp_bind(&s->listener.tcp, options->address, 0);
    if (result == 0) result = uv_listen(&s->listener.stream, SOMAXCONN, on_connection);
    return result == 0 ? ORIEL_OK : fail_to_listen(options->address, result, err);
}

oriel_status http_server_open(uv_loop_t *loop, const http_options *options, http_server **out,
                              oriel_error *err) {
    *out = NULL;
    http_server *s = calloc(1, sizeof *s);
    if (!s) return fail_nomem(err);
    s->options = *options;
    STAILQ_INIT(&s->due);
    init_socket(loop, &s->listener, options->address->sa_family != AF_UNIX, s);
    uv_idle_init(loop, &s->settler);
    uv_timer_init(loop, &s->sweeper);
    s->settler.data = s->sweeper.data = s;
    s->open_handles = 3;

    oriel_status status = start_listening(s, err);
    if (status == ORIEL_OK)
        *out = s;
    else
        http_server_close(s);
    return status;
}

int http_server_port(const http_server *s) {
    struct sockaddr_storage address = {0};
    int size = sizeof address;
    if (s->listener.handle.type == UV_TCP)
        uv_tcp_getsockname(&s->listener.tcp, (struct sockaddr *)&address, &size);
    return port_of((struct sockaddr *)&address);
}

void http_server_close(http_server *s) {
    if (!s) return;
    s->is_closing = true;
    uv_close(&s->listener.handle, on_handle_closed);
    for (connection *c = LIST_FIRST(&s->connections); c; c = LIST_NEXT(c, link))
        connection_make_due(c);
    rest_if_empty(s);
}
