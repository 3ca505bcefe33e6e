#include "func/families.h"

const fn_def map_functions[] = {{0}};
