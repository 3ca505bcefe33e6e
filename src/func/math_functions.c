#include "func/families.h"

const fn_def math_functions[] = {{0}};
