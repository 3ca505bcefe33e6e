/* websocket.c - A reply as the messages of a WebSocket (RFC 6455). A frame is:
 *
 *     FINAL | opcode,  MASKED | size,  [a longer size: 2 or 8 bytes],  [mask: 4 bytes],  payload
 *
 * Of what the client sends, only Ping and Close are looked at. */
#include <openssl/sha.h>
#include <stdlib.h>

#include "base/base64.h"
#include "base/bytes.h"
#include "base/utf8.h"
#include "server/http/http1.h"

enum { FINAL = 0x80, RESERVED_BITS = 0x70, OPCODE_BITS = 0x0F, MASKED = 0x80, SIZE_BITS = 0x7F };
enum { OPCODE_TEXT = 1, OPCODE_BINARY = 2, OPCODE_CLOSE = 8, OPCODE_PING = 9, OPCODE_PONG = 10 };
enum { LARGEST_SHORT_SIZE = 125, SIZE_IN_2_BYTES = 126, SIZE_IN_8_BYTES = 127, MASK_BYTES = 4 };
enum { CLOSE_NORMAL = 1000, CLOSE_GOING_AWAY = 1001, CLOSE_PROTOCOL_ERROR = 1002 };
enum { KEY_CHARACTERS = 24, CODE_BYTES = 2 };

#define KEY_SUFFIX "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"

typedef struct websocket {
    uint64_t bytes_to_skip; /* Of the client's message. */
} websocket;

typedef struct frame_head {
    size_t size; /* With the mask, which ends it. */
    uint64_t payload_size;
    int opcode;
    bool is_valid;
} frame_head;

static void send_frame(connection *c, int opcode, slice payload) {
    char size[sizeof(uint64_t)];
    store_be64(size, payload.size);
    buffer_append_char(&c->output, (char)(FINAL | opcode));
    if (payload.size <= LARGEST_SHORT_SIZE) {
        buffer_append_char(&c->output, (char)payload.size);
    } else if (payload.size <= UINT16_MAX) {
        buffer_append_char(&c->output, SIZE_IN_2_BYTES);
        buffer_append(&c->output, (slice){size + 6, 2});
    } else {
        buffer_append_char(&c->output, SIZE_IN_8_BYTES);
        buffer_append(&c->output, (slice){size, 8});
    }
    buffer_append(&c->output, payload);
}

/* Nothing may follow a Close. */
static void send_last_frame(connection *c, slice payload) {
    if (c->state == CONNECTION_OPEN) send_frame(c, OPCODE_CLOSE, payload);
    TAILQ_FIRST(&c->exchanges)->reply = REPLY_ENDED;
    connection_finish(c);
}

static void send_close(connection *c, int code, const char *reason) {
    char payload[LARGEST_SHORT_SIZE] = {(char)(code >> 8), (char)code};
    slice text = utf8_cut(slice_of(reason), sizeof payload - CODE_BYTES);
    memcpy(payload + CODE_BYTES, text.data, text.size);
    send_last_frame(c, (slice){payload, CODE_BYTES + text.size});
}

/* False if it has not all arrived. */
static bool read_frame_head(slice input, frame_head *out) {
    const uint8_t *bytes = (const uint8_t *)input.data;
    if (input.size < 2) return false;
    size_t short_size = bytes[1] & SIZE_BITS, size_bytes = 0;
    if (short_size == SIZE_IN_2_BYTES) size_bytes = 2;
    if (short_size == SIZE_IN_8_BYTES) size_bytes = 8;
    *out = (frame_head){.size = 2 + size_bytes + MASK_BYTES, .opcode = bytes[0] & OPCODE_BITS};

    bool is_control = out->opcode >= OPCODE_CLOSE && out->opcode <= OPCODE_PONG;
    bool is_known = is_control ? (bytes[0] & FINAL) && !size_bytes : out->opcode <= OPCODE_BINARY;
    out->is_valid = is_known && !(bytes[0] & RESERVED_BITS) && (bytes[1] & MASKED);
    if (!out->is_valid) return true;
    if (input.size < out->size) return false;
    out->payload_size = size_bytes ? 0 : short_size;
    for (size_t i = 0; i < size_bytes; i++)
        out->payload_size = out->payload_size << 8 | bytes[2 + i];
    return true;
}

