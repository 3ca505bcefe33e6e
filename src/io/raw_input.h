/* raw_input.h - The bytes of a file, a pipe or a growing log, as they are stored. */
#pragma once

#include "io/line_reader.h"

typedef struct raw_input raw_input;

typedef enum input_state {
    INPUT_FLOWING,
    INPUT_DRY,     /* Nothing for now. */
    INPUT_ROTATED, /* The next bytes are the first of a new file. */
    INPUT_ENDED,
} input_state;

/* The arguments are as for line_reader_open. */
oriel_status raw_input_open(const char *path, bool follow, raw_input **out, oriel_error *err);
void raw_input_close(raw_input *file); /* Accepts NULL. */

/* Appends up to `size` bytes, without waiting. Only INPUT_FLOWING comes with any. */
oriel_status raw_input_read(raw_input *file, size_t size, buffer *out, input_state *state,
                            oriel_error *err);
/* Of a regular file. */
oriel_status raw_input_seek(raw_input *file, uint64_t offset, oriel_error *err);
/* How many zero bytes have been left out so far, at the starts of logs that were truncated. */
uint64_t raw_input_hole_bytes(const raw_input *file);
/* As line_reader_wait. */
void raw_input_wait(const raw_input *file, int timeout_ms);

line_reader_info raw_input_describe(const raw_input *file);
/* For messages. */
const char *raw_input_name(const raw_input *file);
