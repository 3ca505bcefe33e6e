/* json_path.h - The paths that EXTRACTJSONFIELD takes: $.name, $[0] and $["any name"]. */
#pragma once

#include "base/json.h"

/* Moves `*node` along `path`; it becomes NULL if nothing is there. False if `path` is malformed. */
bool json_path_follow(arena *a, slice path, const json **node);
