/* input_file.h - The bytes of a file, a pipe or a growing log, as they are stored. */
#pragma once

#include "io/line_reader.h"

typedef struct input_file input_file;

typedef enum input_state {
    INPUT_FLOWING,
    INPUT_DRY,     /* Nothing for now. */
    INPUT_ROTATED, /* The next bytes are the first of a new file. */
    INPUT_ENDED,
} input_state;

/* The arguments are as for line_reader_open. */
oriel_status input_file_open(const char *path, bool follow, input_file **out, oriel_error *err);
void input_file_close(input_file *file); /* Accepts NULL. */

/* Appends up to `size` bytes, without waiting. Only INPUT_FLOWING comes with any. */
oriel_status input_file_read(input_file *file, size_t size, buffer *out, input_state *state,
                             oriel_error *err);
/* As line_reader_wait. */
void input_file_wait(const input_file *file, int timeout_ms);

line_reader_info input_file_describe(const input_file *file);
/* For messages. */
const char *input_file_name(const input_file *file);
