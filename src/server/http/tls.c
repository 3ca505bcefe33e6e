/* tls.c - OpenSSL over memory, so that it never touches a socket.
 *
 * Its queue of errors belongs to the thread and is shared with other users of the library, so each
 * function leaves it empty. */
#include "server/http/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

enum { RECORD_BYTES = SSL3_RT_MAX_PLAIN_LENGTH };

static int choose_protocol(UNUSED SSL *session, const unsigned char **chosen,
                           unsigned char *chosen_size, const unsigned char *offered,
                           unsigned offered_size, UNUSED void *context) {
    static const unsigned char spoken[] = "\x02h2\x08http/1.1";
    int outcome = SSL_select_next_proto((unsigned char **)chosen, chosen_size, spoken,
                                        sizeof spoken - 1, offered, offered_size);
    return outcome == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_NOACK;
}

static oriel_status fail_to_load(const char *what, const char *path, const char *expected,
                                 oriel_error *err) {
    unsigned long code = ERR_peek_error();
    const char *reason = ERR_reason_error_string(code);
    ERR_clear_error();
    if (ERR_SYSTEM_ERROR(code))
        return fail(err, ORIEL_IO, "cannot read the TLS %s %s: %s", what, path,
                    strerror(ERR_GET_REASON(code)));
    return fail(err, ORIEL_MISUSE, "cannot use the TLS %s %s (%s): it must be %s", what, path,
                reason ? reason : "not valid", expected);
}

oriel_status tls_context_new(const char *certificate_path, const char *key_path, tls_context **out,
                             oriel_error *err) {
    SSL_CTX *context = *out = SSL_CTX_new(TLS_server_method());
    if (!context) return fail_nomem(err);
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_CIPHER_SERVER_PREFERENCE);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF); /* Tickets need no memory. */
    SSL_CTX_set_alpn_select_cb(context, choose_protocol, NULL);
    SSL_CTX_set_default_passwd_cb_userdata(context, ""); /* Or it would ask at the terminal. */
    /* Of the ciphers of TLS 1.2, HTTP/2 allows only these. */
    if (!SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20"))
        return fail(err, ORIEL_FAILED, "OpenSSL has no cipher that HTTP/2 allows");

    ERR_clear_error();
    if (SSL_CTX_use_certificate_chain_file(context, certificate_path) != 1)
        return fail_to_load("certificate", certificate_path, "a chain in PEM", err);
    if (SSL_CTX_use_PrivateKey_file(context, key_path, SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context) != 1)
        return fail_to_load("key", key_path, "the certificate's, in PEM, with no passphrase", err);
    return ORIEL_OK;
}

void tls_context_free(tls_context *context) {
    SSL_CTX_free(context);
}

tls_session *tls_session_new(tls_context *context) {
    SSL *session = SSL_new(context);
    if (session) {
        SSL_set0_rbio(session, BIO_new(BIO_s_mem()));
        SSL_set0_wbio(session, BIO_new(BIO_s_mem()));
        SSL_set_accept_state(session);
        if (SSL_get_rbio(session) && SSL_get_wbio(session)) return session;
    }
    SSL_free(session);
    ERR_clear_error();
    return NULL;
}

void tls_session_free(tls_session *session) {
    SSL_free(session);
}

bool tls_is_mistaken(const tls_session *session, slice received) {
    return SSL_in_before(session) && received.data[0] != SSL3_RT_HANDSHAKE;
}

bool tls_decrypt(tls_session *session, slice received, buffer *plain) {
    ERR_clear_error();
    int size = BIO_write(SSL_get_rbio(session), received.data, (int)received.size);
    while (size > 0) {
        char record[RECORD_BYTES];
        size = SSL_read(session, record, sizeof record);
        if (size > 0) buffer_append(plain, (slice){record, (size_t)size});
    }
    bool wants_more = SSL_get_error(session, size) == SSL_ERROR_WANT_READ;
    ERR_clear_error();
    return wants_more;
}

static void take_records(tls_session *session, buffer *wire) {
    BIO *records = SSL_get_wbio(session);
    size_t size = BIO_ctrl_pending(records);
    char *room = size ? buffer_reserve(wire, size) : NULL;
    if (room && BIO_read_ex(records, room, size, &size)) wire->size += size;
}

bool tls_encrypt(tls_session *session, slice plain, bool is_last, buffer *wire) {
    while (plain.size) {
        int size = SSL_write(session, plain.data, (int)MIN(plain.size, RECORD_BYTES));
        if (size <= 0) break;
        plain = slice_skip(plain, (size_t)size);
        take_records(session, wire);
    }
    bool has_said_so = SSL_get_shutdown(session) & SSL_SENT_SHUTDOWN;
    if (is_last && !has_said_so && SSL_is_init_finished(session)) SSL_shutdown(session);
    take_records(session, wire);
    if (is_last || plain.size) ERR_clear_error();
    return plain.size == 0 && !wire->exhausted;
}
