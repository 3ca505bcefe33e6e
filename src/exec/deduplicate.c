/* deduplicate.c - DEDUPLICATE BY: drops a record if one with the same values, at most `within` away
 * in time, has been passed on and is still remembered.
 *
 * A record is remembered until stream time is more than `within` past its own time, or past the
 * stream time at which it came if that is later. So a replay of old records has its duplicates
 * removed too. A duplicate prolongs nothing, and a record with a NULL among its values is none. */
#include "exec/time_marks.h"
#include "state/timer_shelf.h"

typedef struct sighting {
    int64_t time_ms, forgotten_ms;
} sighting;

typedef struct seen_key {
    timer timer;        /* For when all its sightings are forgotten. */
    timeline sightings; /* Of the records that were passed on. */
} seen_key;

typedef struct deduplicate {
    op base;
    stream_clock clock;
    timer_shelf keys; /* Of seen_key. */
} deduplicate;

static oriel_status forget_old_keys(deduplicate *d, oriel_error *err) {
    for (;;) {
        const timer_entry *first;
        TRY(timer_shelf_first_due(&d->keys, d->clock.now_ms, &first, err));
        if (!first) return ORIEL_OK;
        TRY(timer_shelf_remove(&d->keys, first->timer, err));
    }
}

static bool is_duplicate(const deduplicate *d, const seen_key *key, int64_t time_ms) {
    int64_t within_ms = d->base.node->deduplicate.within_ms;
    const sighting *s;
    FOR_EACH_ENTRY_FROM (&key->sightings, timeline_seek(&key->sightings, time_ms - within_ms), s) {
        if (s->time_ms > time_ms + within_ms) break;
        if (s->forgotten_ms > d->clock.now_ms) return true;
    }
    return false;
}

static oriel_status remember(deduplicate *d, seen_key *key, int64_t time_ms, oriel_error *err) {
    const sighting *oldest;
    while ((oldest = timeline_first(&key->sightings)) && oldest->forgotten_ms <= d->clock.now_ms)
        timeline_remove_first(&key->sightings);
    sighting *added = timeline_add(&key->sightings, time_ms, sizeof *added);
    if (!added) return fail_nomem(err);
    added->forgotten_ms = MAX(time_ms, d->clock.now_ms) + d->base.node->deduplicate.within_ms + 1;
    bool lasts_longer =
        key->timer.place && timer_due_ms(&d->keys.timers, &key->timer) >= added->forgotten_ms;
    return lasts_longer ? ORIEL_OK
                        : timer_shelf_set(&d->keys, key, (deadline){added->forgotten_ms, 0}, err);
}

static oriel_status admit(deduplicate *d, hashed_key name, int64_t time_ms, bool *is_first,
                          oriel_error *err) {
    void *key;
    TRY(shelf_find(&d->keys.keys, NULL, name, &key, err));
    *is_first = !key || !is_duplicate(d, key, time_ms);
    if (!*is_first) return ORIEL_OK;
    if (key)
        shelf_touch(&d->keys.keys, key);
    else
        TRY(shelf_add(&d->keys.keys, NULL, name, &key, err));
    return remember(d, key, time_ms, err);
}

static bool has_null(const column_list *columns, const batch *rows, size_t row) {
    for (size_t i = 0; i < columns->count; i++)
        if (value_is_null(rows->columns[columns->indexes[i]][row])) return true;
    return false;
}

static oriel_status deduplicate_push(op *self, const batch *in, oriel_error *err) {
    deduplicate *d = (deduplicate *)self;
    const column_list *key = &self->node->deduplicate.key;
    hashed_key *names;
    batch kept;
    TRY(keys_encode(key, in, self->keeper.seed, &self->scratch, &names, err));
    TRY(op_view(self, in, false, &kept, err));
    FOR_EACH_ROW (in, row) {
        stream_clock_see(&d->clock, in->times_ms[row], self->context->time_limit_ms);
        TRY(forget_old_keys(d, err));
        if (keeper_is_full(&self->keeper)) TRY(keeper_evict(&self->keeper, err));
        bool passes = true;
        if (!(in->flags[row] & ROW_DELETED) && !has_null(key, in, row))
            TRY(admit(d, names[row], in->times_ms[row], &passes, err));
        if (passes) kept.rows[kept.row_count++] = (uint32_t)row;
    }
    if (self->context->keeps_time) TRY(time_marks_weave(self, in, true, NO_COLUMN, &kept, err));
    return op_push(self->next, &kept, err);
}

static void save_key(UNUSED const shelf *s, const void *payload, buffer *out) {
    const timeline *sightings = &((const seen_key *)payload)->sightings;
    wire_put_unsigned(out, timeline_count(sightings));
    const sighting *each;
    FOR_EACH_ENTRY_FROM (sightings, TIMELINE_START, each) {
        wire_put_signed(out, each->time_ms);
        wire_put_signed(out, each->forgotten_ms);
    }
}

static oriel_status load_key(shelf *s, void *payload, deadline due, wire_reader *in,
                             oriel_error *err) {
    seen_key *key = payload;
    for (size_t count = wire_take_count(in); count > 0; count--) {
        int64_t time_ms = wire_take_signed(in);
        if (time_ms < 0 || time_ms > EVENT_TIME_MAX_MS) wire_reject(in);
        TRY(wire_check(in, err));
        sighting *added = timeline_add(&key->sightings, time_ms, sizeof *added);
        if (!added) return fail_nomem(err);
        added->forgotten_ms = wire_take_signed(in);
    }
    return timer_shelf_set((timer_shelf *)s, key, due, err);
}

static void release_key(UNUSED const shelf *s, void *payload) {
    timeline_release(&((seen_key *)payload)->sightings);
}

static oriel_status deduplicate_open(op *self, UNUSED oriel_error *err) {
    static const shelf_class class = {
        .save = save_key,
        .load = load_key,
        .release = release_key,
        .deadline_of = timer_shelf_deadline_of,
        .forget_deadlines = timer_shelf_forget_deadlines,
    };
    deduplicate *d = (deduplicate *)self;
    d->clock = STREAM_CLOCK_START;
    timer_shelf_open(&d->keys, &self->keeper, 'k', &class, sizeof(seen_key));
    return ORIEL_OK;
}

static void deduplicate_save(const op *self, buffer *out) {
    stream_clock_save(&((const deduplicate *)self)->clock, out);
}

static void deduplicate_load(op *self, wire_reader *in) {
    stream_clock_load(&((deduplicate *)self)->clock, in);
}

const op_class deduplicate_class = {
    .size = sizeof(deduplicate),
    .push = deduplicate_push,
    .open = deduplicate_open,
    .save = deduplicate_save,
    .load = deduplicate_load,
};
