/* input_text.h - The text of an input file: decompressed, and then decoded. Offsets are in that
 * text. */
#pragma once

#include "io/input_bytes.h"
#include "io/text_decoder.h"

/* Start from {.bytes.file = an open file}, which stays the caller's. */
typedef struct input_text {
    input_bytes bytes;
    const char *encoding; /* As text_decode's `stated`. */
    text_decoder decoder;
    uint64_t offset;

    buffer decoded; /* Of which the first `given_bytes` have been read. */
    size_t given_bytes;
    input_state state; /* What comes after `decoded`, with the next two. */
    oriel_status failure;
    oriel_error error;
} input_text;

/* Appends `size` bytes at most, and perhaps none, without waiting. *state says what comes after
 * them. A damaged archive or encoding is ORIEL_BAD_DATA, and `out` then still gets the text that
 * came before the fault. */
oriel_status input_text_read(input_text *text, size_t size, buffer *out, input_state *state,
                             oriel_error *err);

/* Goes to an offset in a regular file, or to its end. Unless its bytes are its text, the file is
 * read up to there. */
oriel_status input_text_seek(input_text *text, uint64_t offset, oriel_error *err);

/* Leaves `text` as it started. */
void input_text_release(input_text *text);
