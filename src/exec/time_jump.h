/* time_jump.h - Finds the record to blame when one wrong timestamp has made many others late.
 *
 * A jump is a record so far ahead that it closes every window. A late record is due to it if its
 * window was open before the jump, and closed by it. Two jumps are remembered: the latest, and the
 * earlier one that has cost most. */
#pragma once

#include "base/wire.h"

enum { JUMP_PLACE_BYTES = 256 };

/* A zeroed one is none. */
typedef struct time_jump {
    int64_t from_ms, to_ms; /* `from_ms` is -1 for the first record of all. */
    uint64_t late_records;
    char place[JUMP_PLACE_BYTES]; /* Where the record came from, or empty. */
} time_jump;

typedef struct jump_watch {
    time_jump latest, worst;
} jump_watch;

void jump_watch_note(jump_watch *w, int64_t from_ms, int64_t to_ms, slice place);

/* For a late record whose last window closed at that stream time. */
void jump_watch_blame(jump_watch *w, int64_t closed_ms);

static inline const time_jump *worse_jump(const time_jump *a, const time_jump *b) {
    return b->late_records > a->late_records ? b : a;
}

void jump_watch_save(const jump_watch *w, buffer *out);
void jump_watch_load(jump_watch *w, wire_reader *in);
