/* connection.h - A client's socket, and the protocol that is spoken on it.
 *
 *     socket -> TLS -> input  -> protocol -> exchanges -> handlers
 *     socket <- TLS <- output <- protocol <- exchanges <- http_reply, http_send
 *
 * An event only changes state and makes the connection due. Before the loop sleeps, the server
 * settles each one that is due: its protocol takes the input and calls the handlers, and then the
 * output is written. So no handler runs inside a parser, or inside another handler. */
#pragma once

#include <sys/queue.h>

#include "server/http/byte_queue.h"
#include "server/http/http.h"
#include "server/http/tls.h"

enum {
    READ_BYTES = 64 << 10,
    BACKLOG_BYTES = 64 << 10, /* Whatever fills a queue stops once it holds this much. */
};

typedef struct connection connection;

/* The send_ functions are called in their order, and never once the reply has ended. */
typedef struct protocol {
    void (*advance)(connection *c); /* Takes input, tells exchanges their news, makes output. */
    void (*send_continue)(http_exchange *x);
    void (*send_head)(http_exchange *x, int status, int64_t body_size); /* -1 if not known. */
    void (*send_piece)(http_exchange *x, slice piece);
    void (*send_end)(http_exchange *x);
    void (*send_abort)(http_exchange *x);
    bool (*has_room)(const http_exchange *x);
    /* These three are optional. */
    void (*check_time)(connection *c);
    void (*say_goodbye)(connection *c);
    void (*release)(connection *c);
} protocol;

/* An answer that the transport gives by itself. */
typedef struct refusal {
    int code;
    const char *message;
} refusal;

typedef union any_socket {
    uv_handle_t handle;
    uv_stream_t stream;
    uv_tcp_t tcp;
    uv_pipe_t pipe;
} any_socket;

typedef enum connection_state {
    CONNECTION_OPEN,
    CONNECTION_FINISHING, /* The output is being written, and the input thrown away. */
    CONNECTION_LINGERING, /* To close with input unread could destroy the reply on its way. */
    CONNECTION_BROKEN,
    CONNECTION_CLOSED,
} connection_state;

struct connection {
    any_socket socket;
    http_server *server;
    LIST_ENTRY(connection) link;
    STAILQ_ENTRY(connection) due_link;
    connection_state state;
    bool is_due, is_reading, has_input_ended;
    bool is_surplus;        /* It is over the limit, and was accepted only to be told so. */
    const refusal *refusal; /* For every request, or NULL. */

    tls_session *tls; /* Or NULL. */
    byte_queue input;
    buffer output;
    buffer wire; /* Output as the socket takes it. It is empty unless a write is under way. */
    uv_write_t write;
    size_t unwritten_bytes; /* When last looked at. */

    const protocol *protocol;
    void *session; /* The protocol's. */
    TAILQ_HEAD(, http_exchange) exchanges;

    int64_t heard_ms, wrote_ms;
    int64_t vacant_ms; /* When it was accepted, or an exchange last left it. */
};

struct http_server {
    any_socket listener;
    uv_idle_t settler;  /* Active while a connection is due. */
    uv_timer_t sweeper; /* Active while there is a connection. */
    int open_handles;   /* Of those three. */
    bool is_closing;
    bool owes_accept; /* Memory was lacking, and libuv offers no other until this one is taken. */

    http_options options;
    tls_context *tls; /* Or NULL. */
    LIST_HEAD(, connection) connections;
    STAILQ_HEAD(due_list, connection) due;
    size_t connection_count, surplus_count;
    char read_space[READ_BYTES];
};

static inline int64_t connection_now_ms(const connection *c) {
    return (int64_t)uv_now(c->socket.handle.loop);
}

static inline bool connection_has_room(const connection *c) {
    return c->output.size + c->wire.size < BACKLOG_BYTES;
}

/* Starts to serve a socket that has been accepted. */
void connection_start(connection *c);
void connection_settle(connection *c);
void connection_check_time(connection *c);
/* Whether the client has had all the time that it is allowed since then. */
bool connection_is_overdue(const connection *c, int64_t since_ms);
/* Whether to stop throwing away what a client sends after its reply. */
bool connection_has_lingered(const connection *c, int64_t since_ms, int64_t heard_ms);

/* Releases the present protocol's session. */
void connection_switch(connection *c, const protocol *next, void *session);
/* Closes once the output has been delivered. */
void connection_finish(connection *c);
/* Closes at once, and so that the client sees an error. */
void connection_break(connection *c);

/* In listener.c. */
void connection_make_due(connection *c);
void connection_forget(connection *c); /* Frees one whose socket has closed. */
