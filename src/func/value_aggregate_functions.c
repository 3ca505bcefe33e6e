#include "func/families.h"

const fn_def value_aggregate_functions[] = {{0}};
