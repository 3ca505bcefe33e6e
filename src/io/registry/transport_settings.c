/* transport_settings.c - Reads the addresses, the credentials, the deadlines and TLS.
 *
 * No message quotes a value: any of them could be a secret in the wrong place. */
#include "base/number.h"
#include "base/text.h"
#include "io/registry/schema_json.h"
#include "io/registry/transport.h"
#include "io/tls_store.h"
#include "plan/settings.h"

#define PREFIX "ksql.schema.registry."

enum { CONNECT_TIMEOUT_MS = 2000, READ_TIMEOUT_MS = 5000 };

typedef struct setup {
    transport *t;
    const settings *settings;
    oriel_error *err;
} setup;

/* NULL if it is unset or empty. */
static const char *given(const setup *s, const char *name) {
    const char *text = settings_text(s->settings, name);
    return text && *text ? text : NULL;
}

/* ---- Addresses and credentials ---- */

/* Sets *out to NULL if the URL has no such part. */
static oriel_status get_part(setup *s, CURLU *url, CURLUPart part, const char **out) {
    char *text = NULL;
    CURLUcode result = curl_url_get(url, part, &text, part == CURLUPART_URL ? 0 : CURLU_URLDECODE);
    *out = text ? arena_text(&s->t->arena, slice_of(text)) : NULL;
    curl_free(text);
    return result == CURLUE_OUT_OF_MEMORY ? fail_nomem(s->err) : arena_check(&s->t->arena, s->err);
}

/* An @ that is left belongs to a password that has a / in it, and would show in messages. */
static bool is_plain_http(const char *url) {
    return !strpbrk(url, "@?#") && (slice_starts_with(slice_of(url), "http://") ||
                                    slice_starts_with(slice_of(url), "https://"));
}

static oriel_status split_url(setup *s, CURLU *url, const char *text, registry_address *out) {
    if (curl_url_set(url, CURLUPART_URL, text, 0) == CURLUE_OK) {
        TRY(get_part(s, url, CURLUPART_USER, &out->user));
        TRY(get_part(s, url, CURLUPART_PASSWORD, &out->password));
        curl_url_set(url, CURLUPART_USER, NULL, 0);
        curl_url_set(url, CURLUPART_PASSWORD, NULL, 0);
        TRY(get_part(s, url, CURLUPART_URL, &out->url));
    }
    if (!out->url || !is_plain_http(out->url))
        return fail(s->err, ORIEL_MISUSE,
                    SETTING_REGISTRY_URL " takes URLs such as https://host:8081, with commas "
                                         "between; a password in one must be percent-encoded");
    slice bare = slice_of(out->url);
    while (slice_ends_with(bare, "/")) bare.size--;
    return (out->url = arena_text(&s->t->arena, bare)) ? ORIEL_OK : fail_nomem(s->err);
}

static oriel_status add_address(setup *s, slice written) {
    transport *t = s->t;
    registry_address address = {0};
    const char *text = arena_text(&t->arena, text_trim(written));
    CURLU *url = curl_url();
    oriel_status status = text && url ? split_url(s, url, text, &address) : fail_nomem(s->err);
    curl_url_cleanup(url);
    TRY(status);
    return APPEND(&t->arena, t->addresses, t->address_count, address, s->err);
}

static oriel_status read_addresses(setup *s) {
    for (const char *start = given(s, SETTING_REGISTRY_URL);;) {
        const char *end = strchrnul(start, ',');
        TRY(add_address(s, slice_between(start, end)));
        if (!*end) return ORIEL_OK;
        start = end + 1;
    }
}

static oriel_status read_user_info(setup *s) {
    const char *source = given(s, PREFIX "basic.auth.credentials.source");
    const char *info = given(s, PREFIX "basic.auth.user.info");
    if (source ? text_is(slice_of(source), "URL") : !info) return ORIEL_OK;
    if (source && !text_is(slice_of(source), "USER_INFO"))
        return fail(s->err, ORIEL_MISUSE,
                    PREFIX "basic.auth.credentials.source must be USER_INFO or URL");
    const char *colon = info ? strchr(info, ':') : NULL;
    if (!colon)
        return fail(s->err, ORIEL_MISUSE, PREFIX "basic.auth.user.info must be USER:PASSWORD");
    for (size_t i = 0; i < s->t->address_count; i++) {
        s->t->addresses[i].user = arena_text(&s->t->arena, slice_between(info, colon));
        s->t->addresses[i].password = arena_text(&s->t->arena, slice_of(colon + 1));
    }
    return arena_check(&s->t->arena, s->err);
}

static oriel_status add_header(setup *s, const char *line) {
    struct curl_slist *longer = line ? curl_slist_append(s->t->headers, line) : NULL;
    if (!longer) return fail_nomem(s->err);
    s->t->headers = longer;
    return ORIEL_OK;
}

static oriel_status put_headers(setup *s) {
    static const struct {
        const char *setting, *start;
    } optional[] = {
        {PREFIX "bearer.auth.token", "Authorization: Bearer "},
        {PREFIX "bearer.auth.logical.cluster", "target-sr-cluster: "},
        {PREFIX "bearer.auth.identity.pool.id", "Confluent-Identity-Pool-Id: "},
    };
    TRY(add_header(s, "Content-Type: " MEDIA_REGISTRY));
    TRY(add_header(s, "Accept: " MEDIA_REGISTRY ", application/json"));
    TRY(add_header(s, "Expect:"));
    for (size_t i = 0; i < LENGTH(optional); i++) {
        const char *text = given(s, optional[i].setting);
        if (!text) continue;
        if (strpbrk(text, "\r\n"))
            return fail(s->err, ORIEL_MISUSE, "%s must be one line", optional[i].setting);
        TRY(add_header(s, arena_printf(&s->t->arena, "%s%s", optional[i].start, text)));
    }
    return TRANSPORT_SET(s->t, CURLOPT_HTTPHEADER, s->t->headers, s->err);
}

