/* doubt.h - Something in a file that was read in one way, and may have been meant in another. */
#pragma once

#include <stddef.h>

typedef enum doubt_kind {
    DOUBT_NULL_MARK,
    DOUBT_EMPTY_ROW,
    DOUBT_CUT_NUMBER,
    DOUBT_COUNT,
} doubt_kind;

typedef struct doubt {
    const char *text; /* NULL if there is none. */
    size_t place;
    const char *spot; /* In a payload, from one who cannot know the place. Else NULL. */
} doubt;
