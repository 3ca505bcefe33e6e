/* clock.h - Time that only goes forward, for measuring. Safe in a signal handler. */
#pragma once

#include <time.h>

#include "base/calendar.h"

static inline int64_t monotonic_ms(void) {
    enum { NS_PER_MS = 1000000 };
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * MS_PER_SECOND + now.tv_nsec / NS_PER_MS;
}
