#include "func/families.h"

const fn_def json_functions[] = {{0}};
