/* collections.h - The aggregates that keep many values. */
#pragma once

#include "func/aggregate.h"

/* How many values the call keeps: its `count` argument, or else the setting for its limit. */
static inline size_t collection_limit(const fn_binding *call) {
    if (call->arg_count > call->input_count)
        return (size_t)call->args[call->input_count].literal->integer;
    return call->limit < 0 ? SIZE_MAX : (size_t)call->limit;
}

/* list_aggregates.c */
extern const agg_class list_class;
extern const agg_class earliest_list_class;
extern const agg_class latest_list_class;
extern const agg_class top_class;
extern const agg_class top_distinct_class;

/* set_aggregates.c */
extern const agg_class set_class;
extern const agg_class histogram_class;
extern const agg_class attribute_class;
extern const agg_class set_size_class;
