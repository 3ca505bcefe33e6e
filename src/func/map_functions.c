/* map_functions.c - Making maps and taking them apart. Entries come out in Java's hash order. */
#include "func/families.h"

#include <stdlib.h>

#include "data/map.h"
#include "func/container.h"

static value as_map(fn_call *call, const value *args) {
    value keys = args[0], values = args[1];
    value *pairs;
    value all = container_new(call->scratch, TYPE_MAP, keys.size, &pairs);
    if (!pairs) return all;
    for (size_t i = 0; i < keys.size; i++) {
        pairs[2 * i] = keys.items[i];
        pairs[2 * i + 1] = i < values.size ? values.items[i] : VALUE_NULL;
    }
    return map_build(call->scratch, pairs, keys.size);
}

static value map_keys(fn_call *call, const value *args) {
    return container_of_map(call->scratch, map_in_java_order(call->scratch, args[0]), MAP_PART_KEY);
}

static value map_values(fn_call *call, const value *args) {
    return container_of_map(call->scratch, map_in_java_order(call->scratch, args[0]),
                            MAP_PART_VALUE);
}

static value map_union(fn_call *call, const value *args) {
    if (value_is_null(args[0])) return args[1];
    if (value_is_null(args[1])) return args[0];
    value all = container_concat(call->scratch, args[0], args[1]);
    return value_is_error(all) ? all : map_build(call->scratch, all.items, all.size);
}

static int compare_entries(const void *a, const void *b) {
    return compare_values_ascending(((const value *)a)->items, ((const value *)b)->items);
}

static value entries(fn_call *call, const value *args) {
    bool is_sorted = args[1].integer;
    value map = is_sorted ? args[0] : map_in_java_order(call->scratch, args[0]);
    if (value_is_error(map)) return map;
    value *structs;
    value result = container_new(call->scratch, TYPE_ARRAY, map.size, &structs);
    if (!structs) return result;
    for (size_t i = 0; i < map.size; i++)
        structs[i] = value_nested(TYPE_STRUCT, &map.items[2 * i], 2);
    if (is_sorted) qsort(structs, map.size, sizeof *structs, compare_entries);
    return result;
}

const fn_def map_functions[] = {
    {"AS_MAP(keys ARRAY<STRING>, values ARRAY<T>) -> MAP<STRING, T>",
     "Pairs keys with values by position. A missing value is NULL, and of equal keys the last "
     "wins.",
     .body = as_map},
    {"MAP_KEYS(map MAP<STRING, T>) -> ARRAY<STRING>", "The keys, in no useful order.",
     .body = map_keys},
    {"MAP_VALUES(map MAP<STRING, T>) -> ARRAY<T>", "The values, in the order of MAP_KEYS.",
     .body = map_values},
    {"MAP_UNION(left MAP<K, V>, right MAP<K, V>) -> MAP<K, V>",
     "The entries of both maps; where both have a key, the right one wins. One NULL map counts as "
     "empty.",
     .body = map_union, .flags = FN_SEES_NULL},
    {"ENTRIES(map MAP<STRING, T>, sorted BOOLEAN) -> ARRAY<STRUCT<K STRING, V T>>",
     "Each entry as a struct of its key K and its value V, sorted by key if asked.",
     .body = entries},
    {0},
};
