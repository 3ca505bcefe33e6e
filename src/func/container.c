/* container.c - Allocating, joining and ordering arrays and maps, within VALUE_MAX_ITEMS. */
#include "func/container.h"

value container_new(arena *a, type_kind kind, size_t count, value **items) {
    *items = NULL;
    if (count > VALUE_MAX_ITEMS)
        return value_errorf(a, "the result is over the limit of %d items", VALUE_MAX_ITEMS);
    *items = ARENA_ARRAY(a, value, kind == TYPE_MAP ? 2 * count : count);
    return *items ? value_nested(kind, *items, count) : VALUE_NO_MEMORY;
}

value container_concat(arena *a, value left, value right) {
    value *items;
    value result = container_new(a, left.kind, (size_t)left.size + right.size, &items);
    if (!items) return result;
    for (size_t i = 0; i < value_item_count(left); i++) *items++ = left.items[i];
    for (size_t i = 0; i < value_item_count(right); i++) *items++ = right.items[i];
    return result;
}

value container_of_map(arena *a, value map, map_part part) {
    if (value_is_error(map)) return map;
    value *items;
    value result = container_new(a, TYPE_ARRAY, map.size, &items);
    for (size_t i = 0; items && i < map.size; i++) items[i] = map.items[2 * i + part];
    return result;
}

static int compare_with_null_last(const value *a, const value *b, bool is_descending) {
    if (value_is_null(*a) || value_is_null(*b)) return value_is_null(*a) - value_is_null(*b);
    return is_descending ? value_compare(*b, *a) : value_compare(*a, *b);
}

int compare_values_ascending(const void *a, const void *b) {
    return compare_with_null_last(a, b, false);
}

int compare_values_descending(const void *a, const void *b) {
    return compare_with_null_last(a, b, true);
}
