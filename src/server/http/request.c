/* request.c - The head of a request: its target and its headers. */
#include "base/number.h"
#include "base/text.h"
#include "server/http/exchange.h"

const http_request *http_request_of(const http_exchange *x) {
    return &x->request;
}

const char *http_header(const http_exchange *x, const char *name) {
    const header *h = header_find(&x->headers, slice_of(name));
    return h ? buffer_slice(&h->text).data : NULL;
}

void exchange_add_header(http_exchange *x, slice name, slice text) {
    header *h = header_find(&x->headers, name);
    if (h)
        buffer_append_text(&h->text, ", ");
    else if (x->headers.count < MOST_HEADERS)
        h = header_add(&x->headers, &x->arena, name);
    else
        x->refusal = &head_too_large;
    if (!h) return;
    buffer_append(&h->text, text_trim(text));
    buffer_text(&h->text);
}

bool exchange_has_token(const http_exchange *x, const char *name, const char *token) {
    const char *rest = http_header(x, name);
    while (rest && *rest) {
        const char *end = strchrnul(rest, ',');
        if (text_is(text_trim(slice_between(rest, end)), token)) return true;
        rest = *end ? end + 1 : end;
    }
    return false;
}

void exchange_set_target(http_exchange *x, slice target) {
    char *path = arena_text(&x->arena, target);
    if (!path) return;
    char *query = strchr(path, '?');
    if (query) {
        *query = '\0';
        x->request.query = query + 1;
    }
    char *scheme_end = *path == '/' ? NULL : strstr(path, "://");
    if (scheme_end) {
        const char *authority = scheme_end + strlen("://");
        path = strchrnul(authority, '/');
        x->request.authority = arena_text(&x->arena, slice_between(authority, path));
    }
    x->request.path = *path ? path : "/";
}

bool exchange_end_head(http_exchange *x) {
    if (x->arena.exhausted) return false;
    const char *host = http_header(x, "host");
    if (host && !*x->request.authority) x->request.authority = host;
    const char *length = http_header(x, "content-length");
    if (length && !parse_int64(slice_of(length), &x->request.body_size))
        x->request.body_size = INT64_MAX; /* The parser has seen that it is a number. */
    x->expects_continue = exchange_has_token(x, "expect", "100-continue");
    x->omits_body = strcmp(x->request.method, "HEAD") == 0;
    x->heard_ms = connection_now_ms(x->connection);
    x->has_head = true;
    return true;
}

void http_append_decoded(buffer *out, slice text, bool is_form) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        int high = c == '%' && i + 2 < text.size ? hex_digit_value(text.data[i + 1]) : -1;
        int low = high >= 0 ? hex_digit_value(text.data[i + 2]) : -1;
        if (low >= 0) {
            c = (char)(high * 16 + low);
            i += 2;
        } else if (c == '+' && is_form) {
            c = ' ';
        }
        buffer_append_char(out, c);
    }
}

bool http_find_parameter(const char *query_string, const char *name, buffer *out) {
    for (const char *start = query_string; *start;) {
        const char *name_end = start + strcspn(start, "=&"), *end = strchrnul(name_end, '&');
        if (slice_equal(slice_between(start, name_end), slice_of(name))) {
            if (name_end < end) http_append_decoded(out, slice_between(name_end + 1, end), true);
            return true;
        }
        start = *end ? end + 1 : end;
    }
    return false;
}
