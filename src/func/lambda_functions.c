#include "func/families.h"

const fn_def lambda_functions[] = {{0}};
