/* array_functions.c - Searching, combining, ordering and making arrays. Items are equal as in
 * Java, so NULL equals NULL. The set functions hash, by making the items the keys of a map. */
#include "func/families.h"

#include <stdlib.h>

#include "base/text.h"
#include "data/cast.h"
#include "data/map.h"
#include "func/container.h"

static value array_length(UNUSED fn_call *call, const value *args) {
    return value_int((int32_t)args[0].size);
}

static value array_contains(UNUSED fn_call *call, const value *args) {
    if (value_is_null(args[0])) return value_boolean(false);
    for (size_t i = 0; i < args[0].size; i++)
        if (value_equal(args[0].items[i], args[1])) return value_boolean(true);
    return value_boolean(false);
}

static value array_concat(fn_call *call, const value *args) {
    if (value_is_null(args[0])) return args[1];
    if (value_is_null(args[1])) return args[0];
    return container_concat(call->scratch, args[0], args[1]);
}

/* A map from each distinct item of the two arrays, in order, to whether `right` has it. */
static value tally(arena *a, value left, value right) {
    value *pairs;
    value all = container_new(a, TYPE_MAP, (size_t)left.size + right.size, &pairs);
    if (!pairs) return all;
    for (size_t i = 0; i < all.size; i++) {
        bool is_right = i >= left.size;
        pairs[2 * i] = is_right ? right.items[i - left.size] : left.items[i];
        pairs[2 * i + 1] = value_boolean(is_right);
    }
    return map_build(a, pairs, all.size);
}

static value union_of(arena *a, value left, value right) {
    return container_of_map(a, tally(a, left, right), MAP_PART_KEY);
}

static value distinct(arena *a, value array) {
    return union_of(a, array, value_nested(TYPE_ARRAY, NULL, 0));
}

/* The distinct items of `left` that `right` has, or those that it has not. */
static value sift(arena *a, value left, value right, bool keeps_shared) {
    left = distinct(a, left);
    if (value_is_error(left)) return left;
    value seen = tally(a, left, right);
    if (value_is_error(seen)) return seen;
    value *kept;
    value result = container_new(a, TYPE_ARRAY, left.size, &kept);
    if (!kept) return result;
    result.size = 0;
    for (size_t i = 0; i < left.size; i++)
        if (seen.items[2 * i + 1].integer == keeps_shared) kept[result.size++] = left.items[i];
    return result;
}

static value array_distinct(fn_call *call, const value *args) {
    return distinct(call->scratch, args[0]);
}

static value array_union(fn_call *call, const value *args) {
    return union_of(call->scratch, args[0], args[1]);
}

static value array_intersect(fn_call *call, const value *args) {
    return sift(call->scratch, args[0], args[1], true);
}

static value array_except(fn_call *call, const value *args) {
    return sift(call->scratch, args[0], args[1], false);
}

static value array_remove(fn_call *call, const value *args) {
    value array = args[0];
    if (value_is_null(array)) return array;
    value *kept;
    value result = container_new(call->scratch, TYPE_ARRAY, array.size, &kept);
    if (!kept) return result;
    result.size = 0;
    for (size_t i = 0; i < array.size; i++)
        if (!value_equal(array.items[i], args[1])) kept[result.size++] = array.items[i];
    return result;
}

typedef int comparison(const void *a, const void *b);

static value first_in_order(value array, comparison *compare) {
    value first = VALUE_NULL;
    for (size_t i = 0; i < array.size; i++)
        if (compare(&array.items[i], &first) < 0) first = array.items[i];
    return first;
}

static value array_max(UNUSED fn_call *call, const value *args) {
    return first_in_order(args[0], compare_values_descending);
}

static value array_min(UNUSED fn_call *call, const value *args) {
    return first_in_order(args[0], compare_values_ascending);
}

static comparison *comparison_named(slice direction) {
    if (text_is(direction, "ASC") || text_is(direction, "ASCENDING"))
        return compare_values_ascending;
    if (text_is(direction, "DESC") || text_is(direction, "DESCENDING"))
        return compare_values_descending;
    return NULL;
}

static value array_sort(fn_call *call, const value *args) {
    comparison *compare = call->binding->arg_count > 1 ? comparison_named(value_slice(args[1]))
                                                       : compare_values_ascending;
    if (!compare) return VALUE_NULL;
    value *items;
    value result = container_new(call->scratch, TYPE_ARRAY, args[0].size, &items);
    if (!items) return result;
    for (size_t i = 0; i < result.size; i++) items[i] = args[0].items[i];
    qsort(items, result.size, sizeof *items, compare);
    return result;
}

static bool can_be_joined(type_kind kind) {
    return kind == TYPE_NULL || kind == TYPE_BOOLEAN || kind == TYPE_STRING || kind_is_number(kind);
}

static value array_join(fn_call *call, const value *args) {
    value array = args[0];
    if (value_is_null(array)) return array;
    slice separator = slice_of(",");
    if (call->binding->arg_count > 1)
        separator = value_is_null(args[1]) ? slice_of("") : value_slice(args[1]);

    buffer text = buffer_in(call->scratch);
    for (size_t i = 0; i < array.size && text.size <= VALUE_MAX_BYTES; i++) {
        if (!can_be_joined(array.items[i].kind))
            return value_error("only booleans, numbers and strings can be joined");
        if (i > 0) buffer_append(&text, separator);
        cast_append_text(&text, array.items[i], call->binding->args[0].type->item);
    }
    return value_from_buffer(TYPE_STRING, &text);
}

