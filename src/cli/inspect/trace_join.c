/* trace_join.c - Pairs the traced records of a join. Each has a window of its own: the times of the
 * other side that it matches. */
#include "cli/inspect/tracer.h"

/* Every record within its bounds counts as missed until the join says that it matched. Those that
 * a join forgets are the oldest. */
static void expect_matches(const followed_key *key, traced_record *r) {
    const timed_record *entry;
    timeline_cursor first = timeline_seek(&key->records, r->last_chance.start_ms);
    FOR_EACH_ENTRY_FROM (&key->records, first, entry) {
        if (entry->time_ms > r->last_chance.end_ms) break;
        if (entry->record->side == r->side) continue;
        if (r->join.missed_count++ == 0) r->join.missed = entry->record;
    }
}

oriel_status tracer_begin_join(tracer *t, const observation *o, traced_record *r,
                               oriel_error *err) {
    expect_matches(tracer_find_key(t, o->key), r);
    if (o->closing_ms <= o->stream_time_ms) return ORIEL_OK;
    return tracer_add_window(t, o, r, &r->window, err);
}

static void count_for_window(const traced_record *r) {
    if (r->window && !r->window->is_closed) r->window->match_count++;
}

static void add_partner(join_outcome *join, const traced_record *partner) {
    join->missed_count--;
    if (join->partner_count < MOST_LISTED) join->partners[join->partner_count++] = partner;
}

/* The observer gives only the partner's time. Records of one time all match, one after another, so
 * the first of their matches stands for all. */
void tracer_see_match(tracer *t, const observation *o) {
    traced_record *r = t->hand.traced;
    if (r) {
        r->join.match_count++;
        count_for_window(r);
    }
    const followed_key *key = tracer_find_key(t, o->key);
    if (!key || o->time_ms == t->hand.last_match_ms) return;
    t->hand.last_match_ms = o->time_ms;
    const timed_record *entry;
    FOR_EACH_ENTRY_FROM (&key->records, timeline_seek(&key->records, o->time_ms), entry) {
        if (entry->time_ms > o->time_ms) break;
        if (entry->record->side == o->side) continue;
        count_for_window(entry->record);
        if (r) add_partner(&r->join, entry->record);
    }
}
