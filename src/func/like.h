/* like.h - The LIKE operator. */
#pragma once

#include "data/value.h"

/* Whether all of `text` fits `pattern`: a BOOLEAN, or an error if the pattern ends in its escape.
 * `escape` is one character, or empty. */
value like_match(slice text, slice pattern, slice escape);
