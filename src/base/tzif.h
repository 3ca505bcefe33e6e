/* tzif.h - The contents of a time zone file: TZif, versions 1 to 4. */
#pragma once

#include "base/error.h"
#include "base/posix_tz.h"

typedef struct zone_transition {
    int64_t epoch_seconds;
    local_time after;
} zone_transition;

typedef struct zone_rules {
    local_time first;             /* Before any transition. */
    zone_transition *transitions; /* In rising order. */
    size_t transition_count;
    bool has_yearly_rule; /* It holds from the last transition on, or always if there is none. */
    posix_tz yearly_rule;
} zone_rules;

/* Safe on any bytes: a malformed file is ORIEL_BAD_DATA. On success the caller owns *out, which
 * does not point into `bytes`. Leap seconds are ignored, as they are in Java. */
oriel_status tzif_parse(slice bytes, zone_rules *out, oriel_error *err);
void zone_rules_release(zone_rules *rules);

/* `epoch_seconds` may be anything that a count of milliseconds can reach. */
const local_time *zone_rules_at(const zone_rules *rules, int64_t epoch_seconds);
