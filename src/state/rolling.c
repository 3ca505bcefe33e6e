/* rolling.c - Moves the ends of a rolling range, and stores it. */
#include "state/rolling.h"

#include "base/held.h"
#include "state/partials.h"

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
    char *taken =
        capacity > r->capacity ? held_resize(r->taken, capacity * entry_size(layout)) : NULL;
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
    const accumulator *first = *total;
    *total = room;
    TRY(accumulator_copy(layout, room, first, err));
    if (has_front && has_back) TRY(accumulator_merge(layout, room, &r->back_total, err));
    return r->stragglers.count ? stragglers_merge_into(&r->stragglers, layout, room, err)
                               : ORIEL_OK;
}

static void save_entry(const timed_accumulator *entry, const accumulator_layout *layout,
                       buffer *out) {
    wire_put_signed(out, entry->time_ms);
    accumulator_save(layout, &entry->acc, out);
}

void rolling_save(const rolling *r, const accumulator_layout *layout, buffer *out) {
    wire_put_signed(out, r->frontier_ms);
    partials_save(&r->pending, layout, out);
    wire_put_unsigned(out, r->count - r->head);
    wire_put_unsigned(out, r->split - r->head);
    for (size_t i = r->head; i < r->count; i++)
        save_entry(rolling_taken(r, layout, i), layout, out);
    accumulator_save(layout, &r->back_total, out);
    wire_put_unsigned(out, r->stragglers.count);
    for (size_t i = 0; i < r->stragglers.count; i++)
        save_entry(stragglers_at(&r->stragglers, layout, i), layout, out);
}

static oriel_status load_taken(rolling *r, const accumulator_layout *layout, wire_reader *in,
                               arena *scratch, oriel_error *err) {
    size_t count = wire_take_count(in), split = wire_take_count(in);
    int64_t time_ms = -1;
    if (split > count) return wire_fail_damaged(err);
    r->split = (uint32_t)split;
    while (r->count < count) {
        if (r->count == r->capacity) TRY(make_room(r, layout, err));
        timed_accumulator *entry = rolling_taken(r, layout, r->count++);
        zero_words(entry, entry_size(layout));
        entry->time_ms = time_ms = partial_take_time(in, time_ms + 1, r->frontier_ms);
        TRY(accumulator_load(layout, &entry->acc, in, scratch, err));
    }
    return accumulator_load(layout, &r->back_total, in, scratch, err);
}

oriel_status rolling_load(rolling *r, const accumulator_layout *layout, wire_reader *in,
                          arena *scratch, oriel_error *err) {
    r->frontier_ms = wire_take_clock_time(in);
    TRY(partials_load(&r->pending, layout, in, scratch, err));
    if (rolling_first_pending_ms(r) < r->frontier_ms) return wire_fail_damaged(err);
    TRY(load_taken(r, layout, in, scratch, err));
    for (size_t left = wire_take_count(in); left > 0; left--) {
        int64_t time_ms = partial_take_time(in, 0, r->frontier_ms);
        accumulator *acc = stragglers_add(&r->stragglers, layout, time_ms);
        TRY(acc ? accumulator_load(layout, acc, in, scratch, err) : fail_nomem(err));
    }
    return ORIEL_OK;
}

void rolling_release(rolling *r, const accumulator_layout *layout) {
    partials_release(&r->pending, layout);
    for (size_t i = r->head; i < r->count; i++)
        accumulator_release(layout, &rolling_taken(r, layout, i)->acc);
    held_free(r->taken);
    stragglers_release(&r->stragglers, layout);
    accumulator_release(layout, &r->back_total);
}
