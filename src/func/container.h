/* container.h - What the functions on arrays and maps share. */
#pragma once

#include "data/value.h"

/* Makes an ARRAY or MAP of `count` items or entries, for the caller to fill in through *items. If
 * that is too many or memory is short, *items is NULL and the result is an error. */
value container_new(arena *a, type_kind kind, size_t count, value **items);

/* The items or entries of one, then of the other, with any duplicate keys still there. */
value container_concat(arena *a, value left, value right);

typedef enum map_part { MAP_PART_KEY, MAP_PART_VALUE } map_part;

/* An ARRAY of a map's keys or values, in the order that they have. Passes an error on. */
value container_of_map(arena *a, value map, map_part part);

/* For qsort: each compares the scalars that its arguments point to, with NULL last. */
int compare_values_ascending(const void *a, const void *b);
int compare_values_descending(const void *a, const void *b);
