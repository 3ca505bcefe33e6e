/* value_aggregate_functions.c - The aggregates that choose or collect values. */
#include "func/collections.h"
#include "func/extremes.h"
#include "func/families.h"
#include "func/registry.h"

static oriel_status check_count(fn_binding *call, UNUSED arena *a, oriel_error *err) {
    int count = (int)call->args[call->input_count].literal->integer;
    if (count >= 1) return ORIEL_OK;
    return fail_sql(err, NO_POS, "the count of %.*s must be at least 1, not %d",
                    SLICE_ARGS(fn_name(call->def)), count);
}

static oriel_status top_rows_type(fn_binding *call, arena *a, oriel_error *err) {
    TRY(check_count(call, a, err));
    field *fields;
    TRY(ALLOCATE(a, fields, call->input_count, err));
    fields[0] = (field){"sort_col", call->args[0].type};
    for (size_t i = 1; i < call->input_count; i++)
        fields[i] = (field){arena_printf(a, "col%zu", i - 1), call->args[i].type};
    call->result = type_array(a, type_struct(a, fields, call->input_count));
    return arena_check(a, err);
}

const fn_def value_aggregate_functions[] = {
    {"MIN(value T: INT|BIGINT|DATE|TIME|TIMESTAMP) -> T", "The least value, skipping NULLs.",
     .aggregate = &integer_min_class},
    {"MIN(value DOUBLE) -> DOUBLE", "The least value, skipping NULLs. NaN counts as the greatest.",
     .aggregate = &double_min_class},
    {"MIN(value T: DECIMAL|STRING|BYTES) -> T", "The least value, skipping NULLs.",
     .aggregate = &value_min_class},
    {"MAX(value T: INT|BIGINT|DATE|TIME|TIMESTAMP) -> T", "The greatest value, skipping NULLs.",
     .aggregate = &integer_max_class},
    {"MAX(value DOUBLE) -> DOUBLE",
     "The greatest value, skipping NULLs. NaN counts as the greatest.",
     .aggregate = &double_max_class},
    {"MAX(value T: DECIMAL|STRING|BYTES) -> T", "The greatest value, skipping NULLs.",
     .aggregate = &value_max_class},
    {"EARLIEST_BY_OFFSET(value T, [ignore_nulls const BOOLEAN]) -> T",
     "The first value to arrive, whatever its timestamp. NULLs are skipped unless ignore_nulls is "
     "FALSE.",
     .aggregate = &earliest_class},
    {"EARLIEST_BY_OFFSET(value T, count const INT, [ignore_nulls const BOOLEAN]) -> ARRAY<T>",
     "The first count values to arrive, oldest first.", .aggregate = &earliest_list_class,
     .result_type = check_count},
    {"LATEST_BY_OFFSET(value T, [ignore_nulls const BOOLEAN]) -> T",
     "The last value to arrive, whatever its timestamp. NULLs are skipped unless ignore_nulls is "
     "FALSE.",
     .aggregate = &latest_class},
    {"LATEST_BY_OFFSET(value T, count const INT, [ignore_nulls const BOOLEAN]) -> ARRAY<T>",
     "The last count values to arrive, oldest first. Where two sessions merge, the oldest are "
     "kept.",
     .aggregate = &latest_list_class, .result_type = check_count},
    {"TOPK(value T: ORDERED, count const INT) -> ARRAY<T>",
     "The count greatest values, in descending order, with repeats and without NULLs.",
     .aggregate = &top_class, .result_type = check_count},
    {"TOPK(value T: ORDERED, others ANY..., count const INT) -> ?",
     "The count rows with the greatest value, as an ARRAY of STRUCTs with the fields `sort_col`, "
     "`col0`, `col1` and so on. The earlier row wins a tie.",
     .aggregate = &top_class, .result_type = top_rows_type},
    {"TOPKDISTINCT(value T: ORDERED, count const INT) -> ARRAY<T>",
     "The count greatest distinct values, in descending order and without NULLs.",
     .aggregate = &top_distinct_class, .result_type = check_count},
    {"COLLECT_LIST(value T) -> ARRAY<T>",
     "Every value in order of arrival, NULLs included, up to the setting "
     "ksql.functions.collect_list.limit.",
     .aggregate = &list_class},
    {"COLLECT_SET(value T) -> ARRAY<T>",
     "The distinct values in order of first arrival, NULL included, up to the setting "
     "ksql.functions.collect_set.limit.",
     .aggregate = &set_class},
    {"HISTOGRAM(value STRING) -> MAP<STRING, BIGINT>",
     "How often each value came, NULL included, for the first 1,000 distinct values.",
     .aggregate = &histogram_class},
    {"ATTR(value T) -> T", "The value that all rows of the group share, or NULL if they differ.",
     .aggregate = &attribute_class},
    {0},
};