static value array_slice(UNUSED fn_call *call, const value *args) {
    value array = args[0];
    if (value_is_null(array)) return array;
    int64_t start = value_is_null(args[1]) ? 0 : args[1].integer - 1;
    int64_t end = value_is_null(args[2]) ? array.size : args[2].integer;
    if (start < 0 || start > end || end > array.size) return VALUE_NULL;
    if (start > 0) array.items += start;
    array.size = (uint32_t)(end - start);
    return array;
}

/* Unsigned arithmetic, since the ends may be further apart than a BIGINT can say. */
static value generate_series(fn_call *call, const value *args) {
    uint64_t from = (uint64_t)args[0].integer, to = (uint64_t)args[1].integer;
    int direction = COMPARE(args[1].integer, args[0].integer);
    int64_t step = direction < 0 ? -1 : 1;
    if (call->binding->arg_count > 2) step = args[2].integer;
    if (step == 0) return value_error("the step is zero");
    if (step * direction < 0) return value_error("the step leads away from the end");

    uint64_t step_count = (direction < 0 ? from - to : to - from) / (uint64_t)llabs(step);
    value *items;
    value result =
        container_new(call->scratch, TYPE_ARRAY, MIN(step_count, VALUE_MAX_ITEMS) + 1, &items);
    for (size_t i = 0; items && i < result.size; i++)
        items[i] = value_wrapped(args[0].kind, from + i * (uint64_t)step);
    return result;
}

#define SERIES_DESCRIPTION                                                                     \
    "The numbers from one end to the other, both included. The step is 1 or -1 unless given, " \
    "and must lead towards the end."

const fn_def array_functions[] = {
    {"ARRAY_LENGTH(array ARRAY<T>) -> INT", "The number of items, NULL ones included.",
     .body = array_length},
    {"ARRAY_CONTAINS(array ARRAY<T>, item T) -> BOOLEAN",
     "Whether the array has the item. NULL finds a NULL item, and a NULL array has nothing.",
     .body = array_contains, .flags = FN_SEES_NULL},
    {"ARRAY_CONCAT(left ARRAY<T>, right ARRAY<T>) -> ARRAY<T>",
     "The items of one array and then of the other. One NULL array counts as empty.",
     .body = array_concat, .flags = FN_SEES_NULL},
    {"ARRAY_DISTINCT(array ARRAY<T>) -> ARRAY<T>", "The first occurrence of each item, in order.",
     .body = array_distinct},
    {"ARRAY_UNION(left ARRAY<T>, right ARRAY<T>) -> ARRAY<T>",
     "The distinct items of both arrays, in the order in which they first occur.",
     .body = array_union},
    {"ARRAY_INTERSECT(left ARRAY<T>, right ARRAY<T>) -> ARRAY<T>",
     "The distinct items of the left array that the right one has too.", .body = array_intersect},
    {"ARRAY_EXCEPT(left ARRAY<T>, right ARRAY<T>) -> ARRAY<T>",
     "The distinct items of the left array that the right one does not have.",
     .body = array_except},
    {"ARRAY_REMOVE(array ARRAY<T>, item T) -> ARRAY<T>",
     "The array without any occurrence of the item. NULL removes the NULL items.",
     .body = array_remove, .flags = FN_SEES_NULL},
    {"ARRAY_MAX(array ARRAY<T: BOOLEAN|ORDERED>) -> T",
     "The greatest item that is not NULL, or NULL if there is none.", .body = array_max},
    {"ARRAY_MIN(array ARRAY<T: BOOLEAN|ORDERED>) -> T",
     "The least item that is not NULL, or NULL if there is none.", .body = array_min},
    {"ARRAY_SORT(array ARRAY<T: BOOLEAN|ORDERED>, [direction STRING]) -> ARRAY<T>",
     "The items in order, with NULL ones last. The direction is 'ASC' (the default), 'ASCENDING', "
     "'DESC' or 'DESCENDING' in any letter case; another gives NULL.",
     .body = array_sort},
    {"ARRAY_JOIN(array ARRAY<T>, [separator STRING]) -> STRING",
     "Booleans, numbers or strings as one text, with commas between them unless a separator is "
     "given. A NULL item is written as null, and a NULL separator is empty.",
     .body = array_join, .flags = FN_SEES_NULL},
    {"SLICE(array ARRAY<T>, from INT, to INT) -> ARRAY<T>",
     "The items from one position to another, both included, counting from 1. A NULL position is "
     "that end of the array, and one outside it gives NULL.",
     .body = array_slice, .flags = FN_SEES_NULL},
    {"GENERATE_SERIES(from INT, to INT, [step INT]) -> ARRAY<INT>", SERIES_DESCRIPTION,
     .body = generate_series},
    {"GENERATE_SERIES(from BIGINT, to BIGINT, [step INT]) -> ARRAY<BIGINT>", SERIES_DESCRIPTION,
     .body = generate_series},
    {0},
};
