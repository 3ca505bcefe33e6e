/* rolling.c - Moves the ends of a rolling range. */
#include "state/rolling.h"

#include <stdlib.h>

static size_t entry_size(const accumulator_layout *layout) {
    return SIZE_WITH_STATES(timed_accumulator, layout);
}

static timed_accumulator *taken_at(const rolling *r, const accumulator_layout *layout,
                                   size_t index) {
    return (void *)(r->taken + index * entry_size(layout));
}

static oriel_status make_room(rolling *r, const accumulator_layout *layout, oriel_error *err) {
    if (r->head > 0 && r->head >= r->capacity / 2) {
        r->split -= r->head;
        r->count -= r->head;
        memmove(r->taken, taken_at(r, layout, r->head), r->count * entry_size(layout));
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
        memcpy(taken_at(r, layout, r->count++), next, entry_size(layout));
        timeline_remove(&r->pending, TIMELINE_START);
    }
    return ORIEL_OK;
}

static oriel_status turn_back_into_front(rolling *r, const accumulator_layout *layout,
                                         oriel_error *err) {
    accumulator_clear(layout, &r->back_total);
    r->split = r->count;
    for (size_t later = r->count - 1; later > r->head; later--)
        TRY(accumulator_merge(layout, &taken_at(r, layout, later - 1)->acc,
                              &taken_at(r, layout, later)->acc, err));
    return ORIEL_OK;
}

oriel_status rolling_drop_before(rolling *r, const accumulator_layout *layout, int64_t start_ms,
                                 oriel_error *err) {
    if (r->stragglers.count) stragglers_drop_before(&r->stragglers, layout, start_ms);
    while (r->head < r->count && taken_at(r, layout, r->head)->time_ms < start_ms)
        accumulator_release(layout, &taken_at(r, layout, r->head++)->acc);
    return r->head > r->split ? turn_back_into_front(r, layout, err) : ORIEL_OK;
}

int64_t rolling_first_ms(const rolling *r, const accumulator_layout *layout) {
    int64_t first_ms = r->head < r->count ? taken_at(r, layout, r->head)->time_ms : INT64_MAX;
    return r->stragglers.count ? MIN(first_ms, stragglers_first_ms(&r->stragglers)) : first_ms;
}

int64_t rolling_first_pending_ms(const rolling *r) {
    const timed_accumulator *first = timeline_first(&r->pending);
    return first ? first->time_ms : INT64_MAX;
}

oriel_status rolling_merge_into(rolling *r, const accumulator_layout *layout, accumulator *total,
                                oriel_error *err) {
    if (r->head < r->split)
        TRY(accumulator_merge(layout, total, &taken_at(r, layout, r->head)->acc, err));
    if (r->split < r->count) TRY(accumulator_merge(layout, total, &r->back_total, err));
    return r->stragglers.count ? stragglers_merge_into(&r->stragglers, layout, total, err)
                               : ORIEL_OK;
}

void rolling_release(rolling *r, const accumulator_layout *layout) {
    timed_accumulator *entry;
    FOR_EACH_ENTRY_FROM (&r->pending, TIMELINE_START, entry)
        accumulator_release(layout, &entry->acc);
    timeline_release(&r->pending);
    for (size_t i = r->head; i < r->count; i++)
        accumulator_release(layout, &taken_at(r, layout, i)->acc);
    free(r->taken);
    stragglers_release(&r->stragglers, layout);
    accumulator_release(layout, &r->back_total);
}
