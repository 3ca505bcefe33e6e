/* json_mixed.h - Reads JSON objects in step although their members differ in order or in number. */
#pragma once

#include "format/json_lockstep.h"

typedef struct json_mixed json_mixed;

/* NULL when out of memory. */
json_mixed *json_mixed_new(arena *a);

/* Reads the payloads that have dropped out of the group anew, if all their members are known. The
 * others drop out again, with some of their columns filled. */
void json_mixed_read(json_mixed *m, const json_lockstep *step, lane_group *group, cpu_features cpu);
