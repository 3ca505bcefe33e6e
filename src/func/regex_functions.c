#include "func/families.h"

const fn_def regex_functions[] = {{0}};
