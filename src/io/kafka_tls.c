/* kafka_tls.c - Java's trust store and key store, as librdkafka's certificates and keys. */
#include "io/kafka_security.h"
#include "io/tls_store.h"

static oriel_status read_store(kafka_setup *k, const char *name, slice *out) {
    const char *path = settings_find(&k->own, name);
    buffer bytes = buffer_in(&k->arena);
    oriel_status status = tls_store_read(path, &bytes, k->err);
    *out = buffer_slice(&bytes);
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
    return tls_store_is_pkcs12(bytes) ? trust_pkcs12(k, bytes)
                                      : kafka_setup_put(k, "ssl.ca.location", path);
}

static oriel_status put_key_store(kafka_setup *k) {
    const char *path = settings_find(&k->own, "ssl.keystore.location");
    if (!path || !*path) return ORIEL_OK;
    slice bytes;
    TRY(read_store(k, "ssl.keystore.location", &bytes));
    if (!tls_store_is_pkcs12(bytes)) {
        TRY(kafka_setup_put(k, "ssl.key.location", path));
        return kafka_setup_put(k, "ssl.certificate.location", path);
    }
    const char *password = settings_find(&k->own, "ssl.keystore.password");
    TRY(kafka_setup_put(k, "ssl.keystore.location", path));
    return kafka_setup_put(k, "ssl.keystore.password", password ? password : "");
}

static oriel_status put_pem(kafka_setup *k, const char *name, const char *property) {
    const char *text = settings_find(&k->own, name);
    if (!text || !*text) return ORIEL_OK;
    buffer pem = buffer_in(&k->arena);
    TRY(tls_append_pem(&pem, name, text, k->err));
    const char *lines = buffer_text(&pem);
    TRY(buffer_check(&pem, k->err));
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
