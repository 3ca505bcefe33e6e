/* lambda_functions.c - Applying a lambda to each item of an array or entry of a map. If it fails
 * for one, the whole call fails. A map's key and value lie side by side, as a lambda takes them. */
#include "func/families.h"

#include "data/map.h"
#include "func/container.h"

/* Java's Collectors.toMap refuses it, and so ksqlDB does. */
#define NULL_MAP_VALUE value_error("the result would have a NULL value")

/* How many values make one item or entry. */
static size_t width_of(value collection) {
    return collection.kind == TYPE_MAP ? 2 : 1;
}

/* There is a lambda for each value of an item or entry, from argument 1 on. */
static value transform(fn_call *call, const value *args) {
    value input = args[0];
    size_t width = width_of(input);
    value *items;
    value result = container_new(call->scratch, input.kind, input.size, &items);
    for (size_t i = 0; items && i < value_item_count(input); i++) {
        size_t part = i % width;
        items[i] = call->apply(call, 1 + part, &input.items[i - part]);
        if (value_is_error(items[i])) return items[i];
    }
    return result;
}

static value without_null_values(value map) {
    if (value_is_error(map)) return map;
    for (size_t i = 0; i < map.size; i++)
        if (value_is_null(map.items[2 * i + 1])) return NULL_MAP_VALUE;
    return map;
}

static value transform_map(fn_call *call, const value *args) {
    value pairs = without_null_values(transform(call, args));
    if (value_is_error(pairs)) return pairs;
    value map = map_build(call->scratch, pairs.items, pairs.size);
    if (value_is_error(map) || map.size == pairs.size) return map;
    return value_error("the result would have a duplicate key");
}

static value filter(fn_call *call, const value *args) {
    value input = args[0];
    size_t width = width_of(input);
    value *kept;
    value result = container_new(call->scratch, input.kind, input.size, &kept);
    if (!kept) return result;
    result.size = 0;
    for (size_t i = 0; i < input.size; i++) {
        const value *item = &input.items[i * width];
        value verdict = call->apply(call, 1, item);
        if (value_is_error(verdict)) return verdict;
        if (value_is_null(verdict)) return value_error("the lambda gave NULL, not TRUE or FALSE");
        if (verdict.integer) memcpy(&kept[result.size++ * width], item, width * sizeof *item);
    }
    return result;
}

static value filter_map(fn_call *call, const value *args) {
    return without_null_values(filter(call, args));
}

static value reduce(fn_call *call, const value *args) {
    value input = args[0], state = args[1];
    if (value_is_null(input) || value_is_null(state)) return state;
    if (input.kind == TYPE_MAP) input = map_in_java_order(call->scratch, input);
    if (value_is_error(input)) return input;

    size_t width = width_of(input);
    for (size_t i = 0; i < input.size && !value_is_error(state); i++) {
        value parameters[3] = {state};
        memcpy(&parameters[1], &input.items[i * width], width * sizeof *parameters);
        state = call->apply(call, 2, parameters);
    }
    return state;
}

const fn_def lambda_functions[] = {
    {"TRANSFORM(array ARRAY<T>, function (T) => U) -> ARRAY<U>",
     "The array of what the function gives for each item.", .body = transform},
    {"TRANSFORM(map MAP<K, V>, new_key (K, V) => L, new_value (K, V) => W) -> MAP<L, W>",
     "The map of the keys and values that the two functions give for each entry. A duplicate key "
     "or a NULL value is an error.",
     .body = transform_map},
    {"FILTER(array ARRAY<T>, condition (T) => BOOLEAN) -> ARRAY<T>",
     "The items for which the condition holds.", .body = filter},
    {"FILTER(map MAP<K, V>, condition (K, V) => BOOLEAN) -> MAP<K, V>",
     "The entries for which the condition holds. Keeping a NULL value is an error.",
     .body = filter_map},
    {"REDUCE(array ARRAY<T>, state S, function (S, T) => S) -> S",
     "Passes a state through the function once for each item. A NULL array gives the first state, "
     "and a NULL first state gives NULL.",
     .body = reduce, .flags = FN_SEES_NULL},
    {"REDUCE(map MAP<K, V>, state S, function (S, K, V) => S) -> S",
     "Passes a state through the function once for each entry, in no useful order. A NULL map "
     "gives the first state, and a NULL first state gives NULL.",
     .body = reduce, .flags = FN_SEES_NULL},
    {0},
};
