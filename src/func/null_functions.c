#include "func/families.h"

const fn_def null_functions[] = {{0}};
