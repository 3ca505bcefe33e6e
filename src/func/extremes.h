/* extremes.h - The aggregates that keep one value. Those for integers and doubles own nothing. */
#pragma once

#include "func/aggregate.h"

extern const agg_class integer_min_class;
extern const agg_class integer_max_class;
extern const agg_class double_min_class;
extern const agg_class double_max_class;
extern const agg_class value_min_class;
extern const agg_class value_max_class;
extern const agg_class earliest_class;
extern const agg_class latest_class;
