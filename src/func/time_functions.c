#include "func/families.h"

const fn_def time_functions[] = {{0}};
