/* input_bytes.h - The bytes of an input file, decompressed if the first say that they must be. */
#pragma once

#include "io/compression.h"
#include "io/raw_input.h"

/* Start from {.file = an open file}, which stays the caller's. */
typedef struct input_bytes {
    raw_input *file;
    bool is_recognised;
    const compression *compression; /* NULL for a plain file. */
    void *unpacker;
    bool is_complete;
    buffer stored; /* Bytes of the file, of which the first `used_bytes` are dealt with. */
    size_t used_bytes;
    uint64_t unpacked_bytes;
} input_bytes;

/* Appends about `size` bytes at most, and perhaps none, without waiting. *state says what comes
 * after them. An archive that is cut short or damaged is ORIEL_BAD_DATA, and `out` then
 * still gets the bytes that came before the fault. */
oriel_status input_bytes_read(input_bytes *in, size_t size, buffer *out, input_state *state,
                              oriel_error *err);

/* Goes to an offset in the bytes of a regular file, or to its end. A compressed file is read up to
 * there. */
oriel_status input_bytes_seek(input_bytes *in, uint64_t offset, oriel_error *err);

/* Leaves `in` as it started. */
void input_bytes_release(input_bytes *in);
