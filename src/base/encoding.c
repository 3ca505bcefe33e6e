/* encoding.c - Wraps iconv. */
#include "base/encoding.h"

#include <errno.h>

#include "base/text.h"
#include "base/utf8.h"

oriel_status recoder_open(recoder *r, const char *encoding, oriel_error *err) {
    r->converter = iconv_open("UTF-8", encoding);
    r->is_open = (intptr_t)r->converter != -1;
    if (r->is_open) return ORIEL_OK;
    if (errno == ENOMEM) return fail_nomem(err);
    return fail(err, ORIEL_BAD_DATA, "this system cannot convert from %s", encoding);
}

void recoder_close(recoder *r) {
    if (r->is_open) iconv_close(r->converter);
    r->is_open = false;
}

bool recoder_append(recoder *r, slice *in, buffer *out) {
    enum { SPARE_BYTES = 16 };
    while (in->size > 0) {
        size_t offered = 2 * in->size + SPARE_BYTES, room = offered;
        char *from = (char *)in->data, *to = buffer_reserve(out, room);
        if (!to) break;
        bool has_stopped = iconv(r->converter, &from, &in->size, &to, &room) == (size_t)-1;
        in->data = from;
        out->size += offered - room;
        if (has_stopped && errno != E2BIG) return errno == EINVAL;
    }
    return true;
}

/* To iconv, no name means the locale's, and a slash asks for characters to be dropped. */
bool encoding_is_known(const char *encoding) {
    recoder r = {0};
    oriel_error ignored;
    bool is_known =
        encoding[0] && !strchr(encoding, '/') && recoder_open(&r, encoding, &ignored) == ORIEL_OK;
    recoder_close(&r);
    return is_known;
}

bool encoding_is_utf8(const char *encoding) {
    return text_is(slice_of(encoding), "UTF-8") || text_is(slice_of(encoding), "UTF8");
}

/* One whole character of UTF-8 shows that the other bytes are damage, and no other encoding. */
static bool has_only_stray_bytes(slice text) {
    bool has_stray = false;
    for (; text.size > 0; text = slice_skip(text, 1)) {
        if ((unsigned char)text.data[0] < 0x80) continue;
        if (utf8_measure(text).is_valid) return false;
        has_stray = true;
    }
    return has_stray;
}

oriel_status recode_if_windows(recoder *r, slice text, buffer *out, bool *is_appended,
                               oriel_error *err) {
    *is_appended = false;
    if (text_is_ascii(text) || !has_only_stray_bytes(text)) return ORIEL_OK;
    if (!r->is_open) TRY(recoder_open(r, "WINDOWS-1252", err));
    size_t start = out->size;
    *is_appended = recoder_append(r, &text, out);
    if (!*is_appended) out->size = start;
    return buffer_check(out, err);
}
