/* families.c - Every family of built-in functions, in the order of the manual. */
#include "func/families.h"

#include "func/registry.h"

const fn_family fn_families[] = {
    {"Numbers", math_functions},
    {"NULL handling", null_functions},
    {"Strings", string_functions},
    {"Masking", mask_functions},
    {"Regular expressions", regex_functions},
    {"Bytes and encodings", bytes_functions},
    {"URLs", url_functions},
    {"Dates and times", time_functions},
    {"Arrays", array_functions},
    {"Maps", map_functions},
    {"Lambdas", lambda_functions},
    {"JSON", json_functions},
    {"Table functions", table_functions},
    {"Counting and summing", numeric_aggregate_functions},
    {"Percentiles", percentile_aggregate_functions},
    {"Choosing and collecting", value_aggregate_functions},
    {0},
};
