#include "func/families.h"

const fn_def url_functions[] = {{0}};
