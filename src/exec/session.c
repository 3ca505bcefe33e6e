/* session.c - Session windows: for each key, its open sessions in order.
 *
 * A session [start, end] is closed once stream time > end + gap + grace. Open sessions of one key
 * are more than the gap apart, so a record touches at most two. A session's end is its latest
 * timestamp. A key's timer follows its oldest session, but lazily: when that session grows the
 * timer stays early, and is put right when it fires. */
#include "exec/timed_keys.h"
#include "state/partials.h"

typedef struct session_key {
    timer timer;
    timeline sessions; /* Of timed_accumulator, by start. */
} session_key;

typedef timed_accumulator session;

static window_bounds bounds_of(const session *s) {
    return (window_bounds){s->time_ms, s->acc.latest_ms};
}

static int64_t closing_ms(const aggregator *a, int64_t end_ms) {
    return end_ms + a->window.size_ms + a->window.grace_ms + 1;
}

/* Sessions that end together leave in order of their starts. */
static oriel_status follow_oldest(timed_keys *k, session_key *state, oriel_error *err) {
    const session *oldest = timeline_first(&state->sessions);
    if (!oldest) return timer_shelf_remove(&k->states, state, err);
    deadline due = {closing_ms(&k->base, oldest->acc.latest_ms), (uint64_t)oldest->time_ms};
    return timed_keys_set(k, state, due, err);
}

static oriel_status emit_deleted(aggregator *a, slice key, const session *s, oriel_error *err) {
    TRY(aggregator_emit_old(a, key, bounds_of(s), &s->acc, err));
    return aggregator_emit(a, key, bounds_of(s), &s->acc, ROW_DELETED, err);
}

/* Kafka Streams deletes every session that a record touches, even one whose bounds stay, unless
 * the result is the record's own single point. */
static oriel_status emit_replaced(aggregator *a, const keyed_row *event, const session *first,
                                  const session *second, oriel_error *err) {
    slice key = event->key.bytes;
    int64_t time_ms = event->row.time_ms;
    if (!second && first->time_ms == time_ms && first->acc.latest_ms == time_ms)
        return aggregator_emit_old(a, key, bounds_of(first), &first->acc, err);
    TRY(emit_deleted(a, key, first, err));
    return second ? emit_deleted(a, key, second, err) : ORIEL_OK;
}

static inline oriel_status add_record(aggregator *a, session *s, const keyed_row *event,
                                      oriel_error *err) {
    s->time_ms = MIN(s->time_ms, event->row.time_ms);
    TRY(accumulator_add(&a->layout, &s->acc, &event->row, err));
    return a->window.is_final ? ORIEL_OK
                              : aggregator_emit(a, event->key.bytes, bounds_of(s), &s->acc, 0, err);
}

/* `at` is the last session that the record touches. The one before may be touched too. */
static oriel_status join_sessions(aggregator *a, timeline *sessions, timeline_cursor at,
                                  const keyed_row *event, oriel_error *err) {
    session *later = timeline_at(sessions, at);
    timeline_cursor before = at;
    session *earlier = timeline_back(sessions, &before) ? timeline_at(sessions, before) : NULL;
    if (!earlier || earlier->acc.latest_ms + a->window.size_ms < event->row.time_ms) {
        if (!a->window.is_final) TRY(emit_replaced(a, event, later, NULL, err));
        return add_record(a, later, event, err);
    }
    if (!a->window.is_final) TRY(emit_replaced(a, event, earlier, later, err));
    TRY(accumulator_merge_sessions(&a->layout, &earlier->acc, &later->acc, err));
    accumulator_release(&a->layout, &later->acc);
    timeline_remove(sessions, at);
    return add_record(a, timeline_at(sessions, before), event, err);
}

