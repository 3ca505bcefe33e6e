/* stream_clock.h - An operator's stream time: the largest timestamp so far, up to the task's limit.
 * Records that are ahead of the limit are kept like any others, and move time once it rises. */
#pragma once

#include "exec/time_jump.h"

typedef struct stream_clock {
    int64_t now_ms;
    int64_t latest_ms;
} stream_clock;

#define STREAM_CLOCK_START ((stream_clock){-1, -1})
#define STREAM_CLOCK_END ((stream_clock){INT64_MAX, INT64_MAX})

/* Returns whether time moved. */
static inline bool stream_clock_catch_up(stream_clock *c, int64_t limit_ms) {
    int64_t before_ms = c->now_ms;
    c->now_ms = MAX(c->now_ms, MIN(c->latest_ms, limit_ms));
    return c->now_ms > before_ms;
}

static inline void stream_clock_see(stream_clock *c, int64_t time_ms, int64_t limit_ms) {
    c->latest_ms = MAX(c->latest_ms, time_ms);
    stream_clock_catch_up(c, limit_ms);
}

static inline void stream_clock_save(const stream_clock *c, buffer *out) {
    wire_put_signed(out, c->now_ms);
    wire_put_signed(out, c->latest_ms);
}

static inline void stream_clock_load(stream_clock *c, wire_reader *in) {
    c->now_ms = wire_take_clock_time(in);
    c->latest_ms = wire_take_clock_time(in);
    bool has_ended = c->latest_ms == INT64_MAX;
    if (has_ended ? c->now_ms != INT64_MAX : c->now_ms > c->latest_ms) wire_reject(in);
}
