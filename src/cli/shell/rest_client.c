/* rest_client.c - libcurl, driven a step at a time.
 *
 * More of a reply is read only when the caller waits for it, so a slow terminal slows the server's
 * sending and costs no memory here. */
#include "cli/shell/rest_client.h"

#include <curl/curl.h>
#include <stdlib.h>

enum {
    CONNECT_TIMEOUT_MS = 10000,
    WAIT_MS = 1000,
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
};

#define MEDIA_TYPE "application/vnd.ksql.v1+json"

struct rest_client {
    const rest_target *target;
    signal_watch *signals;
    CURLM *multi;
    CURL *easy;
    struct curl_slist *headers;
    char detail[CURL_ERROR_SIZE];

    /* Of the latest request. */
    buffer received;
    size_t taken, searched; /* Of `received`: what the caller has had, and what has no newline. */
    bool is_over;
    CURLcode result;
};

static bool url_has(CURLU *url, CURLUPart part) {
    char *text = NULL;
    bool has = curl_url_get(url, part, &text, 0) == CURLUE_OK;
    curl_free(text);
    return has;
}

/* No message repeats the URL, which may hold a password. */
static oriel_status check_url(CURLU *url, const char *text, oriel_error *err) {
    if (!slice_starts_with(slice_of(text), "http://") &&
        !slice_starts_with(slice_of(text), "https://"))
        return fail(err, ORIEL_MISUSE, "the URL must start with http:// or https://");
    if (curl_url_set(url, CURLUPART_URL, text, 0) != CURLUE_OK || url_has(url, CURLUPART_QUERY) ||
        url_has(url, CURLUPART_FRAGMENT))
        return fail(err, ORIEL_MISUSE, "the URL must be like http://localhost:8088");
    if (url_has(url, CURLUPART_USER))
        return fail(err, ORIEL_MISUSE,
                    "the URL must hold no user or password, since other users can see a command "
                    "line; give --user NAME");
    return ORIEL_OK;
}

oriel_status rest_url_parse(const char *typed, arena *a, const char **url, oriel_error *err) {
    slice given = slice_of(typed);
    while (slice_ends_with(given, "/")) given.size--;
    *url = arena_printf(a, "%s%.*s", strstr(typed, "://") ? "" : "http://", SLICE_ARGS(given));
    CURLU *parsed = curl_url();
    oriel_status status = *url && parsed ? check_url(parsed, *url, err) : fail_nomem(err);
    curl_url_cleanup(parsed);
    return status;
}

static size_t receive(const char *data, UNUSED size_t one, size_t size, void *context) {
    buffer *received = context;
    buffer_append(received, (slice){data, size});
    return received->exhausted ? 0 : size;
}

static bool add_header(rest_client *c, const char *header) {
    struct curl_slist *longer = curl_slist_append(c->headers, header);
    if (longer) c->headers = longer;
    return longer != NULL;
}

static bool set_text(rest_client *c, CURLoption option, const char *text) {
    return !text || curl_easy_setopt(c->easy, option, text) == CURLE_OK;
}

