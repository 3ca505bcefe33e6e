/* request.c - The head of a request: its target and its headers. */
#include "base/number.h"
#include "base/text.h"
#include "server/http/exchange.h"

const http_request *http_request_of(const http_exchange *x) {
    return &x->request;
}

static header *find_header(const http_exchange *x, slice name) {
    for (size_t i = 0; i < x->headers.count; i++) {
        header *h = &x->headers.items[i];
        if (h->name.size == name.size && text_is(name, h->name.data)) return h;
    }
    return NULL;
}

const char *http_header(const http_exchange *x, const char *name) {
    const header *h = find_header(x, slice_of(name));
    return h ? buffer_slice(&h->text).data : NULL;
}

static header *new_header(http_exchange *x, slice name) {
    if (x->headers.count == MOST_HEADERS) {
        x->refusal = &head_too_large;
        return NULL;
    }
    char *lower = arena_text(&x->arena, name);
    if (!lower) return NULL;
    for (size_t i = 0; i < name.size; i++) lower[i] = to_lower(lower[i]);
    header h = {{lower, name.size}, buffer_in(&x->arena)};
    oriel_error err;
    if (APPEND(&x->arena, x->headers.items, x->headers.count, h, &err) != ORIEL_OK) return NULL;
    return &x->headers.items[x->headers.count - 1];
}

void exchange_add_header(http_exchange *x, slice name, slice text) {
    header *h = find_header(x, name);
    if (h)
        buffer_append_text(&h->text, ", ");
    else
        h = new_header(x, name);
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
