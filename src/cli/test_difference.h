/* test_difference.h - What a failed comparison shows under its message. */
#pragma once

#include "base/buffer.h"

/* A zeroed difference is empty, and shows nothing. */
typedef struct difference {
    buffer expected, actual;
} difference;

/* Prints the two sides to standard error, one above the other. */
void difference_print(const difference *d);
void difference_release(difference *d);
