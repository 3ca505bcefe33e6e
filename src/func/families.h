/* families.h - The table of each file of built-in functions. */
#pragma once

#include "func/function.h"

extern const fn_def math_functions[];
extern const fn_def null_functions[];
extern const fn_def string_functions[];
extern const fn_def mask_functions[];
extern const fn_def regex_functions[];
extern const fn_def bytes_functions[];
extern const fn_def url_functions[];
extern const fn_def time_functions[];
extern const fn_def array_functions[];
extern const fn_def map_functions[];
extern const fn_def lambda_functions[];
extern const fn_def json_functions[];
extern const fn_def table_functions[];
extern const fn_def numeric_aggregate_functions[];
extern const fn_def percentile_aggregate_functions[];
extern const fn_def value_aggregate_functions[];