static oriel_status put_deadline(setup *s, CURLoption option, const char *name, int64_t span_ms) {
    const char *text = given(s, name);
    if (text && (!parse_int64(slice_of(text), &span_ms) || span_ms < 1 || span_ms > INT32_MAX))
        return fail(s->err, ORIEL_MISUSE, "%s must be a number from 1 to %d", name, INT32_MAX);
    return TRANSPORT_SET(s->t, option, (long)span_ms, s->err);
}

/* ---- TLS ---- */

/* From the file that one setting names, or else from the PEM text of another. Empty with neither.
 */
static oriel_status load_store(setup *s, const char *path_name, const char *pem_name, slice *out) {
    buffer bytes = buffer_in(&s->t->arena);
    const char *path = given(s, path_name), *pem = given(s, pem_name);
    if (pem && !path) TRY(tls_append_pem(&bytes, pem_name, pem, s->err));
    oriel_status status = path ? tls_store_read(path, &bytes, s->err) : ORIEL_OK;
    if (status != ORIEL_OK) error_prefix(s->err, "%s", path_name);
    *out = buffer_slice(&bytes);
    return status;
}

static oriel_status put_blob(setup *s, CURLoption option, slice bytes) {
    struct curl_blob blob = {(void *)bytes.data, bytes.size, CURL_BLOB_COPY};
    return bytes.size ? TRANSPORT_SET(s->t, option, &blob, s->err) : ORIEL_OK;
}

static oriel_status put_trust_store(setup *s) {
    slice store;
    TRY(load_store(s, PREFIX "ssl.truststore.location", PREFIX "ssl.truststore.certificates",
                   &store));
    if (tls_store_is_pkcs12(store))
        return fail(s->err, ORIEL_MISUSE,
                    PREFIX "ssl.truststore.location must be PEM; convert it with: openssl pkcs12 "
                           "-in store.p12 -nokeys -out store.pem");
    if (store.size > 0) TRY(TRANSPORT_SET(s->t, CURLOPT_CAPATH, NULL, s->err));
    return put_blob(s, CURLOPT_CAINFO_BLOB, store);
}

static oriel_status put_key_store(setup *s) {
    slice chain, key;
    TRY(load_store(s, PREFIX "ssl.keystore.location", PREFIX "ssl.keystore.certificate.chain",
                   &chain));
    TRY(load_store(s, PREFIX "ssl.keystore.location", PREFIX "ssl.keystore.key", &key));
    bool is_pkcs12 = tls_store_is_pkcs12(chain);
    const char *password =
        given(s, is_pkcs12 ? PREFIX "ssl.keystore.password" : PREFIX "ssl.key.password");
    /* With no password at all, OpenSSL would ask the terminal for one. */
    TRY(TRANSPORT_SET(s->t, CURLOPT_KEYPASSWD, password ? password : "", s->err));
    TRY(TRANSPORT_SET(s->t, CURLOPT_SSLCERTTYPE, is_pkcs12 ? "P12" : "PEM", s->err));
    TRY(put_blob(s, CURLOPT_SSLCERT_BLOB, chain));
    return is_pkcs12 ? ORIEL_OK : put_blob(s, CURLOPT_SSLKEY_BLOB, key);
}

/* To Java, an empty algorithm switches the check off. */
static oriel_status put_host_check(setup *s) {
    const char *algorithm =
        settings_text(s->settings, PREFIX "ssl.endpoint.identification.algorithm");
    if (!algorithm || (*algorithm && !text_is(slice_of(algorithm), "none"))) return ORIEL_OK;
    return TRANSPORT_SET(s->t, CURLOPT_SSL_VERIFYHOST, 0L, s->err);
}

static oriel_status configure(setup *s) {
    TRY(read_addresses(s));
    TRY(read_user_info(s));
    TRY(put_headers(s));
    TRY(put_deadline(s, CURLOPT_CONNECTTIMEOUT_MS, PREFIX "http.connect.timeout.ms",
                     CONNECT_TIMEOUT_MS));
    TRY(put_deadline(s, CURLOPT_TIMEOUT_MS, PREFIX "http.read.timeout.ms", READ_TIMEOUT_MS));
    TRY(put_trust_store(s));
    TRY(put_key_store(s));
    TRY(put_host_check(s));
    TRY(TRANSPORT_SET(s->t, CURLOPT_NOSIGNAL, 1L, s->err));
    TRY(TRANSPORT_SET(s->t, CURLOPT_PATH_AS_IS, 1L, s->err));
    TRY(TRANSPORT_SET(s->t, CURLOPT_USERAGENT, "oriel/" ORIEL_VERSION, s->err));
    /* As in Java, the environment's proxy is not heeded. */
    return TRANSPORT_SET(s->t, CURLOPT_PROXY, "", s->err);
}

oriel_status transport_open(transport *t, const settings *s, oriel_error *err) {
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) return fail_nomem(err);
    if ((t->curl = curl_easy_init())) return configure(&(setup){t, s, err});
    curl_global_cleanup();
    return fail_nomem(err);
}

void transport_close(transport *t) {
    if (!t->curl) return;
    curl_easy_cleanup(t->curl);
    curl_slist_free_all(t->headers);
    arena_release(&t->arena);
    curl_global_cleanup();
}
