/* percentiles.h - The aggregates that find the value at a fraction of the way through the rest. */
#pragma once

#include "func/aggregate.h"

extern const agg_class exact_percentile_class;
extern const agg_class approximate_percentile_class;

/* The call's constant, or a half if it has none. */
double percentile_fraction(const fn_binding *call);
