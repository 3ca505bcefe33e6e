/* server_load.c - Loads a server on this machine over HTTP/2, and prints what it saw as JSON.
 *
 *     server_load PORT SECONDS requests PATH BODY KEYS    as fast as it can, 8 at a time
 *     server_load PORT SECONDS pushes BODY RATE           inserts into TICKS, with 100 queries open
 *
 * A # in the BODY of a request stands for a random key below KEYS, which the reply must then have
 * as a row's first column. In that of a push query it stands for the query's own key. An inserted
 * row holds the time at which it was due, so a stall counts against every row that it delays. */
#include <inttypes.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <nghttp2/nghttp2.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/random.h"

enum { REQUESTERS = 8, PUSH_QUERIES = 100, LONGEST_US = 10000000, WINDOW_BYTES = 1 << 30 };

#define US_PER_SECOND INT64_C(1000000)

/* A connection, with one request at a time. */
typedef struct client {
    nghttp2_session *session;
    int fd;
    int32_t stream;
    buffer body; /* Not yet sent. */
    buffer line, out;
    bool is_endless, is_busy, has_row;
    int64_t started_us, key;
    uint64_t line_count;
    void (*on_line)(struct client *c, const char *line);
} client;

static client clients[PUSH_QUERIES + 1];
static size_t client_count;
static uint32_t histogram[LONGEST_US + 1];
static uint64_t sample_count, error_count;

static void check(bool has_failed, const char *what) {
    if (!has_failed) return;
    fprintf(stderr, "server_load: %s\n", what);
    exit(1);
}

static int64_t now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * US_PER_SECOND + now.tv_nsec / 1000;
}

static int64_t number_in(const char *text) {
    return strtoll(text, NULL, 10);
}

static void add_sample(int64_t since_us) {
    int64_t us = now_us() - since_us;
    histogram[MIN(MAX(us, 0), LONGEST_US)]++;
    sample_count++;
}

static double percentile_ms(double share) {
    int us = 0;
    for (uint64_t seen = histogram[0]; (double)seen < share * (double)sample_count;)
        seen += histogram[++us];
    return us / 1000.0;
}

static int on_data(UNUSED nghttp2_session *session, UNUSED uint8_t flags, UNUSED int32_t stream,
                   const uint8_t *data, size_t size, void *context) {
    client *c = context;
    for (size_t i = 0; i < size; i++) {
        buffer_append_char(&c->line, (char)data[i]);
        if (data[i] != '\n') continue;
        c->line_count++;
        c->on_line(c, buffer_text(&c->line));
        c->line.size = 0;
    }
    return 0;
}

static int on_header(UNUSED nghttp2_session *session, UNUSED const nghttp2_frame *frame,
                     const uint8_t *name, UNUSED size_t name_size, const uint8_t *text,
                     UNUSED size_t size, UNUSED uint8_t flags, UNUSED void *context) {
    error_count +=
        strcmp((const char *)name, ":status") == 0 && strcmp((const char *)text, "200") != 0;
    return 0;
}

static int on_stream_end(UNUSED nghttp2_session *session, UNUSED int32_t stream, uint32_t code,
                         void *context) {
    ((client *)context)->is_busy = false;
    error_count += code != NGHTTP2_NO_ERROR;
    return 0;
}

static ssize_t read_body(UNUSED nghttp2_session *session, UNUSED int32_t stream, uint8_t *out,
                         size_t room, uint32_t *flags, UNUSED nghttp2_data_source *source,
                         void *context) {
    client *c = context;
    size_t size = MIN(room, c->body.size);
    if (size == 0 && c->is_endless) return NGHTTP2_ERR_DEFERRED;
    memcpy(out, c->body.data, size);
    memmove(c->body.data, c->body.data + size, c->body.size -= size);
    if (c->body.size == 0 && !c->is_endless) *flags |= NGHTTP2_DATA_FLAG_EOF;
    return (ssize_t)size;
}

