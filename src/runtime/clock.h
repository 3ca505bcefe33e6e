/* clock.h - The wall clock. Only the runtime reads it, and hands the time to tasks. */
#pragma once

#include <time.h>

#include "base/calendar.h"

static inline int64_t wall_clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * MS_PER_SECOND + now.tv_nsec / 1000000;
}
