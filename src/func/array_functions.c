#include "func/families.h"

const fn_def array_functions[] = {{0}};
