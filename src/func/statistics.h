/* statistics.h - The aggregates that measure spread and correlation. Their states own nothing. */
#pragma once

#include "func/aggregate.h"

extern const agg_class variance_class;
extern const agg_class standard_deviation_class;
extern const agg_class correlation_class;
