/* scenarios.h - The sets of scenarios. Each function sweeps one, and returns its count of faults.
 */
#pragma once

#include "sweep.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

size_t sweep_sql_cases(void);
size_t sweep_calls(void);
size_t sweep_builder(void);
size_t sweep_storage(void);
size_t sweep_time_zones(void);
size_t sweep_files(void);

/* Functions in C that make values longer, so that Oriel has to find room for them. */
oriel_combiner concatenate;
/* Defines TWICE(STRING), and the aggregates JOINED(STRING), which cannot merge, and LONGEST. */
void define_functions(run *r);
