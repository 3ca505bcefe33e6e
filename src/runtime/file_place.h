/* file_place.h - How far one input file has been taken: all that is needed to go on from there. */
#pragma once

#include "io/text_place.h"

typedef struct file_place {
    const char *path;
    text_place text;
    uint64_t line_count, readable_count, unreadable_count;
    bool is_next_skipped; /* The next line has been reported and counted as unreadable. */
    uint64_t size_bytes;  /* Of the file when it was opened, and with it the time that it gave. */
    int64_t time_ms;
} file_place;

void file_place_put(buffer *out, const file_place *place);
/* Its path is copied to `a`. */
file_place file_place_take(wire_reader *in, arena *a);
