/* line_reader.h - A file, a pipe or a growing log, read in blocks of whole lines. Gzip and
 * Zstandard are recognised by their first bytes. A reader is used by one thread at a time. */
#pragma once

#include <stdint.h>

#include "io/text_place.h"

enum { LINE_MAX_BYTES = 64 << 20 };

typedef struct line_reader line_reader;

typedef enum read_outcome {
    READ_LINES,    /* The block holds one or more lines. */
    READ_TOO_LONG, /* One line over LINE_MAX_BYTES was passed over. */
    READ_NOT_YET,  /* A pipe or a followed file has no whole line for now. */
    READ_ROTATED,  /* A followed file was replaced or truncated: its first line comes next. */
    READ_END,
} read_outcome;

typedef struct line_reader_info {
    bool is_live;        /* A pipe, a terminal or a followed file. */
    int64_t modified_ms; /* Of a regular file, when it was opened. */
    uint64_t size_bytes; /* As stored, so before decompression; 0 if unknown. */
    uint64_t read_bytes; /* Likewise. */
    /* Where the last block lies in the text. A newline that was added to it is not between them. */
    uint64_t block_start, block_end;
    bool has_left_line; /* See line_reader_leave_last_line. */
} line_reader_info;

/* "-" is standard input. With `follow`, a regular file never ends. */
oriel_status line_reader_open(const char *path, bool follow, line_reader **out, oriel_error *err);
void line_reader_close(line_reader *reader); /* Accepts NULL. */

/* Before the first read of a regular file: goes to a place that an earlier reader reached. Unless
 * it is found, the reader is good only for closing. */
oriel_status line_reader_resume(line_reader *reader, const text_place *place, place_match *match,
                                oriel_error *err);
/* Makes the file end before a last line that lacks its newline, since its writer may not be done.
 */
void line_reader_leave_last_line(line_reader *reader);

/* Replaces the contents of `block` with about `size` bytes of lines, each ending in a newline, and
 * leaves PAYLOAD_PADDING zero bytes after them. A last line that lacks its newline gets one, except
 * in a followed file, where it is waited for. A UTF-8 byte order mark is dropped. Never waits. */
oriel_status line_reader_next(line_reader *reader, size_t size, buffer *block,
                              read_outcome *outcome, oriel_error *err);

/* Waits until there may be more to read, `timeout_ms` has passed, or a signal arrives. */
void line_reader_wait(line_reader *reader, int timeout_ms);

line_reader_info line_reader_describe(const line_reader *reader);

/* A path less its .gz or .zst. */
slice path_without_compression(const char *path);
