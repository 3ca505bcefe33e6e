/* map.h - Building MAP values, and the order in which ksqlDB walks them. Results go in the arena
 * and borrow what the keys and values point to; a failure is an error value. */
#pragma once

#include "data/value.h"

/* A MAP of a copy of `pairs`: key, value, key, ... A duplicate key keeps its first place and its
 * last value. Takes linear time. */
value map_build(arena *a, const value *pairs, size_t entry_count);

/* The same entries in the order of a java.util.HashMap that was made for that many. */
value map_in_java_order(arena *a, value map);
