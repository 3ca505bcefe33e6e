/* percentile_aggregate_functions.c - The median, and exact and approximate percentiles. */
#include "func/families.h"
#include "func/percentiles.h"
#include "func/registry.h"

static oriel_status check_fraction(fn_binding *call, UNUSED arena *a, oriel_error *err) {
    double fraction = percentile_fraction(call);
    if (fraction >= 0 && fraction <= 1) return ORIEL_OK;
    error_set(err, NO_POS, "the fraction of %.*s must be from 0 to 1, not %.15g",
              SLICE_ARGS(fn_name(call->def)), fraction);
    if (fraction > 1 && fraction <= 100)
        error_append(err, "; for %.15g%%, write %.15g", fraction, fraction / 100);
    return ORIEL_INVALID_SQL;
}

const fn_def percentile_aggregate_functions[] = {
    {"MEDIAN(value INT|BIGINT|DECIMAL|DOUBLE) -> DOUBLE",
     "The middle value, or the mean of the middle two: 10, 20, 40 and 90 give 30. The same as "
     "PERCENTILE(value, 0.5).",
     .aggregate = &exact_percentile_class},
    {"PERCENTILE(value INT|BIGINT|DECIMAL|DOUBLE, fraction const INT|DECIMAL|DOUBLE) -> DOUBLE",
     "The value at a fraction, from 0 to 1, of the way from the least value to the greatest by "
     "rank, with linear interpolation between two ranks: at 0.75, the values 10, 20, 40 and 90 "
     "give 52.5. NULLs are skipped, and no values give NULL. Each value counts as the nearest "
     "DOUBLE, with -0.0 as 0 and NaN as the greatest. A point between a number and an infinity is "
     "that infinity; one between the two infinities, or next to NaN, is NaN. It keeps every "
     "distinct value, in about 50 bytes.",
     .aggregate = &exact_percentile_class, .result_type = check_fraction},
    {"APPROX_PERCENTILE(value INT|BIGINT|DECIMAL|DOUBLE, fraction const INT|DECIMAL|DOUBLE) -> "
     "DOUBLE",
     "As PERCENTILE, in bounded memory, with each value rounded to 7 significant bits: at 0.5, the "
     "values 3, 1001 and 5000 give 1000. The result is within 0.79% (1/128) of PERCENTILE's, in "
     "whatever order the rows come. Between a negative and a positive value, the error is within "
     "0.79% of the larger magnitude; below 2.3E-308, it is under 2E-310. Zero and whole numbers up "
     "to 128 are not rounded. It keeps about 50 bytes for each bucket in use, of which there are "
     "64 to a power of two: 65 KB if values fill the range from 1 to a million, 370 KB for all "
     "BIGINTs and 13 MB for all DOUBLEs. Where windows merge, it may keep a bucket twice.",
     .aggregate = &approximate_percentile_class, .result_type = check_fraction},
    {0},
};
