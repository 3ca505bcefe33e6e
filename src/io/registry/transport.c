/* transport.c - One request, within a deadline and a size. */
#include "io/registry/transport.h"

enum { MAX_REPLY_BYTES = 16 << 20 };
enum { HTTP_TIMEOUT = 408, HTTP_TOO_MANY = 429, HTTP_SERVER_ERROR = 500 };

oriel_status transport_check(CURLcode result, const char *option, oriel_error *err) {
    if (result == CURLE_OK) return ORIEL_OK;
    if (result == CURLE_OUT_OF_MEMORY) return fail_nomem(err);
    return fail(err, ORIEL_MISUSE, "libcurl refuses %s: %s", option, curl_easy_strerror(result));
}

static size_t take_piece(const char *data, UNUSED size_t unit, size_t size, void *context) {
    buffer *body = context;
    if (body->size + size > MAX_REPLY_BYTES) return 0;
    buffer_append(body, (slice){data, size});
    return body->exhausted ? 0 : size;
}

static int check_closing(void *context, UNUSED curl_off_t down_total, UNUSED curl_off_t down,
                         UNUSED curl_off_t up_total, UNUSED curl_off_t up) {
    const transport *t = context;
    return atomic_load(t->is_closing);
}

static oriel_status prepare(transport *t, registry_request request, arena *a, buffer *body,
                            oriel_error *err) {
    const registry_address *address = &t->addresses[t->current];
    const char *url = arena_printf(a, "%s%s", address->url, request.path);
    if (!url) return fail_nomem(err);
    TRY(TRANSPORT_SET(t, CURLOPT_URL, url, err));
    TRY(TRANSPORT_SET(t, CURLOPT_USERNAME, address->user, err));
    TRY(TRANSPORT_SET(t, CURLOPT_PASSWORD, address->password, err));
    TRY(request.body ? TRANSPORT_SET(t, CURLOPT_POSTFIELDS, request.body, err)
                     : TRANSPORT_SET(t, CURLOPT_HTTPGET, 1L, err));
    TRY(TRANSPORT_SET(t, CURLOPT_CUSTOMREQUEST, request.method, err));
    TRY(TRANSPORT_SET(t, CURLOPT_WRITEFUNCTION, take_piece, err));
    TRY(TRANSPORT_SET(t, CURLOPT_WRITEDATA, body, err));
    TRY(TRANSPORT_SET(t, CURLOPT_XFERINFOFUNCTION, check_closing, err));
    TRY(TRANSPORT_SET(t, CURLOPT_XFERINFODATA, t, err));
    return TRANSPORT_SET(t, CURLOPT_NOPROGRESS, 0L, err);
}

static oriel_status explain(const transport *t, CURLcode result, const char *cause,
                            oriel_error *err) {
    const char *url = transport_url(t);
    switch (result) {
    case CURLE_OUT_OF_MEMORY: return fail_nomem(err);
    case CURLE_WRITE_ERROR:
        return fail(err, ORIEL_MISUSE, "the schema registry at %s sends a reply of over %d MiB",
                    url, MAX_REPLY_BYTES >> 20);
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CERTPROBLEM:
    case CURLE_SSL_CACERT_BADFILE:
        return fail(err, ORIEL_MISUSE,
                    "TLS with the schema registry at %s fails: %s; see ksql.schema.registry.ssl.*",
                    url, cause);
    default:
        return fail(err, ORIEL_UNAVAILABLE, "the schema registry at %s is out of reach: %s", url,
                    cause);
    }
}

static oriel_status ask_current(transport *t, registry_request request, arena *a,
                                registry_reply *out, oriel_error *err) {
    char cause[CURL_ERROR_SIZE] = "";
    *out = (registry_reply){.body = buffer_in(a)};
    TRY(prepare(t, request, a, &out->body, err));
    curl_easy_setopt(t->curl, CURLOPT_ERRORBUFFER, cause);
    CURLcode result = curl_easy_perform(t->curl);
    curl_easy_setopt(t->curl, CURLOPT_ERRORBUFFER, NULL);
    TRY(buffer_check(&out->body, err));
    if (result != CURLE_OK)
        return explain(t, result, *cause ? cause : curl_easy_strerror(result), err);
    curl_easy_getinfo(t->curl, CURLINFO_RESPONSE_CODE, &out->status);
    if (out->status == HTTP_TIMEOUT || out->status == HTTP_TOO_MANY ||
        out->status >= HTTP_SERVER_ERROR)
        return fail(err, ORIEL_UNAVAILABLE, "the schema registry at %s answers with HTTP %ld",
                    transport_url(t), out->status);
    return ORIEL_OK;
}

oriel_status transport_ask(transport *t, registry_request request, arena *a, registry_reply *out,
                           oriel_error *err) {
    for (size_t tries = 1;; tries++) {
        oriel_status status = ask_current(t, request, a, out, err);
        if (status == ORIEL_OK || status == ORIEL_NOMEM || tries == t->address_count) return status;
        t->current = (t->current + 1) % t->address_count;
    }
}
