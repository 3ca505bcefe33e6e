/* sums.h - The aggregates that count, sum and average. Only the DECIMAL sum owns memory. */
#pragma once

#include "func/aggregate.h"

extern const agg_class row_count_class;
extern const agg_class value_count_class;
extern const agg_class integer_sum_class;
extern const agg_class double_sum_class;
extern const agg_class integer_list_sum_class;
extern const agg_class double_list_sum_class;
extern const agg_class integer_average_class;
extern const agg_class double_average_class;
extern const agg_class decimal_sum_class;
