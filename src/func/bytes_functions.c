#include "func/families.h"

const fn_def bytes_functions[] = {{0}};
