/* file_print.h - Tells later whether a file still begins with what was written to it. */
#pragma once

#include <stdbool.h>

#include "base/error.h"

/* The hash is of samples spread evenly over the bytes, and so of all of them up to 64 KiB. */
typedef struct file_print {
    uint64_t size, hash;
} file_print;

#define WHOLE_FILE UINT64_MAX

/* Of the first `size` bytes, or of as many as there are. A file that is missing has none. */
oriel_status file_print_take(const char *path, uint64_t size, file_print *out, oriel_error *err);

static inline bool file_print_equal(file_print a, file_print b) {
    return a.size == b.size && a.hash == b.hash;
}

/* Makes the file's bytes and its name survive a loss of power. */
oriel_status file_sync(const char *path, oriel_error *err);
