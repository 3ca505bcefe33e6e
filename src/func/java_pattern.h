/* java_pattern.h - Regular expressions as Java spells them, respelt for PCRE2. */
#pragma once

#include "base/buffer.h"

/* Appends the PCRE2 form of `pattern`. A malformed pattern stays malformed, for PCRE2 to refuse.
 * Sets *wants_unicode_classes if the pattern has the flag (?U). */
void java_pattern_translate(buffer *out, slice pattern, bool *wants_unicode_classes);
