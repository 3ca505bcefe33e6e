#include "func/families.h"

const fn_def mask_functions[] = {{0}};
