/* partials.h - A timeline whose entries are timed_accumulators. */
#pragma once

#include "state/accumulator.h"
#include "state/timeline.h"

void partials_save(const timeline *t, const accumulator_layout *layout, buffer *out);
/* The timeline must be empty. */
oriel_status partials_load(timeline *t, const accumulator_layout *layout, wire_reader *in,
                           arena *scratch, oriel_error *err);

void partials_drop_before(timeline *t, const accumulator_layout *layout, int64_t time_ms);
void partials_release(timeline *t, const accumulator_layout *layout);

/* A stored partial's time, which is damage unless it is from `least_ms` to before `end_ms`. */
int64_t partial_take_time(wire_reader *in, int64_t least_ms, int64_t end_ms);