static bool configure(rest_client *c) {
    const rest_target *t = c->target;
    if (!add_header(c, "Accept: " MEDIA_TYPE) || !add_header(c, "Content-Type: " MEDIA_TYPE) ||
        !add_header(c, "Expect:"))
        return false;
    curl_easy_setopt(c->easy, CURLOPT_HTTPHEADER, c->headers);
    /* ksqlDB does PRINT on no other version. */
    curl_easy_setopt(c->easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(c->easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(c->easy, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(c->easy, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    curl_easy_setopt(c->easy, CURLOPT_ERRORBUFFER, c->detail);
    curl_easy_setopt(c->easy, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(c->easy, CURLOPT_WRITEDATA, &c->received);
    if (t->ca_path) curl_easy_setopt(c->easy, CURLOPT_CAPATH, NULL);
    return set_text(c, CURLOPT_USERAGENT, "oriel/" ORIEL_VERSION) &&
           set_text(c, CURLOPT_UNIX_SOCKET_PATH, t->socket_path) &&
           set_text(c, CURLOPT_PROXY, t->socket_path ? "" : NULL) &&
           set_text(c, CURLOPT_USERNAME, t->user) && set_text(c, CURLOPT_PASSWORD, t->password) &&
           set_text(c, CURLOPT_CAINFO, t->ca_path);
}

oriel_status rest_client_new(const rest_target *target, signal_watch *signals, rest_client **out,
                             oriel_error *err) {
    rest_client *c = *out = calloc(1, sizeof *c);
    if (!c) return fail_nomem(err);
    c->target = target;
    c->signals = signals;
    c->easy = curl_easy_init();
    c->multi = curl_multi_init();
    return c->easy && c->multi && configure(c) ? ORIEL_OK : fail_nomem(err);
}

void rest_client_free(rest_client *c) {
    if (!c) return;
    curl_easy_cleanup(c->easy);
    curl_multi_cleanup(c->multi);
    curl_slist_free_all(c->headers);
    buffer_release(&c->received);
    free(c);
}

static oriel_status check_transfer(const rest_client *c, oriel_error *err) {
    const char *url = c->target->url;
    const char *detail = *c->detail ? c->detail : curl_easy_strerror(c->result);
    TRY(buffer_check(&c->received, err));
    switch (c->result) {
    case CURLE_OK: return ORIEL_OK;
    case CURLE_COULDNT_CONNECT:
        if (c->target->socket_path)
            return fail(err, ORIEL_UNAVAILABLE, "the shell's own server has stopped");
        return fail(err, ORIEL_UNAVAILABLE,
                    "nothing listens at %s; start `oriel server`, or leave out the URL and the "
                    "shell runs a server of its own",
                    url);
    case CURLE_PEER_FAILED_VERIFICATION:
        return fail(err, ORIEL_UNAVAILABLE, "cannot trust %s: %s%s", url, detail,
                    c->target->ca_path ? "" : "; name its authority with --ca-cert FILE");
    case CURLE_SSL_CACERT_BADFILE:
        return fail(err, ORIEL_MISUSE, "cannot read the certificates to trust: %s", detail);
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING: return fail(err, ORIEL_UNAVAILABLE, "lost the connection to %s", url);
    case CURLE_RECV_ERROR:
        return fail(err, ORIEL_UNAVAILABLE, "lost the connection to %s: %s", url, detail);
    default: return fail(err, ORIEL_UNAVAILABLE, "cannot reach %s: %s", url, detail);
    }
}

static oriel_status step(rest_client *c, int timeout_ms, oriel_error *err) {
    struct curl_waitfd signals = {.fd = c->signals->fd, .events = CURL_WAIT_POLLIN};
    int count;
    CURLMcode code = curl_multi_poll(c->multi, &signals, 1, timeout_ms, NULL);
    if (code == CURLM_OK) code = curl_multi_perform(c->multi, &count);
    if (code != CURLM_OK) return fail(err, ORIEL_FAILED, "%s", curl_multi_strerror(code));
    if (signals.revents) signal_watch_update(c->signals);
    const CURLMsg *done = curl_multi_info_read(c->multi, &count);
    if (done) {
        c->is_over = true;
        c->result = done->data.result;
    }
    return ORIEL_OK;
}

oriel_status rest_wait(rest_client *c, int timeout_ms, oriel_error *err) {
    if (c->is_over) return check_transfer(c, err);
    if (c->taken > 0) {
        memmove(c->received.data, c->received.data + c->taken, c->received.size - c->taken);
        c->received.size -= c->taken;
        c->searched -= c->taken;
        c->taken = 0;
    }
    return step(c, timeout_ms, err);
}

static oriel_status await_more(rest_client *c, oriel_error *err) {
    if (signal_watch_asks_to_stop(c->signals))
        return fail(err, ORIEL_FAILED, "interrupted; the server may still do what it was asked");
    return step(c, WAIT_MS, err);
}

static oriel_status await_end(rest_client *c, oriel_error *err) {
    while (!c->is_over) TRY(await_more(c, err));
    return check_transfer(c, err);
}

static oriel_status fail_as_replied(rest_client *c, long http_status, oriel_error *err) {
    const rest_target *t = c->target;
    if (http_status == HTTP_UNAUTHORIZED && t->user)
        return fail(err, ORIEL_FAILED, "%s refused the user %s with that password", t->url,
                    t->user);
    if (http_status == HTTP_UNAUTHORIZED)
        return fail(err, ORIEL_FAILED, "%s needs a user: give --user NAME", t->url);
    TRY(await_end(c, err));
    arena a = {0};
    const json *error;
    oriel_status status = http_status == HTTP_BAD_REQUEST ? ORIEL_INVALID_SQL : ORIEL_FAILED;
    if (json_parse(&a, buffer_slice(&c->received), &error, err) == ORIEL_OK &&
        json_given(error, "message"))
        reply_take_error(error, err);
    else
        status =
            fail(err, ORIEL_FAILED, "%s answered with HTTP status %ld, and not as ksqlDB would",
                 t->url, http_status);
    arena_release(&a);
    return status;
}

static oriel_status start(rest_client *c, const char *path, const char *body, oriel_error *err) {
    buffer_release(&c->received);
    c->received = (buffer){0};
    c->taken = c->searched = 0;
    c->is_over = false;
    c->result = CURLE_OK;
    buffer url = {0};
    buffer_printf(&url, "%s%s", c->target->url, path);
    curl_easy_setopt(c->easy, CURLOPT_HTTPGET, 1L);
    curl_easy_setopt(c->easy, CURLOPT_POSTFIELDSIZE, -1L);
    bool has_started = set_text(c, CURLOPT_URL, buffer_text(&url)) && !url.exhausted &&
                       set_text(c, CURLOPT_COPYPOSTFIELDS, body) &&
                       curl_multi_add_handle(c->multi, c->easy) == CURLM_OK;
    buffer_release(&url);
    return has_started ? ORIEL_OK : fail_nomem(err);
}

oriel_status rest_send(rest_client *c, const char *path, const char *body, oriel_error *err) {
    TRY(start(c, path, body, err));
    long http_status = 0;
    while (!c->is_over && http_status < HTTP_OK) {
        TRY(await_more(c, err));
        curl_easy_getinfo(c->easy, CURLINFO_RESPONSE_CODE, &http_status);
    }
    if (http_status < HTTP_OK) TRY(check_transfer(c, err));
    return http_status == HTTP_OK ? ORIEL_OK : fail_as_replied(c, http_status, err);
}

bool rest_take_line(rest_client *c, slice *line) {
    slice all = buffer_slice(&c->received);
    const char *end = memchr(all.data + c->searched, '\n', all.size - c->searched);
    c->searched = end ? (size_t)(end + 1 - all.data) : all.size;
    bool is_last = c->is_over && c->result == CURLE_OK && c->taken < all.size;
    if (!end && !is_last) return false;
    *line = slice_between(all.data + c->taken, end ? end : all.data + all.size);
    c->taken = c->searched;
    return true;
}

bool rest_is_at_end(const rest_client *c) {
    return c->is_over && c->result == CURLE_OK && c->taken == c->received.size;
}

void rest_hang_up(rest_client *c) {
    curl_multi_remove_handle(c->multi, c->easy);
}

oriel_status rest_fetch(rest_client *c, const char *path, const char *body, arena *a,
                        const json **reply, oriel_error *err) {
    oriel_status status = rest_send(c, path, body, err);
    if (status == ORIEL_OK) status = await_end(c, err);
    rest_hang_up(c);
    TRY(status);
    const char *text = arena_text(a, buffer_slice(&c->received));
    if (!text) return fail_nomem(err);
    status = json_parse(a, (slice){text, c->received.size}, reply, err);
    if (status != ORIEL_BAD_DATA) return status;
    return fail(err, ORIEL_FAILED, "%s did not answer in JSON, as ksqlDB would", c->target->url);
}
