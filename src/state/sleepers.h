/* sleepers.h - The evicted keys that have something to do at a certain time, in the order in which
 * they must wake. Each is a note whose key sorts that way; a page of them is in memory.
 *
 * A note is not taken back when its key wakes early, so one may name a key that is awake or gone.
 */
#pragma once

#include "base/wire.h"
#include "state/store.h"

/* When a key is next due. Keys go by time, then by rank, then by their bytes. */
typedef struct deadline {
    int64_t due_ms;
    uint64_t rank;
} deadline;

typedef struct sleeper {
    deadline deadline;
    slice name;
} sleeper;

/* Start from zero, with `notes` and `prefix` set. */
typedef struct sleepers {
    state_store *notes;
    slice prefix;
    bool has_first;
    sleeper first;
    buffer page;        /* The keys of the first notes. */
    wire_reader unread; /* The part of the page after `first`. */
    buffer floor;       /* No note comes before this key. */
    buffer key;
} sleepers;

/* Adding goes between a pause and a resume. */
oriel_status sleepers_pause(sleepers *s, oriel_error *err);
oriel_status sleepers_add(sleepers *s, sleeper added, oriel_error *err);
oriel_status sleepers_resume(sleepers *s, oriel_error *err);

/* Moves on from `first`. */
oriel_status sleepers_advance(sleepers *s, oriel_error *err);

void sleepers_release(sleepers *s);
