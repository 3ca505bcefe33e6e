/* forward.c - libcurl's callbacks only gather bytes. A timer then gives them out, so that whoever
 * gets a line is free to hold, cancel or start a forward. */
#include "server/rest/forward.h"

#include <stdlib.h>

#include "base/json.h"
#include "server/rest/forward_pool.h"

enum {
    CONNECT_TIMEOUT_MS = 2000,
    SILENCE_TIMEOUT_S = 15,
    MOST_AHEAD_BYTES = 256 << 10,
    LONGEST_LINE_BYTES = 64 << 20,
    STATUS_OK = 200,
    STATUS_UNAVAILABLE = 503,
};

struct forward {
    uv_timer_t timer;
    transfer transfer;
    forward_request request; /* Only its callbacks, and `url`, which is in `arena`. */
    arena arena;
    struct curl_slist *headers;
    buffer received; /* And not yet given. */
    size_t line_count;
    bool is_held, is_paused, is_done;
    CURLcode result;
};

static void free_forward(uv_handle_t *timer) {
    forward *f = (forward *)timer;
    curl_slist_free_all(f->headers);
    buffer_release(&f->received);
    arena_release(&f->arena);
    free(f);
}

static bool is_cancelled(const forward *f) {
    return uv_is_closing((const uv_handle_t *)f);
}

void forward_cancel(forward *f) {
    if (!f || is_cancelled(f)) return;
    transfer_close(&f->transfer);
    uv_close((uv_handle_t *)f, free_forward);
}

