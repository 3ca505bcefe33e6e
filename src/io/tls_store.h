/* tls_store.h - Certificates and keys as Java's settings give them. What is unfit is ORIEL_MISUSE.
 */
#pragma once

#include "base/buffer.h"

/* Reads a file that is PEM or PKCS12 into an empty buffer. */
oriel_status tls_store_read(const char *path, buffer *out, oriel_error *err);
bool tls_store_is_pkcs12(slice bytes);

/* Puts the PEM text of the setting `name` into an empty buffer, in lines that OpenSSL takes. */
oriel_status tls_append_pem(buffer *out, const char *name, const char *text, oriel_error *err);
