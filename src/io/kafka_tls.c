/* kafka_tls.c - Java's trust store and key store, as librdkafka's certificates and keys.
 *
 * A store's kind is told from its bytes and not from ssl.*.type, since keytool writes PKCS12 under
 * any name and Java reads that as "JKS" too. */
#include <errno.h>
#include <stdio.h>

#include "base/text.h"
#include "io/kafka_security.h"

enum { MAX_STORE_BYTES = 16 << 20, READ_BYTES = 4096, PEM_LINE_BYTES = 64 };

#define PEM_DASHES "-----"

static oriel_status read_file(const char *path, buffer *out, oriel_error *err) {
    FILE *file = fopen(path, "rbe");
    if (!file) return fail(err, ORIEL_MISUSE, "cannot open %s: %s", path, strerror(errno));
    char block[READ_BYTES];
    size_t size;
    while (out->size <= MAX_STORE_BYTES && (size = fread(block, 1, sizeof block, file)) > 0)
        buffer_append(out, (slice){block, size});
    int problem = ferror(file) ? errno : 0;
    fclose(file);
    if (out->size > MAX_STORE_BYTES) problem = EFBIG;
    if (problem) return fail(err, ORIEL_MISUSE, "cannot read %s: %s", path, strerror(problem));
    return buffer_check(out, err);
}

static const char *find_text(slice text, const char *wanted) {
    return memmem(text.data, text.size, wanted, strlen(wanted));
}

/* PKCS12 is an ASN.1 sequence, whose length takes more than one byte. */
static bool is_pkcs12(slice bytes) {
    return bytes.size > 2 && bytes.data[0] == 0x30 && (bytes.data[1] & 0x80);
}

static oriel_status check_store(const char *path, slice bytes, oriel_error *err) {
    if (slice_starts_with(bytes, "\xFE\xED\xFE\xED") ||
        slice_starts_with(bytes, "\xCE\xCE\xCE\xCE"))
        return fail(err, ORIEL_MISUSE,
                    "%s is a JKS store, which only Java reads; convert it with: keytool "
                    "-importkeystore -srckeystore %s -destkeystore store.p12 -deststoretype PKCS12",
                    path, path);
    if (is_pkcs12(bytes) || find_text(bytes, PEM_DASHES "BEGIN ")) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "%s is neither PEM nor PKCS12", path);
}

static oriel_status read_store(kafka_setup *k, const char *name, slice *out) {
    const char *path = settings_find(&k->own, name);
    buffer bytes = buffer_in(&k->arena);
    oriel_status status = read_file(path, &bytes, k->err);
    *out = buffer_slice(&bytes);
    if (status == ORIEL_OK) status = check_store(path, *out, k->err);
    if (status != ORIEL_OK) error_prefix(k->err, "%s", name);
    return status;
}

/* librdkafka opens a PKCS12 file with the key's password, so the store's stands in for a moment. */
static oriel_status trust_pkcs12(kafka_setup *k, slice bytes) {
    char reason[256];
    TRY(kafka_setup_put(k, "ssl.key.password", settings_find(&k->own, "ssl.truststore.password")));
    if (rd_kafka_conf_set_ssl_cert(k->conf, RD_KAFKA_CERT_CA, RD_KAFKA_CERT_ENC_PKCS12, bytes.data,
                                   bytes.size, reason, sizeof reason) != RD_KAFKA_CONF_OK)
        return fail(
            k->err, ORIEL_MISUSE,
            "ssl.truststore.location cannot be opened; is ssl.truststore.password right? %s",
            reason);
    return kafka_setup_put(k, "ssl.key.password", NULL);
}

static oriel_status put_trust_store(kafka_setup *k) {
    const char *path = settings_find(&k->own, "ssl.truststore.location");
    if (!path || !*path) return ORIEL_OK;
    slice bytes;
    TRY(read_store(k, "ssl.truststore.location", &bytes));
    return is_pkcs12(bytes) ? trust_pkcs12(k, bytes) : kafka_setup_put(k, "ssl.ca.location", path);
}

static oriel_status put_key_store(kafka_setup *k) {
    const char *path = settings_find(&k->own, "ssl.keystore.location");
    if (!path || !*path) return ORIEL_OK;
    slice bytes;
    TRY(read_store(k, "ssl.keystore.location", &bytes));
    if (!is_pkcs12(bytes)) {
        TRY(kafka_setup_put(k, "ssl.key.location", path));
        return kafka_setup_put(k, "ssl.certificate.location", path);
    }
    const char *password = settings_find(&k->own, "ssl.keystore.password");
    TRY(kafka_setup_put(k, "ssl.keystore.location", path));
    return kafka_setup_put(k, "ssl.keystore.password", password ? password : "");
}

static void append_base64_lines(buffer *out, slice text) {
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        if ((unsigned char)text.data[i] <= ' ') continue;
        buffer_append_char(out, text.data[i]);
        if (++count % PEM_LINE_BYTES == 0) buffer_append_char(out, '\n');
    }
    if (count % PEM_LINE_BYTES != 0) buffer_append_char(out, '\n');
}

/* A properties file joins a PEM text's lines. Java takes that, but OpenSSL needs them back. */
static void append_pem_lines(buffer *out, slice text) {
    const char *end = text.data + text.size, *open, *close;
    while ((open = find_text(text, PEM_DASHES)) &&
           (close = find_text(slice_between(open + strlen(PEM_DASHES), end), PEM_DASHES))) {
        append_base64_lines(out, slice_between(text.data, open));
        text = slice_between(close + strlen(PEM_DASHES), end);
        buffer_append(out, slice_between(open, text.data));
        buffer_append_char(out, '\n');
    }
}

static oriel_status put_pem(kafka_setup *k, const char *name, const char *property) {
    const char *text = settings_find(&k->own, name);
    if (!text || !*text) return ORIEL_OK;
    buffer pem = buffer_in(&k->arena);
    append_pem_lines(&pem, slice_of(text));
    const char *lines = buffer_text(&pem);
    TRY(buffer_check(&pem, k->err));
    if (pem.size == 0) return fail(k->err, ORIEL_MISUSE, "%s must be PEM text", name);
    return kafka_setup_put(k, property, lines);
}

/* To Java, an empty algorithm switches the check off. */
static oriel_status put_host_check(kafka_setup *k) {
    static const char name[] = "ssl.endpoint.identification.algorithm";
    const char *algorithm = settings_find(&k->own, name);
    if (!algorithm) return kafka_setup_put(k, name, "https");
    return kafka_setup_put(k, name, *algorithm ? algorithm : "none");
}

oriel_status kafka_setup_tls(kafka_setup *k) {
    TRY(put_trust_store(k));
    TRY(put_key_store(k));
    TRY(put_pem(k, "ssl.truststore.certificates", "ssl.ca.pem"));
    TRY(put_pem(k, "ssl.keystore.certificate.chain", "ssl.certificate.pem"));
    TRY(put_pem(k, "ssl.keystore.key", "ssl.key.pem"));
    return put_host_check(k);
}
