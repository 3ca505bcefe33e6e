/* collections.h - The aggregates that keep many values. */
#pragma once

#include "func/aggregate.h"

extern const agg_class list_class;
extern const agg_class earliest_list_class;
extern const agg_class latest_list_class;
extern const agg_class top_class;
extern const agg_class top_distinct_class;
extern const agg_class set_class;
extern const agg_class histogram_class;
extern const agg_class attribute_class;
extern const agg_class set_size_class;
