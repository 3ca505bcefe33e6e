/* rolling.c - Moves the ends of a rolling range. */
#include "state/rolling.h"

#include <stdlib.h>

static size_t entry_size(const accumulator_layout *layout) {
    return SIZE_WITH_STATES(timed_accumulator, layout);
}

static oriel_status make_room(rolling *r, const accumulator_layout *layout, oriel_error *err) {
    if (r->head > 0 && r->head >= r->capacity / 2) {
        r->split -= r->head;
        r->count -= r->head;
        memmove(r->taken, rolling_taken(r, layout, r->head), r->count * entry_size(layout));
        r->head = 0;
        return ORIEL_OK;
    }
    uint32_t capacity = MAX(r->capacity * 2, 1U);
    char *taken = capacity > r->capacity ? realloc(r->taken, capacity * entry_size(layout)) : NULL;
    if (!taken) return fail_nomem(err);
    r->taken = taken;
    r->capacity = capacity;
    return ORIEL_OK;
}

oriel_status rolling_extend(rolling *r, const accumulator_layout *layout, int64_t end_ms,
                            oriel_error *err) {
    r->frontier_ms = end_ms;
    const timed_accumulator *next;
    while ((next = timeline_first(&r->pending)) && next->time_ms < end_ms) {
        if (r->count == r->capacity) TRY(make_room(r, layout, err));
        TRY(accumulator_merge(layout, &r->back_total, &next->acc, err));
        copy_words(rolling_taken(r, layout, r->count++), next, entry_size(layout));
        timeline_remove_first(&r->pending);
    }
    return ORIEL_OK;
}

static oriel_status turn_back_into_front(rolling *r, const accumulator_layout *layout,
                                         oriel_error *err) {
    accumulator_clear(layout, &r->back_total);
    r->split = r->count;
    for (size_t later = r->count - 1; later > r->head; later--)
        TRY(accumulator_merge(layout, &rolling_taken(r, layout, later - 1)->acc,
                              &rolling_taken(r, layout, later)->acc, err));
    return ORIEL_OK;
}

oriel_status rolling_drop_before(rolling *r, const accumulator_layout *layout, int64_t start_ms,
                                 oriel_error *err) {
    if (r->stragglers.count) stragglers_drop_before(&r->stragglers, layout, start_ms);
    while (r->head < r->count && rolling_taken(r, layout, r->head)->time_ms < start_ms)
        accumulator_release(layout, &rolling_taken(r, layout, r->head++)->acc);
    return r->head > r->split ? turn_back_into_front(r, layout, err) : ORIEL_OK;
}

oriel_status rolling_total(rolling *r, const accumulator_layout *layout, accumulator *room,
                           const accumulator **total, oriel_error *err) {
    bool has_front = r->head < r->split, has_back = r->split < r->count;
    *total = has_front ? &rolling_taken(r, layout, r->head)->acc : &r->back_total;
    if (!(has_front && has_back) && r->stragglers.count == 0) return ORIEL_OK;
    TRY(accumulator_copy(layout, room, *total, err));
    *total = room;
    if (has_front && has_back) TRY(accumulator_merge(layout, room, &r->back_total, err));
    return r->stragglers.count ? stragglers_merge_into(&r->stragglers, layout, room, err)
                               : ORIEL_OK;
}

void rolling_release(rolling *r, const accumulator_layout *layout) {
    timed_accumulator *entry;
    FOR_EACH_ENTRY_FROM (&r->pending, TIMELINE_START, entry)
        accumulator_release(layout, &entry->acc);
    timeline_release(&r->pending);
    for (size_t i = r->head; i < r->count; i++)
        accumulator_release(layout, &rolling_taken(r, layout, i)->acc);
    free(r->taken);
    stragglers_release(&r->stragglers, layout);
    accumulator_release(layout, &r->back_total);
}
