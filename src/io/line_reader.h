/* line_reader.h - A file, a pipe or a growing log, read as UTF-8 in blocks of whole records. Those
 * are lines, until a dialect says otherwise. Gzip, Zstandard and UTF-16 are recognised by their
 * first bytes. A reader is used by one thread at a time. */
#pragma once

#include <stdint.h>

#include "format/file_dialect.h"
#include "io/text_place.h"

enum { LINE_MAX_BYTES = 64 << 20 };

typedef struct line_reader line_reader;

typedef enum read_outcome {
    READ_LINES,    /* The block holds whole records. */
    READ_TOO_LONG, /* One line over LINE_MAX_BYTES was passed over. */
    READ_NOT_YET,  /* A pipe or a followed file has no whole record for now. */
    READ_ROTATED,  /* A followed file was replaced or truncated: its first line comes next. */
    READ_END,
} read_outcome;

typedef enum peek_outcome {
    PEEK_MORE,    /* Ask for more, and there may be more. */
    PEEK_NOT_YET, /* It is all for now. */
    PEEK_ALL,     /* It is all, and ends in a newline. */
    PEEK_STUCK,   /* It is all that can be seen, and its last line may not be whole. */
} peek_outcome;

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

/* Before the first read: the encoding of a file whose first bytes show none, or NULL for UTF-8. */
void line_reader_set_encoding(line_reader *reader, const char *encoding);

/* Shows up to `size` bytes of what comes next, and leaves them to be read. They are valid until the
 * next call. A failure to read is kept for line_reader_next. Never waits. */
oriel_status line_reader_peek(line_reader *reader, size_t size, slice *text, peek_outcome *outcome,
                              oriel_error *err);
/* Gives that failure now, if there is one. */
oriel_status line_reader_check(const line_reader *reader, oriel_error *err);
/* Says how to cut records, until a rotation. */
void line_reader_set_dialect(line_reader *reader, const file_dialect *dialect);

/* These two are for a regular file that has given no block yet, and a place that an earlier reader
 * reached. Unless it is found, the reader is good only for closing. */

/* Goes to where that reader began. */
oriel_status line_reader_go_to_top(line_reader *reader, const text_place *place, place_match *match,
                                   oriel_error *err);
/* Goes to the place itself. */
oriel_status line_reader_resume(line_reader *reader, const text_place *place, place_match *match,
                                oriel_error *err);
/* Makes the file end before a last line that lacks its newline, since its writer may not be done.
 */
void line_reader_leave_last_line(line_reader *reader);

/* Replaces `block`, which lives on the heap, with about `size` bytes of records, and leaves
 * PAYLOAD_PADDING zero bytes after them. A last line that lacks its newline gets one, except in a
 * followed file, where it is waited for. A byte order mark is dropped. Never waits. */
oriel_status line_reader_next(line_reader *reader, size_t size, buffer *block,
                              read_outcome *outcome, oriel_error *err);

/* Waits until there may be more to read, `timeout_ms` has passed, or a signal arrives. */
void line_reader_wait(line_reader *reader, int timeout_ms);

line_reader_info line_reader_describe(const line_reader *reader);

/* A path as messages have it. */
const char *input_name(const char *path);
/* A path less its .gz or .zst. */
slice path_without_compression(const char *path);
