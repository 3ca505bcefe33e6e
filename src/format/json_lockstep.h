/* json_lockstep.h - Reads a group of JSON objects in step, member by member (see lanes.h). */
#pragma once

#include "format/json_plan.h"
#include "format/lanes.h"

typedef struct json_reader json_reader;

/* Reads the value at the cursor, inside `depth` containers. Returns its end, or NULL. */
typedef const char *json_value_reader(json_reader *r, const json_target *target, json_cursor c,
                                      int depth, value *out);

typedef struct json_lockstep {
    const json_members *columns;
    const slice *payloads;
    json_value_reader *read_value; /* For all but the plainest values. */
    json_reader *reader;
} json_lockstep;

/* Reads the payloads that have the same members, in the same order and spacing, as the latest
 * object of `columns`. The others drop out, with some of their columns filled. */
void json_lockstep_read(const json_lockstep *step, lane_group *group, cpu_features cpu);

/* Reads any value that a lane stands at. Returns its end, or NULL. */
const char *json_lockstep_read_other(const json_lockstep *step, const json_target *target, lane l);

static inline json_cursor json_cursor_on(slice payload) {
    return (json_cursor){payload.data, payload.data + payload.size};
}
