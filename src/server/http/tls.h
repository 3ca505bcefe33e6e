/* tls.h - The server's side of TLS, from bytes to bytes. */
#pragma once

#include "base/buffer.h"

typedef struct ssl_ctx_st tls_context;
typedef struct ssl_st tls_session;

/* Both files are PEM. Free *out whatever the status. */
oriel_status tls_context_new(const char *certificate_path, const char *key_path, tls_context **out,
                             oriel_error *err);
void tls_context_free(tls_context *context); /* Accepts NULL. */

tls_session *tls_session_new(tls_context *context); /* NULL for lack of memory. */
void tls_session_free(tls_session *session);        /* Accepts NULL. */

/* Whether these are a client's first bytes, and are not TLS. */
bool tls_is_mistaken(const tls_session *session, slice received);
/* False once no more can come, because the client has said so or is at fault. */
bool tls_decrypt(tls_session *session, slice received, buffer *plain);
/* Appends whatever is to be sent, which includes the handshake and alerts. */
bool tls_encrypt(tls_session *session, slice plain, bool is_last, buffer *wire);