static long reply_status(const forward *f) {
    long status = 0;
    curl_easy_getinfo(f->transfer.easy, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static oriel_status judge_refusal(forward *f, long status, oriel_error *err) {
    const json *reply;
    bool is_json = json_parse(&f->arena, buffer_slice(&f->received), &reply, err) == ORIEL_OK;
    const json *message = is_json ? json_member(reply, slice_of("message")) : NULL;
    error_set(err, NO_POS, "server %s answered with status %ld", f->request.url, status);
    if (message) error_append(err, ": %.*s", SLICE_ARGS(message->text));
    return status == STATUS_UNAVAILABLE ? ORIEL_UNAVAILABLE : ORIEL_FAILED;
}

static bool may_pass(CURLcode code) {
    return code != CURLE_UNSUPPORTED_PROTOCOL && code != CURLE_URL_MALFORMAT &&
           code != CURLE_PEER_FAILED_VERIFICATION && code != CURLE_SSL_CACERT_BADFILE &&
           code != CURLE_WRITE_ERROR;
}

static oriel_status judge(forward *f, oriel_error *err) {
    TRY(buffer_check(&f->received, err));
    if (f->result != CURLE_OK)
        return fail(err, may_pass(f->result) && f->line_count <= 1 ? ORIEL_UNAVAILABLE : ORIEL_IO,
                    "cannot get an answer from server %s: %s", f->request.url,
                    f->result == CURLE_WRITE_ERROR ? "a row is too long"
                                                   : curl_easy_strerror(f->result));
    return reply_status(f) == STATUS_OK ? ORIEL_OK : judge_refusal(f, reply_status(f), err);
}

/* The last line of a whole reply needs no end. */
static void give_lines(forward *f) {
    slice rest = buffer_slice(&f->received);
    while (rest.size > 0 && !f->is_held && !is_cancelled(f)) {
        const char *end = memchr(rest.data, '\n', rest.size);
        if (!end && !(f->is_done && f->result == CURLE_OK)) break;
        slice line = end ? slice_between(rest.data, end) : rest;
        rest = slice_skip(rest, line.size + (end != NULL));
        if (line.size == 0) continue;
        f->line_count++;
        f->request.on_line(f->request.context, line);
    }
    if (rest.size > 0) memmove(f->received.data, rest.data, rest.size);
    f->received.size = rest.size;
}

static void attend(uv_timer_t *timer) {
    forward *f = (forward *)timer;
    if (reply_status(f) == STATUS_OK) give_lines(f);
    if (f->is_held || is_cancelled(f)) return;
    if (f->is_done) {
        oriel_error err = {0};
        oriel_status status = judge(f, &err);
        forward_cancel(f);
        f->request.on_end(f->request.context, status, &err);
    } else if (f->is_paused) {
        f->is_paused = false;
        curl_easy_pause(f->transfer.easy, CURLPAUSE_CONT);
    }
}

static void attend_soon(forward *f) {
    uv_timer_start(&f->timer, attend, 0, 0);
}

void forward_hold(forward *f, bool is_held) {
    if (f->is_held && !is_held) attend_soon(f);
    f->is_held = is_held;
}

static size_t on_bytes(const char *bytes, UNUSED size_t one, size_t size, void *context) {
    forward *f = context;
    f->is_paused = f->is_held && f->received.size >= MOST_AHEAD_BYTES;
    if (f->is_paused) return CURL_WRITEFUNC_PAUSE;
    buffer_append(&f->received, (slice){bytes, size});
    attend_soon(f);
    return f->received.exhausted || f->received.size > LONGEST_LINE_BYTES ? 0 : size;
}

static void on_done(transfer *t, CURLcode result) {
    forward *f = CONTAINER_OF(t, forward, transfer);
    f->is_done = true;
    f->result = result;
    attend_soon(f);
}

static oriel_status add_header(forward *f, const char *line, oriel_error *err) {
    struct curl_slist *longer = line ? curl_slist_append(f->headers, line) : NULL;
    if (!longer) return fail_nomem(err);
    f->headers = longer;
    return ORIEL_OK;
}

static oriel_status make_headers(forward *f, const char *authorization, oriel_error *err) {
    TRY(add_header(f, "Accept: application/vnd.ksqlapi.delimited.v1", err));
    TRY(add_header(f, "Content-Type: application/json", err));
    TRY(add_header(f, "Expect:", err));
    if (!authorization) return ORIEL_OK;
    if (strpbrk(authorization, "\r\n"))
        return fail(err, ORIEL_MISUSE, "the Authorization header has a line break in it");
    return add_header(f, arena_printf(&f->arena, "Authorization: %s", authorization), err);
}

static oriel_status describe_request(forward *f, const forward_request *r, oriel_error *err) {
    CURL *easy = f->transfer.easy = curl_easy_init();
    bool has_slash = slice_ends_with(slice_of(r->url), "/");
    const char *url = arena_printf(&f->arena, "%s%squery", r->url, has_slash ? "" : "/");
    f->request.url = arena_text(&f->arena, slice_of(r->url));
    TRY(easy ? arena_check(&f->arena, err) : fail_nomem(err));
    TRY(make_headers(f, r->authorization, err));
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, f->headers);
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    curl_easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, (long)SILENCE_TIMEOUT_S);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, f);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)r->body.size);
    CURLcode code = curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, r->body.data);
    if (!code) code = curl_easy_setopt(easy, CURLOPT_URL, url);
    if (!code) code = curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    if (!code) code = curl_easy_setopt(easy, CURLOPT_PROXY, "");
    if (!code && r->ca_path) code = curl_easy_setopt(easy, CURLOPT_CAINFO, r->ca_path);
    if (!code && r->ca_path) code = curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
    if (!code) return ORIEL_OK;
    return fail(err, ORIEL_IO, "cannot make a request to server %s: %s", r->url,
                curl_easy_strerror(code));
}

oriel_status forward_start(uv_loop_t *loop, const forward_request *request, forward **out,
                           oriel_error *err) {
    *out = NULL;
    if (!*request->pool) TRY(forward_pool_open(loop, request->pool, err));
    forward *f = malloc(sizeof *f);
    if (!f) return fail_nomem(err);
    *f = (forward){.transfer.on_done = on_done, .request = *request};
    uv_timer_init(loop, &f->timer);
    oriel_status status = describe_request(f, request, err);
    if (status == ORIEL_OK) status = transfer_begin(&f->transfer, *request->pool, err);
    if (status == ORIEL_OK)
        *out = f;
    else
        forward_cancel(f);
    return status;
}
