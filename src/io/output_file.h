/* output_file.h - A file that is written through a buffer, and compressed if its name ends in .gz
 * or .zst. Every failure names the file and the cause, and nothing is written after the first. */
#pragma once

#include "base/buffer.h"

typedef struct output_file output_file;

/* What a file consists of so far: bytes that will stay as they are, and then text that is yet to be
 * compressed. */
typedef struct output_extent {
    uint64_t size;
    slice unpacked;
} output_extent;

/* With an extent of zero, creates or empties the file; "-" is standard output. With another, cuts a
 * regular file back to that extent, which it once had, and goes on exactly as it would have then.
 */
oriel_status output_file_open(const char *path, output_extent extent, output_file **out,
                              oriel_error *err);
/* Writes all that can be written without changing the file's final bytes. *out lasts until more is
 * appended. */
oriel_status output_file_settle(output_file *file, output_extent *out, oriel_error *err);

/* Where to append what is to be written. Then call one of the next three functions. */
buffer *output_file_buffer(output_file *file);
/* Writes the buffer out if it holds enough to be worth a system call. */
oriel_status output_file_spill(output_file *file, oriel_error *err);
/* Lets a reader see everything so far, even through compression. */
oriel_status output_file_flush(output_file *file, oriel_error *err);
/* Completes the file, and frees it whatever the status. Accepts NULL. */
oriel_status output_file_close(output_file *file, oriel_error *err);

/* Whether a write failed because the file is a pipe that nobody reads any more. That is a failure,
 * not a signal, only in a process that ignores SIGPIPE. */
bool output_file_is_abandoned(const output_file *file);
