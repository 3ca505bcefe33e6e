/* numeric_aggregate_functions.c - The aggregates that count and sum. */
#include "func/collections.h"
#include "func/distinct_counter.h"
#include "func/families.h"
#include "func/statistics.h"
#include "func/sums.h"

static oriel_status count_distinct_add(UNUSED const fn_binding *call, void *state, agg_input input,
                                       oriel_error *err) {
    if (value_is_null(input.args[0])) return ORIEL_OK;
    return distinct_counter_add(state, input.args[0], err);
}

static oriel_status count_distinct_merge(UNUSED const fn_binding *call, void *state,
                                         const void *other, oriel_error *err) {
    return distinct_counter_merge(state, other, err);
}

static value count_distinct_result(UNUSED const fn_binding *call, const void *state,
                                   UNUSED arena *scratch) {
    return value_bigint(distinct_counter_count(state));
}

static void count_distinct_save(UNUSED const fn_binding *call, const void *state, buffer *out) {
    distinct_counter_save(state, out);
}

static oriel_status count_distinct_load(UNUSED const fn_binding *call, void *state, wire_reader *in,
                                        UNUSED arena *scratch, oriel_error *err) {
    return distinct_counter_load(state, in, err);
}

static const agg_class count_distinct_class = {
    .state_size = sizeof(distinct_counter),
    .add = count_distinct_add,
    .merge = count_distinct_merge,
    .result = count_distinct_result,
    .save = count_distinct_save,
    .load = count_distinct_load,
    .release = distinct_counter_release,
};

const fn_def numeric_aggregate_functions[] = {
    {"COUNT() -> BIGINT", "The number of rows. COUNT(*) means the same.",
     .aggregate = &row_count_class},
    {"COUNT(value ANY) -> BIGINT", "The number of values that are not NULL.",
     .aggregate = &value_count_class},
    {"COUNT(DISTINCT value ANY) -> BIGINT",
     "The exact number of distinct values that are not NULL: 'a', 'b', NULL and 'a' give 2. All "
     "NaNs are one value, and -0.0 and 0.0 are two. It keeps every distinct value, and the query "
     "fails past 4,194,304 in one group; COUNT_DISTINCT estimates any number in 17 KB.",
     .aggregate = &set_size_class},
    {"COUNT_DISTINCT(value ANY) -> BIGINT",
     "The number of distinct values that are not NULL: exact up to 1,536, and beyond that an "
     "estimate with a standard error of 0.8%.",
     .aggregate = &count_distinct_class},
    {"SUM(value T: INT|BIGINT) -> T",
     "The sum of the values that are not NULL, or 0. It wraps around on overflow, so CAST an INT "
     "to BIGINT if the sum may pass 2,147,483,647.",
     .aggregate = &integer_sum_class},
    {"SUM(value DOUBLE) -> DOUBLE", "The sum of the values that are not NULL, or 0.",
     .aggregate = &double_sum_class},
    {"SUM(value T: DECIMAL) -> T",
     "The exact sum of the values that are not NULL, or 0. The query fails if the sum outgrows the "
     "type, so CAST the value to a DECIMAL that is wide enough.",
     .aggregate = &decimal_sum_class},
    {"SUM_LIST(array ARRAY<T: INT|BIGINT>) -> T",
     "The sum of the items of all the arrays, skipping NULLs. It wraps around on overflow.",
     .aggregate = &integer_list_sum_class},
    {"SUM_LIST(array ARRAY<DOUBLE>) -> DOUBLE",
     "The sum of the items of all the arrays, skipping NULLs.",
     .aggregate = &double_list_sum_class},
    {"AVG(value T: INT|BIGINT) -> DOUBLE",
     "The mean of the values that are not NULL, or 0. Their sum wraps around as it does in SUM.",
     .aggregate = &integer_average_class},
    {"AVG(value DOUBLE) -> DOUBLE", "The mean of the values that are not NULL, or 0.",
     .aggregate = &double_average_class},
    {"STDDEV_SAMPLE(value T: INT|BIGINT|DOUBLE) -> DOUBLE",
     "The sample standard deviation of the values that are not NULL; 0 for fewer than two.",
     .aggregate = &standard_deviation_class},
    {"STDDEV_SAMP(value T: INT|BIGINT|DOUBLE) -> DOUBLE",
     "Despite its name, the sample variance of the values that are not NULL; 0 for fewer than two.",
     .aggregate = &variance_class,
     .warning = "STDDEV_SAMP gives the variance, as it does in ksqlDB; for the standard deviation "
                "use STDDEV_SAMPLE"},
    {"CORRELATION(x T: INT|BIGINT|DOUBLE, y T) -> DOUBLE",
     "Pearson's correlation of the pairs that have no NULL; NaN where it is undefined.",
     .aggregate = &correlation_class},
    {0},
};
