/* trace.c - Chooses the records to trace, and counts the rest. */
#include "cli/inspect/tracer.h"

#include "base/utf8.h"

enum { LONGEST_KEY_BYTES = 256 };

static hashed_key hashed(slice key) {
    return key_hashed(key, 0);
}

followed_key *tracer_find_key(const tracer *t, slice key) {
    return key_table_find(&t->keys, hashed(key));
}

static oriel_status keep_key_name(tracer *t, slice key, const char **out, oriel_error *err) {
    slice name;
    TRY(name_key(&t->namer, t->subject->node, key, &name, err));
    *out = printable(t->arena, utf8_cut(name, LONGEST_KEY_BYTES));
    return arena_check(t->arena, err);
}

oriel_status tracer_now(tracer *t, const observation *o, moment *out, oriel_error *err) {
    bool has_record = t->hand.is_there && o->stream_time_ms != INT64_MAX;
    buffer name = buffer_in(t->arena);
    append_record_name(&name, &t->namer, o->cause);
    *out = (moment){.number = t->moment_count + (o->stream_time_ms == INT64_MAX),
                    .stream_time_ms = o->stream_time_ms,
                    .name = name.size ? printable(t->arena, buffer_slice(&name)) : "end of input",
                    .time_ms = t->hand.time_ms,
                    .is_traced = has_record && t->hand.traced};
    if (has_record) TRY(keep_key_name(t, buffer_slice(&t->hand.key), &out->key, err));
    return arena_check(t->arena, err);
}

static oriel_status apply_filter(tracer *t, const observation *o, oriel_error *err) {
    const trace_filter *filter = &t->trace->filter;
    t->hand.has_passed = o->time_ms >= filter->from_ms && o->time_ms < filter->to_ms;
    if (!t->hand.has_passed || !filter->key) return ORIEL_OK;
    slice name;
    TRY(name_key(&t->namer, o->node, o->key, &name, err));
    t->hand.has_passed = slice_equal(name, slice_of(filter->key));
    return ORIEL_OK;
}

static oriel_status count_record(tracer *t, const observation *o, oriel_error *err) {
    trace_counts *counts = &t->trace->counts;
    counts->passed += t->hand.has_passed;
    counts->earliest_ms = MIN(counts->earliest_ms, o->time_ms);
    counts->latest_ms = MAX(counts->latest_ms, o->time_ms);
    return counts->records++ ? ORIEL_OK : keep_key_name(t, o->key, &counts->first_key, err);
}

static oriel_status file_under_key(tracer *t, const observation *o, traced_record *r,
                                   oriel_error *err) {
    followed_key *key = tracer_find_key(t, o->key);
    if (!key) {
        key = key_table_add(&t->keys, hashed(o->key), sizeof *key);
        if (!key) return fail_nomem(err);
        key->number = t->keys.count;
    }
    timed_record *entry = timeline_add(&key->records, o->time_ms, sizeof *entry);
    if (!entry) return fail_nomem(err);
    entry->record = r;
    r->key_number = key->number;
    return ORIEL_OK;
}

static oriel_status trace_record(tracer *t, const observation *o, oriel_error *err) {
    traced_record *r;
    TRY(ALLOCATE(t->arena, r, 1, err));
    *r = (traced_record){.last_chance = o->bounds, .closing_ms = o->closing_ms, .side = o->side};
    t->hand.traced = r;
    TRY(tracer_now(t, o, &r->arrival, err));
    TRY(APPEND(t->arena, t->trace->records, t->trace->record_count, r, err));
    TRY(file_under_key(t, o, r, err));
    if (t->subject->kind == WINDOW_HOPPING) tracer_note_closed_hops(t, r);
    return t->subject->window ? ORIEL_OK : tracer_begin_join(t, o, r, err);
}

static bool has_room(const trace *t) {
    return t->record_count < t->filter.limit;
}

