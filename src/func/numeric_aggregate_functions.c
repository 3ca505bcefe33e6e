#include "func/families.h"

const fn_def numeric_aggregate_functions[] = {{0}};
