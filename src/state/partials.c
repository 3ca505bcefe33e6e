/* partials.c - They are stored as a count, and then each one's time and accumulator. */
#include "state/partials.h"

void partials_save(const timeline *t, const accumulator_layout *layout, buffer *out) {
    wire_put_unsigned(out, timeline_count(t));
    const timed_accumulator *entry;
    FOR_EACH_ENTRY_FROM (t, TIMELINE_START, entry) {
        wire_put_signed(out, entry->time_ms);
        accumulator_save(layout, &entry->acc, out);
    }
}

int64_t partial_take_time(wire_reader *in, int64_t least_ms, int64_t end_ms) {
    int64_t time_ms = wire_take_time(in);
    if (time_ms < least_ms || time_ms >= end_ms) wire_reject(in);
    return time_ms;
}

oriel_status partials_load(timeline *t, const accumulator_layout *layout, wire_reader *in,
                           arena *scratch, oriel_error *err) {
    int64_t time_ms = -1;
    for (size_t left = wire_take_count(in); left > 0; left--) {
        time_ms = partial_take_time(in, time_ms + 1, INT64_MAX);
        timed_accumulator *entry = timeline_insert(t, timeline_end(t), time_ms,
                                                   SIZE_WITH_STATES(timed_accumulator, layout));
        if (!entry) return fail_nomem(err);
        TRY(accumulator_load(layout, &entry->acc, in, scratch, err));
    }
    return ORIEL_OK;
}

void partials_drop_before(timeline *t, const accumulator_layout *layout, int64_t time_ms) {
    timed_accumulator *first;
    while ((first = timeline_first(t)) && first->time_ms < time_ms) {
        accumulator_release(layout, &first->acc);
        timeline_remove_first(t);
    }
}

void partials_release(timeline *t, const accumulator_layout *layout) {
    timed_accumulator *entry;
    FOR_EACH_ENTRY_FROM (t, TIMELINE_START, entry) accumulator_release(layout, &entry->acc);
    timeline_release(t);
}
