/* lanes.h - A group of payloads that are read in step: the first field of each, then the second.
 *
 * Within one payload each scan must wait for the one before it, to know where to start. Across
 * payloads nothing waits, and a loop over one field has only that field's work in it. A payload
 * that does not keep step drops out, and is read on its own afterwards. */
#pragma once

#include "format/format_class.h"

enum { LANE_COUNT = 128 }; /* Few enough that their payloads stay in the first cache. */

typedef struct lane {
    const char *at;
    size_t row;
} lane;

typedef struct lane_group {
    lane lanes[LANE_COUNT];
    lane *live_end; /* The lanes from here to `end` have dropped out. */
    lane *end;
} lane_group;

/* Takes as many of the batch's rows as fit, from its `first` on. */
static inline void lanes_fill(lane_group *group, const payload_batch *b, size_t first) {
    size_t count = MIN(LANE_COUNT, b->row_count - first);
    const slice *payloads = b->payloads;
    const uint32_t *rows = b->rows + first;
    for (size_t i = 0; i < count; i++) group->lanes[i] = (lane){payloads[rows[i]].data, rows[i]};
    group->live_end = group->end = group->lanes + count;
}

/* Swaps `l` with the last live lane, and returns the new end of those. */
static inline lane *lanes_drop(lane *l, lane *live_end) {
    lane dropped = *l;
    *l = *--live_end;
    *live_end = dropped;
    return live_end;
}
