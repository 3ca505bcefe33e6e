/* trace_windows.c - Finds the windows that took the traced records, and what closed each.
 *
 * A window is known to exist once it gives a row: under EMIT CHANGES at every change, and under
 * EMIT FINAL only as it closes. It took the records of its key that lie within its bounds and
 * arrived before it closed. A session is the exception: it can grow back over the time of a record
 * that was dropped, or whose own session has closed. */
#include <stdlib.h>

#include "cli/inspect/tracer.h"

enum { WINDOWS_PER_RECORD = 2, LEAST_WINDOW_LIMIT = 60 };

void window_set_add(window_set *set, window_bounds bounds) {
    if (set->count == 0 || bounds.start_ms > set->newest.start_ms) set->newest = bounds;
    size_t place = MIN(set->count, MOST_LISTED);
    for (; place > 0 && bounds.start_ms < set->oldest[place - 1].start_ms; place--)
        if (place < MOST_LISTED) set->oldest[place] = set->oldest[place - 1];
    if (place < MOST_LISTED) set->oldest[place] = bounds;
    set->count++;
}

static int64_t last_time_ms(const subject *s, window_bounds bounds) {
    return window_has_grid(s->kind) ? bounds.end_ms - 1 : bounds.end_ms;
}

static bool came_in_time(const traced_record *r, int64_t closing_ms) {
    return !r->is_late && r->arrival.stream_time_ms < closing_ms;
}

bool window_took(const trace *t, const traced_window *w, const traced_record *r) {
    const subject *s = t->inspection->subject;
    if (!s->window || s->kind == WINDOW_SESSION) return r->window == w;
    int64_t time_ms = r->arrival.time_ms;
    return r->key_number == w->first->key_number && came_in_time(r, w->closing_ms) &&
           time_ms >= w->bounds.start_ms && time_ms <= last_time_ms(s, w->bounds);
}

void tracer_note_closed_hops(const tracer *t, traced_record *r) {
    const window_plan *plan_of_window = t->subject->window;
    int64_t start_ms = window_first_start_ms(plan_of_window, r->arrival.time_ms);
    while (start_ms <= r->arrival.time_ms) {
        int64_t end_ms = window_end_ms(plan_of_window, start_ms);
        if (window_closing_ms(plan_of_window, end_ms) > r->arrival.stream_time_ms) break;
        window_set_add(&r->closed, (window_bounds){start_ms, end_ms});
        start_ms = window_next_start_ms(plan_of_window, start_ms);
    }
}

static oriel_status close_if_due(tracer *t, const observation *o, traced_window *w,
                                 oriel_error *err) {
    if (w->closing_ms > o->stream_time_ms) {
        t->next_closing_ms = MIN(t->next_closing_ms, w->closing_ms);
        return ORIEL_OK;
    }
    w->is_closed = true;
    return tracer_now(t, o, &w->closer, err);
}

oriel_status tracer_close_due(tracer *t, const observation *o, oriel_error *err) {
    if (o->stream_time_ms < t->next_closing_ms) return ORIEL_OK;
    t->next_closing_ms = INT64_MAX;
    for (size_t i = 0; i < t->trace->window_count; i++)
        if (!t->trace->windows[i]->is_closed) TRY(close_if_due(t, o, t->trace->windows[i], err));
    return ORIEL_OK;
}

oriel_status tracer_add_window(tracer *t, const observation *o, const traced_record *r,
                               traced_window **out, oriel_error *err) {
    TRY(ALLOCATE(t->arena, *out, 1, err));
    **out = (traced_window){.first = r, .bounds = o->bounds, .closing_ms = o->closing_ms};
    TRY(APPEND(t->arena, t->trace->windows, t->trace->window_count, *out, err));
    return close_if_due(t, o, *out, err);
}

