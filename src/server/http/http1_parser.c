/* http1_parser.c - The one user of the http-parser library, which gives each text in pieces. */
#include "server/http/http1_parser.h"

#include <http_parser.h>
#include <stdlib.h>

enum { GO_ON = 0, STOP = -1 };

struct http1_parser {
    http_parser parser;
    connection *connection;
    http_exchange *x;
    buffer target, name, text; /* In the exchange's arena. */
    bool has_text;
    http1_terms terms;
};

static const refusal malformed = {40000, "The request is not valid HTTP"};
static const refusal no_memory = {50000, "The server is out of memory"};

static int on_message_begin(http_parser *parser) {
    http1_parser *p = parser->data;
    p->x = exchange_new(p->connection);
    if (!p->x) return STOP;
    p->target = p->name = p->text = buffer_in(&p->x->arena);
    p->has_text = false;
    p->terms = (http1_terms){0};
    return GO_ON;
}

static int on_url(http_parser *parser, const char *data, size_t size) {
    http1_parser *p = parser->data;
    buffer_append(&p->target, (slice){data, size});
    return GO_ON;
}

static void end_header(http1_parser *p) {
    if (!p->has_text) return;
    exchange_add_header(p->x, buffer_slice(&p->name), buffer_slice(&p->text));
    p->name.size = p->text.size = 0;
    p->has_text = false;
}

static int on_header_field(http_parser *parser, const char *data, size_t size) {
    http1_parser *p = parser->data;
    if (p->x->has_head) return GO_ON; /* A trailer. */
    end_header(p);
    buffer_append(&p->name, (slice){data, size});
    return GO_ON;
}

static int on_header_value(http_parser *parser, const char *data, size_t size) {
    http1_parser *p = parser->data;
    if (p->x->has_head) return GO_ON;
    buffer_append(&p->text, (slice){data, size});
    p->has_text = true;
    return GO_ON;
}

static int on_headers_complete(http_parser *parser) {
    http1_parser *p = parser->data;
    http_exchange *x = p->x;
    end_header(p);
    x->request.method = http_method_str(parser->method);
    exchange_set_target(x, buffer_slice(&p->target));
    if (!exchange_end_head(x)) return STOP;
    p->terms = (http1_terms){parser->http_minor == 0, http_should_keep_alive(parser)};
    if (p->terms.is_http10) x->expects_continue = false;
    if (parser->http_major != 1) x->refusal = &malformed;
    return GO_ON;
}

static int on_body(http_parser *parser, const char *data, size_t size) {
    http1_parser *p = parser->data;
    return exchange_add_body(p->x, (slice){data, size}) ? GO_ON : STOP;
}

static int on_message_complete(http_parser *parser) {
    http1_parser *p = parser->data;
    p->x->has_whole_body = true;
    http_parser_pause(parser, 1);
    return GO_ON;
}

static const http_parser_settings callbacks = {
    .on_message_begin = on_message_begin,
    .on_url = on_url,
    .on_header_field = on_header_field,
    .on_header_value = on_header_value,
    .on_headers_complete = on_headers_complete,
    .on_body = on_body,
    .on_message_complete = on_message_complete,
};

http1_parser *http1_parser_new(connection *c) {
    http1_parser *p = calloc(1, sizeof *p);
    if (!p) return NULL;
    /* The library has one limit for the whole process. */
    http_parser_set_max_header_size(
        (uint32_t)MIN(c->server->options.limits.header_bytes, INT32_MAX));
    http_parser_init(&p->parser, HTTP_REQUEST);
    p->parser.data = p;
    p->connection = c;
    return p;
}

void http1_parser_free(http1_parser *p) {
    free(p);
}

const refusal *http1_parse(http1_parser *p) {
    byte_queue *input = &p->connection->input;
    slice bytes = byte_queue_slice(input);
    byte_queue_drop(input, http_parser_execute(&p->parser, &callbacks, bytes.data, bytes.size));
    switch (HTTP_PARSER_ERRNO(&p->parser)) {
    case HPE_OK: return NULL;
    case HPE_PAUSED: http_parser_init(&p->parser, HTTP_REQUEST); return NULL;
    case HPE_HEADER_OVERFLOW: return &head_too_large;
    case HPE_CB_message_begin:
    case HPE_CB_headers_complete:
    case HPE_CB_body: return &no_memory;
    default: return &malformed;
    }
}

http1_terms http1_parser_terms(const http1_parser *p) {
    return p->terms;
}

const char *http1_status_text(int status) {
    return http_status_str((enum http_status)status);
}
