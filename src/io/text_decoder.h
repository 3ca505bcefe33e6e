/* text_decoder.h - A file's bytes to UTF-8 whose lines end in a newline.
 *
 * The text never depends on how the bytes were cut into pieces, as places in it are stored. */
#pragma once

#include "base/encoding.h"

typedef enum line_ends { ENDS_UNKNOWN, ENDS_IN_NEWLINE, ENDS_IN_RETURN } line_ends;

/* Start from a zeroed one. */
typedef struct text_decoder {
    buffer bytes;         /* Not yet decoded. The caller appends to it. */
    const char *encoding; /* NULL until it is known. */
    recoder recoder;      /* Closed for UTF-8. */
    uint64_t line_count;  /* Of what has been recoded. */

    line_ends ends;
    size_t first_line_bytes; /* These three are for while the ends are unknown. */
    bool is_in_quotes;
    size_t held_returns;
    bool was_return;
} text_decoder;

/* Appends the text of as many of the bytes as can be decoded yet. `stated` is the encoding of a
 * file whose first bytes show none, or NULL for UTF-8. Bytes that cannot be recoded are
 * ORIEL_BAD_DATA, and `out` then still gets the text before them. */
oriel_status text_decode(text_decoder *d, const char *stated, bool is_last, buffer *out,
                         oriel_error *err);

/* Whether the rest of the file's bytes are its text as they stand. */
static inline bool text_decoder_is_needless(const text_decoder *d) {
    return d->ends == ENDS_IN_NEWLINE && !d->recoder.is_open;
}

/* Leaves it zeroed. */
void text_decoder_release(text_decoder *d);
