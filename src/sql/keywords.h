/* keywords.h - The words that mean something outside any one rule of the grammar. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

/* Whether a word, in any letter case, must be quoted to be a name. */
bool is_reserved_word(slice word);

typedef struct span_unit {
    const char *singular, *plural;
    int64_t ms;
} span_unit;

enum { TIME_UNIT_COUNT = 5 };

/* Shortest first. */
extern const span_unit time_units[TIME_UNIT_COUNT];

/* The unit of that name, singular or plural, or NULL. */
const span_unit *time_unit_named(slice word);

/* A span as SQL, in the longest unit that is exact: 90 MINUTES. */
void append_sql_span(buffer *out, int64_t ms);
