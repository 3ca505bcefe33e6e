/* time_guess.h - Given samples of a column, says which ways of reading them as times fit them all.
 * It never chooses between day and month: if the samples allow both orders, it gives both. */
#pragma once

#include "base/time_unit.h"

enum { TIME_GUESS_MAX_PATTERNS = 3, TIME_GUESS_PATTERN_BYTES = 48 };

/* At most one of the three ways is set, and none if the samples are not times. */
typedef struct time_guess {
    bool is_iso;          /* A TIMESTAMP column reads them as they are. */
    time_unit unit;       /* They are numbers, and in this unit all are from 1973 to 2286. */
    size_t pattern_count; /* For TIMESTAMP_FORMAT. More than one means that it is ambiguous. */
    char patterns[TIME_GUESS_MAX_PATTERNS][TIME_GUESS_PATTERN_BYTES];
} time_guess;

/* A number is given as its text. Leave NULLs out. The caller checks whether `scratch` ran out. */
time_guess time_guess_of(const slice *samples, size_t count, arena *scratch);

/* Numbers that fit a unit may be dates too, as 203001310900 is. Gives that pattern, or NULL. */
const char *time_guess_compact_pattern(const slice *samples, size_t count, arena *scratch);

/* The unit in which the number is from 1973 to 2286, or TIME_UNIT_NONE. */
time_unit time_guess_unit(int64_t count);

/* The span of those years in milliseconds. */
#define USUAL_TIME_MIN_MS INT64_C(100000000000)
#define USUAL_TIME_MAX_MS INT64_C(9999999999999)

/* Appends the property that declares a unit or a pattern, as SQL, or else nothing:
 * TIMESTAMP_FORMAT='d/M/yyyy' if the day comes first, or 'M/d/yyyy' if the month does */
void time_guess_append_property(buffer *out, const time_guess *guess);
/* Appends only the patterns, as they stand there. */
void time_guess_append_patterns(buffer *out, const time_guess *guess);
