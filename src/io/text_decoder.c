/* text_decoder.c - The first bytes decide the encoding, and the first line break the line ends. A
 * byte order mark stays in the text. */
#include "io/text_decoder.h"

#include <inttypes.h>

#include "base/text.h"

enum {
    SIGNATURE_BYTES = 4,
    NOT_ZERO = -1,
    LONGEST_FIRST_LINE = 1 << 20, /* Past this, lines are taken to end in a newline. */
};

/* Without a mark, UTF-16 shows in the zero halves of its first two characters. */
static const struct signature {
    const char *encoding;
    size_t size;
    int bytes[SIGNATURE_BYTES];
} signatures[] = {
    {"UTF-8", 3, {0xEF, 0xBB, 0xBF}},
    {"UTF-32LE", 4, {0xFF, 0xFE, 0, 0}},
    {"UTF-32BE", 4, {0, 0, 0xFE, 0xFF}},
    {"UTF-16LE", 2, {0xFF, 0xFE}},
    {"UTF-16BE", 2, {0xFE, 0xFF}},
    {"UTF-16LE", 4, {NOT_ZERO, 0, NOT_ZERO, 0}},
    {"UTF-16BE", 4, {0, NOT_ZERO, 0, NOT_ZERO}},
};

static bool agrees_so_far(const struct signature *s, slice start) {
    for (size_t i = 0; i < MIN(s->size, start.size); i++) {
        int byte = (unsigned char)start.data[i];
        if (s->bytes[i] == NOT_ZERO ? byte == 0 : byte != s->bytes[i]) return false;
    }
    return true;
}

/* NULL if only more bytes can tell. */
static const char *encoding_of(slice start, const char *stated, bool is_last) {
    for (const struct signature *s = signatures; s < signatures + LENGTH(signatures); s++) {
        if (!agrees_so_far(s, start)) continue;
        if (start.size >= s->size) return s->encoding;
        if (!is_last) return NULL;
    }
    return stated ? stated : "UTF-8";
}

static oriel_status recode(text_decoder *d, bool is_last, buffer *out, oriel_error *err) {
    slice rest = buffer_slice(&d->bytes);
    if (!d->recoder.is_open) {
        buffer_append(out, rest);
        d->bytes.size = 0;
        return ORIEL_OK;
    }
    size_t start = out->size;
    bool is_valid = recoder_append(&d->recoder, &rest, out);
    TRY(buffer_check(out, err));
    d->line_count += text_count(slice_skip(buffer_slice(out), start), '\n');
    if (rest.size) memmove(d->bytes.data, rest.data, rest.size);
    d->bytes.size = rest.size;
    if (is_valid && !(is_last && rest.size)) return ORIEL_OK;
    return fail(err, ORIEL_BAD_DATA, "line %" PRIu64 " is not valid %s", d->line_count + 1,
                d->encoding);
}

/* Returns how much of `text` is surely inside the first line. While the ends are unknown, the rest
 * is carriage returns that cannot be judged yet: some programs write two before each newline. */
static size_t find_line_ends(text_decoder *d, slice text) {
    size_t size = 0;
    for (size_t i = 0; i < text.size && d->ends == ENDS_UNKNOWN; i++) {
        char c = text.data[i];
        if (c == '\n' || d->first_line_bytes + i >= LONGEST_FIRST_LINE) {
            d->ends = ENDS_IN_NEWLINE;
        } else if (c != '\r' && i > size) {
            d->ends = ENDS_IN_RETURN;
        } else if (c != '\r' || d->is_in_quotes) {
            d->is_in_quotes ^= c == '"';
            size++;
        }
    }
    d->first_line_bytes += size;
    return size;
}

static void replace_returns(text_decoder *d, buffer *out, size_t start) {
    size_t end = out->size;
    out->size = start;
    for (size_t i = start; i < end; i++) {
        char c = out->data[i];
        if (c != '\n' || !d->was_return) out->data[out->size++] = (char)(c == '\r' ? '\n' : c);
        d->was_return = c == '\r';
    }
}

oriel_status text_decode(text_decoder *d, const char *stated, bool is_last, buffer *out,
                         oriel_error *err) {
    if (!d->encoding) {
        d->encoding = encoding_of(buffer_slice(&d->bytes), stated, is_last);
        if (!d->encoding) return ORIEL_OK;
        if (!encoding_is_utf8(d->encoding)) TRY(recoder_open(&d->recoder, d->encoding, err));
    }
    size_t start = out->size;
    buffer_repeat(out, '\r', d->held_returns);
    oriel_status status = recode(d, is_last, out, err);
    TRY(buffer_check(out, err));
    start += find_line_ends(d, slice_skip(buffer_slice(out), start));
    d->held_returns = d->ends == ENDS_UNKNOWN && !is_last ? out->size - start : 0;
    out->size -= d->held_returns;
    if (d->ends == ENDS_IN_RETURN) replace_returns(d, out, start);
    return status;
}

void text_decoder_release(text_decoder *d) {
    buffer_release(&d->bytes);
    recoder_close(&d->recoder);
    *d = (text_decoder){0};
}
