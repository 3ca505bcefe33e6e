/* tls_store.c - A store's kind is told from its bytes and not from ssl.*.type, since keytool writes
 * PKCS12 under any name and Java reads that as "JKS" too. */
#include "io/tls_store.h"

#include <errno.h>
#include <stdio.h>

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
bool tls_store_is_pkcs12(slice bytes) {
    return bytes.size > 2 && bytes.data[0] == 0x30 && (bytes.data[1] & 0x80);
}

static oriel_status check_store(const char *path, slice bytes, oriel_error *err) {
    if (slice_starts_with(bytes, "\xFE\xED\xFE\xED") ||
        slice_starts_with(bytes, "\xCE\xCE\xCE\xCE"))
        return fail(err, ORIEL_MISUSE,
                    "%s is a JKS store, which only Java reads; convert it with: keytool "
                    "-importkeystore -srckeystore %s -destkeystore store.p12 -deststoretype PKCS12",
                    path, path);
    if (tls_store_is_pkcs12(bytes) || find_text(bytes, PEM_DASHES "BEGIN ")) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "%s is neither PEM nor PKCS12", path);
}

oriel_status tls_store_read(const char *path, buffer *out, oriel_error *err) {
    TRY(read_file(path, out, err));
    return check_store(path, buffer_slice(out), err);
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

oriel_status tls_append_pem(buffer *out, const char *name, const char *text, oriel_error *err) {
    append_pem_lines(out, slice_of(text));
    TRY(buffer_check(out, err));
    return out->size > 0 ? ORIEL_OK : fail(err, ORIEL_MISUSE, "%s must be PEM text", name);
}
