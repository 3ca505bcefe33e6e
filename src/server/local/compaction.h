/* compaction.h - Removes the records of a topic that a later one of the same key has replaced.
 *
 *     start          compacted.end            limit        end
 *       |  clean ...       |  not yet clean ... |  too new  |
 *
 * A pass first maps each key that is not yet clean to its last offset, for as many as fit in
 * memory. Then it sweeps from the start to as far as it has mapped. A crash only makes it begin
 * again. */
#pragma once

#include "server/local/log.h"
#include "state/key_table.h"

/* Start from the first two members. */
typedef struct compaction {
    int64_t newest_ms;        /* Blocks that were appended later are left alone. */
    int64_t tombstones_to_ms; /* Tombstones that were appended by then are removed. */

    enum { COMPACTION_NEW, COMPACTION_MAPPING, COMPACTION_SWEEPING, COMPACTION_DONE } phase;
    int64_t position;
    key_table last_offsets;
    size_t map_bytes;
    compacted result;
    buffer kept, changes;
} compaction;

/* Does a bounded share, until the phase is COMPACTION_DONE. The topic may grow between steps. */
oriel_status compaction_step(compaction *c, embedded_log *log, log_topic *t, oriel_error *err);
void compaction_release(compaction *c);