/* A name is only to be had now, so it is taken if any record could yet be traced as late. */
static oriel_status follow_clock(tracer *t, const observation *o, oriel_error *err) {
    if (o->stream_time_ms == t->stream_time_ms) return ORIEL_OK;
    t->stream_time_ms = o->stream_time_ms;
    t->clock_setter.size = 0;
    if (!t->hand.traced && has_room(t->trace) && o->stream_time_ms > t->trace->filter.from_ms)
        append_record_name(&t->clock_setter, &t->namer, o->cause);
    TRY(buffer_check(&t->clock_setter, err));
    return tracer_close_due(t, o, err);
}

static void begin_moment(tracer *t) {
    t->moment_count++;
    t->hand = (record_in_hand){.key = t->hand.key, .last_match_ms = INT64_MIN};
    t->hand.key.size = 0;
}

static oriel_status see_time(tracer *t, const observation *o, oriel_error *err) {
    begin_moment(t);
    return follow_clock(t, o, err);
}

static oriel_status see_record(tracer *t, const observation *o, oriel_error *err) {
    begin_moment(t);
    t->hand.is_there = true;
    t->hand.time_ms = o->time_ms;
    buffer_append(&t->hand.key, o->key);
    TRY(buffer_check(&t->hand.key, err));
    TRY(apply_filter(t, o, err));
    TRY(count_record(t, o, err));
    if (t->hand.has_passed && has_room(t->trace)) TRY(trace_record(t, o, err));
    return follow_clock(t, o, err);
}

static oriel_status see_late(tracer *t, const observation *o, oriel_error *err) {
    trace_counts *counts = &t->trace->counts;
    traced_record *r = t->hand.traced;
    counts->late++;
    counts->passed_late += t->hand.has_passed;
    if (r) {
        r->is_late = true;
        if (t->clock_setter.size)
            r->clock_setter = printable(t->arena, buffer_slice(&t->clock_setter));
    } else if (t->hand.has_passed && !counts->first_untraced_late.name) {
        TRY(tracer_now(t, o, &counts->first_untraced_late, err));
    }
    return arena_check(t->arena, err);
}

static oriel_status see(void *context, const observation *o, oriel_error *err) {
    tracer *t = context;
    switch (o->kind) {
    case OBSERVED_RECORD: return see_record(t, o, err);
    case OBSERVED_TIME: return see_time(t, o, err);
    case OBSERVED_LATE: return see_late(t, o, err);
    case OBSERVED_WINDOW: return tracer_see_window(t, o, err);
    case OBSERVED_MATCH: tracer_see_match(t, o); break;
    case OBSERVED_MERGED:
        if (t->hand.traced) window_set_add(&t->hand.traced->replaced, o->bounds);
        break;
    }
    return ORIEL_OK;
}

static oriel_status read_and_conclude(tracer *t, inspection *in, oriel_error *err) {
    TRY(inspection_read(in, (observer){see, t}, err));
    /* Only EMIT FINAL has anything to tell the observer at the end. */
    observation end = {.kind = OBSERVED_TIME, .cause = UINT64_MAX, .stream_time_ms = INT64_MAX};
    if (in->ending == ENDED_WITH_INPUT) TRY(tracer_close_due(t, &end, err));
    tracer_sort_windows(t);
    return ORIEL_OK;
}

static void release(tracer *t) {
    followed_key *key;
    FOR_EACH_PAYLOAD (&t->keys, key) {
        timeline_release(&key->records);
        timeline_release(&key->starts);
    }
    key_table_release(&t->keys);
    buffer_release(&t->hand.key);
    buffer_release(&t->clock_setter);
    namer_release(&t->namer);
}

oriel_status trace_gather(inspection *in, const trace_filter *filter, trace *out,
                          oriel_error *err) {
    *out = (trace){.inspection = in,
                   .filter = *filter,
                   .counts = {.earliest_ms = INT64_MAX, .latest_ms = INT64_MIN}};
    tracer t = {.trace = out,
                .subject = in->subject,
                .arena = &in->run->arena,
                .namer = {.run = in->run},
                .stream_time_ms = INT64_MIN,
                .next_closing_ms = INT64_MAX};
    namer_open(&t.namer);
    oriel_status status = read_and_conclude(&t, in, err);
    release(&t);
    return status;
}
