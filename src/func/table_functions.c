#include "func/families.h"

const fn_def table_functions[] = {{0}};