static NEVER_INLINE oriel_status place_record(timed_keys *k, session_key *state,
                                              const keyed_row *event, oriel_error *err) {
    aggregator *a = &k->base;
    int64_t time_ms = event->row.time_ms, gap_ms = a->window.size_ms;
    timeline *sessions = &state->sessions;
    const session *oldest = timeline_first(sessions);
    bool moves_oldest = !oldest || time_ms < oldest->time_ms;
    timeline_cursor after = timeline_seek(sessions, time_ms + gap_ms + 1), at = after;
    const session *nearest = timeline_back(sessions, &at) ? timeline_at(sessions, at) : NULL;
    if (nearest && nearest->acc.latest_ms + gap_ms >= time_ms) {
        TRY(join_sessions(a, sessions, at, event, err));
    } else if (closing_ms(a, time_ms) <= a->clock.now_ms) {
        TRY(aggregator_turn_away(a, event, err));
    } else {
        session *s =
            timeline_insert(sessions, after, time_ms, SIZE_WITH_STATES(session, &a->layout));
        if (!s) return fail_nomem(err);
        TRY(add_record(a, s, event, err));
    }
    return moves_oldest ? follow_oldest(k, state, err) : ORIEL_OK;
}

static inline oriel_status accept(aggregator *a, const keyed_row *event, oriel_error *err) {
    timed_keys *k = (timed_keys *)a;
    shelf_claim claim;
    TRY(shelf_change(&k->states.keys, NULL, event->key, &claim, err));
    session_key *state = claim.payload;
    session *newest = timeline_last(&state->sessions);
    int64_t time_ms = event->row.time_ms;
    bool only_extends = newest && time_ms >= newest->time_ms &&
                        time_ms <= newest->acc.latest_ms + a->window.size_ms;
    if (only_extends && a->window.is_final)
        return accumulator_add(&a->layout, &newest->acc, &event->row, err);
    return place_record(k, state, event, err);
}

static oriel_status close_oldest(timed_keys *k, void *due, int64_t due_ms, oriel_error *err) {
    aggregator *a = &k->base;
    session_key *state = due;
    session *oldest = timeline_first(&state->sessions);
    if (closing_ms(a, oldest->acc.latest_ms) == due_ms) {
        if (a->window.is_final)
            TRY(aggregator_emit(a, key_of(state).bytes, bounds_of(oldest), &oldest->acc, 0, err));
        accumulator_release(&a->layout, &oldest->acc);
        timeline_remove_first(&state->sessions);
    }
    return follow_oldest(k, state, err);
}

static void save_key(const shelf *s, const void *state, buffer *out) {
    partials_save(&((const session_key *)state)->sessions, timed_keys_layout(s), out);
}

static oriel_status load_key(shelf *s, void *payload, deadline due, wire_reader *in,
                             oriel_error *err) {
    session_key *state = payload;
    TRY(partials_load(&state->sessions, timed_keys_layout(s), in, &s->keeper->scratch, err));
    if (timeline_is_empty(&state->sessions)) wire_reject(in);
    return timer_shelf_set((timer_shelf *)s, state, due, err);
}

static void release_key(const shelf *s, void *state) {
    partials_release(&((session_key *)state)->sessions, timed_keys_layout(s));
}

static size_t count_windows(UNUSED const shelf *s, const void *state) {
    return timeline_count(&((const session_key *)state)->sessions);
}

static oriel_status session_open(op *self, oriel_error *err) {
    static const shelf_class class = {
        .save = save_key,
        .load = load_key,
        .release = release_key,
        .deadline_of = timer_shelf_deadline_of,
        .forget_deadlines = timer_shelf_forget_deadlines,
        .count_windows = count_windows,
    };
    return timed_keys_open(self, close_oldest, &class, sizeof(session_key), err);
}

static oriel_status session_push(op *self, const batch *in, oriel_error *err) {
    return aggregator_push(self, in, (intake){.accept = accept}, err);
}

const op_class session_class = {
    .size = sizeof(timed_keys),
    .push = session_push,
    .open = session_open,
    AGGREGATOR_METHODS,
};
