/* encoding.h - Text in other encodings to UTF-8, by the C library's iconv. */
#pragma once

#include <iconv.h>

#include "base/buffer.h"

/* A zeroed recoder is closed. */
typedef struct recoder {
    iconv_t converter;
    bool is_open;
} recoder;

/* An encoding that the system lacks is ORIEL_BAD_DATA. */
oriel_status recoder_open(recoder *r, const char *encoding, oriel_error *err);
void recoder_close(recoder *r);

/* Appends *in as UTF-8 and moves past it, but not past a last character that is incomplete. Returns
 * false if it has stopped at bytes that are no character. The caller checks the buffer. */
bool recoder_append(recoder *r, slice *in, buffer *out);

bool encoding_is_known(const char *encoding);
bool encoding_is_utf8(const char *encoding);

/* If `text` is neither UTF-8 nor partly so, appends it as read in Windows-1252 and sets
 * *is_appended. Opens `r` when it is first needed. */
oriel_status recode_if_windows(recoder *r, slice text, buffer *out, bool *is_appended,
                               oriel_error *err);
