/* letter_case.h - Upper and lower case by Unicode's full rules, in which ß becomes SS. No locale
 * is involved. Each takes a STRING and gives one in the arena. */
#pragma once

#include "data/value.h"

value text_in_upper_case(arena *a, value text);
value text_in_lower_case(arena *a, value text);
/* Lower case with a capital after whitespace. Leading whitespace is dropped. */
value text_in_title_case(arena *a, value text);
