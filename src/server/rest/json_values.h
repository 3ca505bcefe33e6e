/* json_values.h - Values as a client sends them. Unlike a topic's, they must be of the right kind.
 */
#pragma once

#include "base/json.h"
#include "data/value.h"

/* A missing node is NULL. The value lives in `a` and in the node. A misfit is ORIEL_BAD_DATA. */
oriel_status value_from_json(arena *a, const json *node, const sql_type *type, value *out,
                             oriel_error *err);

/* Whether a client's name stands for ours: in any case, or exactly and perhaps in quotes. */
bool name_matches(slice given, const char *name);
/* The last member whose name does, or NULL. One that is spelled exactly so comes first. */
const json *member_for(const json *object, const char *name);