static client *add_client(int port, void (*on_line)(client *, const char *)) {
    client *c = &clients[client_count++];
    struct sockaddr_in at = {.sin_family = AF_INET,
                             .sin_port = htons((uint16_t)port),
                             .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    *c = (client){.fd = socket(AF_INET, SOCK_STREAM, 0), .on_line = on_line};
    check(connect(c->fd, (struct sockaddr *)&at, sizeof at) != 0, "cannot connect");
    setsockopt(c->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    nghttp2_session_callbacks *callbacks;
    check(nghttp2_session_callbacks_new(&callbacks) != 0, "out of memory");
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_end);
    check(nghttp2_session_client_new(&c->session, callbacks, c) != 0, "out of memory");
    nghttp2_session_callbacks_del(callbacks);
    nghttp2_settings_entry window = {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, WINDOW_BYTES};
    nghttp2_submit_settings(c->session, NGHTTP2_FLAG_NONE, &window, 1);
    nghttp2_session_set_local_window_size(c->session, NGHTTP2_FLAG_NONE, 0, WINDOW_BYTES);
    return c;
}

static void flush(client *c) {
    const uint8_t *data;
    for (ssize_t size; (size = nghttp2_session_mem_send(c->session, &data)) > 0;)
        buffer_append(&c->out, (slice){(const char *)data, (size_t)size});
    check(c->out.size && write(c->fd, c->out.data, c->out.size) != (ssize_t)c->out.size,
          "cannot send");
    c->out.size = 0;
}

static nghttp2_nv header(const char *name, const char *text) {
    return (nghttp2_nv){(uint8_t *)name, (uint8_t *)text, strlen(name), strlen(text), 0};
}

static void request(client *c, const char *path, const char *body, int64_t key) {
    for (const char *at = body; *at; at++)
        *at == '#' ? buffer_printf(&c->body, "%" PRId64, key) : buffer_append_char(&c->body, *at);
    nghttp2_nv headers[] = {header(":method", *body ? "POST" : "GET"), header(":scheme", "http"),
                            header(":authority", "localhost"), header(":path", path)};
    nghttp2_data_provider provider = {.read_callback = read_body};
    c->stream = nghttp2_submit_request(c->session, NULL, headers, LENGTH(headers),
                                       *body ? &provider : NULL, NULL);
    c->is_busy = true;
    c->has_row = false;
    c->key = key;
    c->started_us = now_us();
    flush(c);
}

static void receive(int timeout_ms) {
    static uint8_t data[1 << 16];
    struct pollfd polled[LENGTH(clients)];
    for (size_t i = 0; i < client_count; i++) polled[i] = (struct pollfd){clients[i].fd, POLLIN, 0};
    poll(polled, client_count, timeout_ms);
    for (size_t i = 0; i < client_count; i++) {
        if (!polled[i].revents) continue;
        ssize_t size = read(clients[i].fd, data, sizeof data);
        check(size <= 0, "the server has closed a connection");
        check(nghttp2_session_mem_recv(clients[i].session, data, (size_t)size) < 0, "bad HTTP/2");
        flush(&clients[i]);
    }
}

static void on_looked_up(client *c, const char *line) {
    c->has_row |= line[0] == '[' && number_in(line + 1) == c->key;
}

static void make_requests(int port, int64_t end_us, const char *path, const char *body,
                          int64_t keys) {
    uint64_t seed = 1;
    for (int i = 0; i < REQUESTERS; i++) add_client(port, on_looked_up);
    while (now_us() < end_us) {
        for (client *c = clients; c < clients + client_count; c++) {
            if (c->is_busy) continue;
            if (c->started_us) add_sample(c->started_us);
            error_count += c->started_us && strchr(body, '#') && !c->has_row;
            c->line.size = 0;
            request(c, path, body, (int64_t)(random_next(&seed) % (uint64_t)keys));
        }
        receive(100);
    }
}

static void on_pushed(client *c, const char *line) {
    if (line[0] == '[')
        add_sample(number_in(line + 1));
    else
        error_count += c->line_count > 1;
}

static void on_acknowledged(UNUSED client *c, const char *line) {
    error_count += !strstr(line, "\"ok\"");
}

static void insert_and_watch(int port, int64_t seconds, const char *body, int64_t rate) {
    for (int64_t key = 0; key < PUSH_QUERIES; key++) {
        client *c = add_client(port, on_pushed);
        request(c, "/query-stream", body, key);
        while (c->is_busy && c->line_count == 0) receive(100);
    }
    client *inserter = add_client(port, on_acknowledged);
    inserter->is_endless = true;
    request(inserter, "/inserts-stream", "{\"target\":\"TICKS\"}\n", 0);
    int64_t start_us = now_us(), total = seconds * rate;
    for (int64_t sent = 0; sent < total; receive(1)) {
        for (int64_t due_us;
             sent < total && (due_us = start_us + sent * US_PER_SECOND / rate) <= now_us(); sent++)
            buffer_printf(&inserter->body, "{\"K\":%" PRId64 ",\"DUE\":%" PRId64 "}\n",
                          sent % PUSH_QUERIES, due_us);
        nghttp2_session_resume_data(inserter->session, inserter->stream);
        flush(inserter);
    }
    for (uint64_t before = UINT64_MAX; before != sample_count + inserter->line_count;) {
        before = sample_count + inserter->line_count;
        for (int64_t end_us = now_us() + US_PER_SECOND / 2; now_us() < end_us;) receive(10);
    }
    error_count += (uint64_t)total - inserter->line_count;
}

int main(int argc, char **argv) {
    bool is_requests = argc == 7 && strcmp(argv[3], "requests") == 0;
    check(!is_requests && !(argc == 6 && strcmp(argv[3], "pushes") == 0), "wrong arguments");
    int port = (int)number_in(argv[1]);
    int64_t seconds = number_in(argv[2]), last = number_in(argv[argc - 1]);
    check(last <= 0, "the last argument must be positive");
    if (is_requests)
        make_requests(port, now_us() + seconds * US_PER_SECOND, argv[4], argv[5], last);
    else
        insert_and_watch(port, seconds, argv[4], last);
    printf("{\"count\":%" PRIu64 ",\"errors\":%" PRIu64 ",\"median_ms\":%.3f,\"p99_ms\":%.3f}\n",
           sample_count, error_count, percentile_ms(0.5), percentile_ms(0.99));
    return 0;
}
