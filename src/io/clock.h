/* clock.h - The two clocks. No task reads them: the runtime hands it the time. */
#pragma once

#include <time.h>

#include "base/calendar.h"

static inline int64_t clock_ms(clockid_t which) {
    enum { NS_PER_MS = 1000000 };
    struct timespec now;
    clock_gettime(which, &now);
    return now.tv_sec * MS_PER_SECOND + now.tv_nsec / NS_PER_MS;
}

static inline int64_t wall_clock_ms(void) {
    return clock_ms(CLOCK_REALTIME);
}

/* Only goes forward, so it is the one for measuring. Safe in a signal handler. */
static inline int64_t monotonic_ms(void) {
    return clock_ms(CLOCK_MONOTONIC);
}