/* Makes `r` a member of *joined, which is the observed one, or NULL if that has none so far. */
static oriel_status join_session(tracer *t, const observation *o, traced_record *r,
                                 traced_window **joined, oriel_error *err) {
    if (!*joined) *joined = r->window;
    if (!*joined) TRY(tracer_add_window(t, o, r, joined, err));
    if (!r->window)
        window_set_add(&r->taken_by, o->bounds);
    else if (r->window != *joined)
        r->window->is_merged = true;
    r->window = *joined;
    (*joined)->bounds = o->bounds;
    (*joined)->closing_ms = o->closing_ms;
    return ORIEL_OK;
}

static oriel_status see_session(tracer *t, const observation *o, const followed_key *key,
                                oriel_error *err) {
    traced_window *joined = NULL;
    const timed_record *entry;
    FOR_EACH_ENTRY_FROM (&key->records, timeline_seek(&key->records, o->bounds.start_ms), entry) {
        if (entry->time_ms > o->bounds.end_ms) break;
        traced_record *r = entry->record;
        bool is_free = !r->window || !r->window->is_closed;
        if (is_free && came_in_time(r, o->closing_ms)) TRY(join_session(t, o, r, &joined, err));
    }
    return ORIEL_OK;
}

/* Tells every record that the window took. Returns one of them, or NULL. */
static const traced_record *tell_records(const tracer *t, const observation *o,
                                         const followed_key *key) {
    const traced_record *taken = NULL;
    const timed_record *entry;
    FOR_EACH_ENTRY_FROM (&key->records, timeline_seek(&key->records, o->bounds.start_ms), entry) {
        if (entry->time_ms > last_time_ms(t->subject, o->bounds)) break;
        if (!came_in_time(entry->record, o->closing_ms)) continue;
        window_set_add(&entry->record->taken_by, o->bounds);
        taken = entry->record;
    }
    return taken;
}

static oriel_status see_new_window(tracer *t, const observation *o, followed_key *key,
                                   oriel_error *err) {
    const traced_record *taken = tell_records(t, o, key);
    if (!taken) return ORIEL_OK;
    bool will_return = !t->subject->window->is_final;
    if (will_return && !timeline_add(&key->starts, o->bounds.start_ms, sizeof(int64_t)))
        return fail_nomem(err);

    traced_window *kept;
    size_t limit = MAX(WINDOWS_PER_RECORD * t->trace->filter.limit, LEAST_WINDOW_LIMIT);
    if (t->trace->window_count < limit) return tracer_add_window(t, o, taken, &kept, err);
    t->trace->counts.windows_left_out++;
    return ORIEL_OK;
}

static bool is_known(const followed_key *key, int64_t start_ms) {
    const int64_t *found = timeline_at(&key->starts, timeline_seek(&key->starts, start_ms));
    return found && *found == start_ms;
}

oriel_status tracer_see_window(tracer *t, const observation *o, oriel_error *err) {
    followed_key *key = tracer_find_key(t, o->key);
    if (!key) return ORIEL_OK;
    if (t->subject->kind == WINDOW_SESSION) return see_session(t, o, key, err);
    if (!is_known(key, o->bounds.start_ms)) return see_new_window(t, o, key, err);
    if (t->hand.traced) window_set_add(&t->hand.traced->taken_by, o->bounds);
    return ORIEL_OK;
}

static uint64_t closing_moment(const traced_window *w) {
    return w->is_closed ? w->closer.number : UINT64_MAX;
}

static int compare_windows(const void *left, const void *right) {
    const traced_window *a = *(traced_window *const *)left, *b = *(traced_window *const *)right;
    int order = COMPARE(closing_moment(a), closing_moment(b));
    if (!order) order = COMPARE(a->closing_ms, b->closing_ms);
    if (!order) order = COMPARE(a->bounds.start_ms, b->bounds.start_ms);
    if (!order) order = strcmp(a->first->arrival.key, b->first->arrival.key);
    return order ? order : COMPARE(a->first->arrival.number, b->first->arrival.number);
}

void tracer_sort_windows(tracer *t) {
    traced_window **windows = t->trace->windows;
    size_t count = 0;
    for (size_t i = 0; i < t->trace->window_count; i++)
        if (!windows[i]->is_merged) windows[count++] = windows[i];
    t->trace->window_count = count;
    if (count) qsort(windows, count, sizeof(traced_window *), compare_windows);
}
