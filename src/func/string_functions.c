#include "func/families.h"

const fn_def string_functions[] = {{0}};