static void answer_control_frame(connection *c, const frame_head *head, const char *masked) {
    const char *mask = masked - MASK_BYTES;
    char payload[LARGEST_SHORT_SIZE];
    size_t size = (size_t)head->payload_size;
    for (size_t i = 0; i < size; i++) payload[i] = (char)(masked[i] ^ mask[i % MASK_BYTES]);
    if (head->opcode == OPCODE_PING) send_frame(c, OPCODE_PONG, (slice){payload, size});
    if (head->opcode == OPCODE_CLOSE)
        send_last_frame(c, (slice){payload, size >= CODE_BYTES ? CODE_BYTES : 0});
}

/* Returns how many bytes it has dealt with. */
static size_t take_frame(connection *c, slice input) {
    websocket *w = c->session;
    if (w->bytes_to_skip) {
        size_t size = (size_t)MIN(w->bytes_to_skip, input.size);
        w->bytes_to_skip -= size;
        return size;
    }
    frame_head head;
    if (!read_frame_head(input, &head)) return 0;
    if (!head.is_valid) {
        send_close(c, CLOSE_PROTOCOL_ERROR, "A frame is not valid");
        return 0;
    }
    if (head.opcode >= OPCODE_CLOSE) {
        if (input.size - head.size < head.payload_size) return 0;
        answer_control_frame(c, &head, input.data + head.size);
    }
    w->bytes_to_skip = head.payload_size;
    return head.size;
}

static void advance(connection *c) {
    while (c->state == CONNECTION_OPEN && connection_has_room(c)) {
        size_t taken = take_frame(c, byte_queue_slice(&c->input));
        if (taken == 0) break;
        byte_queue_drop(&c->input, taken);
    }
    exchange_tell(TAILQ_FIRST(&c->exchanges));
}

static void send_piece(http_exchange *x, slice piece) {
    send_frame(x->connection, OPCODE_TEXT, piece);
}

static void send_end(http_exchange *x) {
    send_close(x->connection, CLOSE_NORMAL, "");
}

static void send_abort(http_exchange *x) {
    connection_finish(x->connection);
}

static bool has_room(const http_exchange *x) {
    return connection_has_room(x->connection);
}

static void say_goodbye(connection *c) {
    send_close(c, CLOSE_GOING_AWAY, "");
}

static void release(connection *c) {
    free(c->session);
}

/* It takes over once the head has been sent. */
static const protocol websocket_protocol = {
    .advance = advance,
    .send_piece = send_piece,
    .send_end = send_end,
    .send_abort = send_abort,
    .has_room = has_room,
    .say_goodbye = say_goodbye,
    .release = release,
};

bool http_is_websocket(const http_exchange *x) {
    const char *key = http_header(x, "sec-websocket-key");
    return key && strlen(key) == KEY_CHARACTERS && !x->request.is_http2 && x->has_whole_body &&
           strcmp(x->request.method, "GET") == 0 && exchange_has_token(x, "upgrade", "websocket") &&
           exchange_has_token(x, "connection", "upgrade") &&
           exchange_has_token(x, "sec-websocket-version", "13");
}

static bool add_proof(http_exchange *x) {
    const char *text =
        arena_printf(&x->arena, "%s" KEY_SUFFIX, http_header(x, "sec-websocket-key"));
    unsigned char digest[SHA_DIGEST_LENGTH];
    if (!text || !SHA1((const unsigned char *)text, strlen(text), digest)) return false;
    buffer proof = buffer_in(&x->arena);
    base64_encode(&proof, (slice){(const char *)digest, sizeof digest});
    http_add_header(x, "sec-websocket-accept", buffer_text(&proof));
    return !x->arena.exhausted;
}

void http_begin_websocket(http_exchange *x) {
    if (x->reply != REPLY_AWAITED) return;
    websocket *w = http_is_websocket(x) && add_proof(x) ? calloc(1, sizeof *w) : NULL;
    if (!w) {
        http_abort(x);
        return;
    }
    http1_send_switch(x, "websocket");
    x->reply = REPLY_BEGUN;
    connection_switch(x->connection, &websocket_protocol, w);
    connection_make_due(x->connection);
}

void http_close_websocket(http_exchange *x, int code, const char *reason) {
    if (x->reply == REPLY_BEGUN && x->connection->protocol == &websocket_protocol)
        send_close(x->connection, code, reason);
    else
        http_abort(x);
}
