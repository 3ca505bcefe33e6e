/* stream_join.c - Joins two streams within a window: for each key and side, rows in order of time.
 *
 * Records of equal key match when left.t - before <= right.t <= left.t + after. No record is
 * refused for being late, but a side forgets the rows that are before + after + grace or more
 * behind its own latest. On a side that pads, a row with no match waits until none can come, and is
 * then given with NULLs. */
#include <stdlib.h>

#include "exec/join.h"
#include "state/timeline.h"
#include "state/timer_queue.h"

/* A row that is waiting to be padded. It has its own copy, as it can outlast the stored row. */
typedef struct waiter {
    timer timer;
    kept_row *row;
    uint64_t arrival;
    unsigned holders; /* The queue, while the timer is set, and the stored row. */
    size_t key_size;
    char key[];
} waiter;

/* What follows each kept_row in a key's timelines. */
typedef struct row_extras {
    char *block; /* What the row's values point to. */
    waiter *waiter;
} row_extras;

typedef struct join_key {
    timeline rows[2]; /* Of kept_row and row_extras. */
} join_key;

/* Says that one row of a key is to go once `time_ms`, its side's latest when it came, is forgotten.
 */
typedef struct expiry {
    int64_t time_ms;
    join_key *key;
} expiry;

typedef struct stream_side {
    int64_t reach_ms; /* How far after a row its matches can be. */
    int64_t latest_ms;
    timeline expiries;
    timer_queue waiters; /* Each due at its row's own timestamp. */
} stream_side;

typedef struct stream_join {
    join base;
    key_table keys; /* Of join_key. */
    stream_side sides[2];
    int64_t stream_ms;
    int64_t retention_ms;
    uint64_t arrivals;
} stream_join;

static const join_plan *plan_of(const stream_join *s) {
    return &s->base.base.node->join;
}

static row_extras *extras_of(const stream_join *s, join_side side, kept_row *row) {
    return (void *)((char *)row + row_size(&s->base.inputs[side].shape));
}

static int compare_waiters(const timer *left, const timer *right) {
    const waiter *a = (const waiter *)left, *b = (const waiter *)right;
    int order = slice_compare((slice){a->key, a->key_size}, (slice){b->key, b->key_size});
    return order ? order : COMPARE(a->arrival, b->arrival);
}

static void let_go(waiter *w) {
    if (w && --w->holders == 0) free(w);
}

static void stop_waiting(stream_side *side, waiter *w) {
    timer_cancel(&side->waiters, &w->timer);
    free(w->row);
    w->row = NULL;
    let_go(w);
}

static oriel_status start_waiting(stream_join *s, const join_row *in, kept_row *stored,
                                  oriel_error *err) {
    slice key = in->key.bytes;
    waiter *w = malloc(sizeof *w + key.size);
    if (!w) return fail_nomem(err);
    *w = (waiter){.arrival = s->arrivals++, .holders = 1, .key_size = key.size};
    memcpy(w->key, key.data, key.size);
    w->row = row_keep(&s->base.inputs[in->side].shape, in->row);
    timer_queue *queue = &s->sides[in->side].waiters;
    if (!w->row ||
        timer_set(queue, &w->timer, in->row->time_ms, key_prefix(key), err) != ORIEL_OK) {
        stop_waiting(&s->sides[in->side], w);
        return fail_nomem(err);
    }
    if (stored) {
        extras_of(s, in->side, stored)->waiter = w;
        w->holders++;
    }
    return ORIEL_OK;
}

static bool is_overdue(const stream_join *s, join_side side, int64_t time_ms) {
    return time_ms + s->sides[side].reach_ms + plan_of(s)->grace_ms < s->stream_ms;
}

static waiter *first_overdue(const stream_join *s, join_side side) {
    const timer_entry *first = timer_queue_first(&s->sides[side].waiters);
    return first && is_overdue(s, side, first->due_ms) ? (waiter *)first->timer : NULL;
}

/* Oldest first, and the right side before the left. */
static oriel_status pad_overdue(stream_join *s, oriel_error *err) {
    for (;;) {
        waiter *left = first_overdue(s, SIDE_LEFT), *right = first_overdue(s, SIDE_RIGHT);
        bool takes_right = right && (!left || right->row->time_ms <= left->row->time_ms);
        waiter *w = takes_right ? right : left;
        if (!w) return ORIEL_OK;
        join_side side = takes_right ? SIDE_RIGHT : SIDE_LEFT;
        TRY(join_emit(&s->base, side, w->row, NULL, w->row->time_ms, 0, err));
        stop_waiting(&s->sides[side], w);
    }
}

static int64_t forgotten_up_to_ms(const stream_join *s, join_side side) {
    return s->sides[side].latest_ms - s->retention_ms;
}

static oriel_status emit_matches(stream_join *s, const join_key *key, const join_row *in,
                                 bool *matched, oriel_error *err) {
    join_side side = other_side(in->side);
    const timeline *others = &key->rows[side];
    int64_t time_ms = in->row->time_ms;
    int64_t from_ms = MAX(time_ms - s->sides[side].reach_ms, forgotten_up_to_ms(s, side) + 1);
    kept_row *other;
    FOR_EACH_ENTRY_FROM (others, timeline_seek(others, from_ms), other) {
        if (other->time_ms > time_ms + s->sides[in->side].reach_ms) break;
        *matched = true;
        waiter *w = extras_of(s, side, other)->waiter;
        if (w && w->row) stop_waiting(&s->sides[side], w);
        TRY(join_emit(&s->base, in->side, in->row, other, MAX(time_ms, other->time_ms), 0, err));
    }
    return ORIEL_OK;
}

static void release_row(const stream_join *s, join_side side, kept_row *stored) {
    row_extras *extras = extras_of(s, side, stored);
    if (extras->block) free(extras->block);
    let_go(extras->waiter);
}

/* What expires has not been touched for a long time, so it is fetched ahead, a pointer at a time.
 */
static void prefetch_expiries(const stream_join *s, join_side side) {
    enum { ENTRY_LOOKAHEAD = 16, KEY_LOOKAHEAD = 8, ROW_LOOKAHEAD = 4 };
    const timeline *expiries = &s->sides[side].expiries;
    prefetch_span(timeline_near_start(expiries, ENTRY_LOOKAHEAD), 1);
    const expiry *soon = timeline_near_start(expiries, KEY_LOOKAHEAD);
    if (soon) prefetch_span((const key_entry *)soon->key - 1, 2);
    soon = timeline_near_start(expiries, ROW_LOOKAHEAD);
    if (!soon) return;
    prefetch_span(timeline_first(&soon->key->rows[side]), 2);
    key_table_prefetch_slot(&s->keys, key_of(soon->key).hash);
}

/* An expiry need not name its own row: the key's oldest is forgotten too. */
static void forget_old_rows(stream_join *s, join_side side) {
    timeline *expiries = &s->sides[side].expiries;
    const expiry *due;
    while ((due = timeline_first(expiries)) && due->time_ms <= forgotten_up_to_ms(s, side)) {
        join_key *key = due->key;
        timeline_remove_first(expiries);
        prefetch_expiries(s, side);
        release_row(s, side, timeline_first(&key->rows[side]));
        timeline_remove_first(&key->rows[side]);
        if (!timeline_is_empty(&key->rows[SIDE_LEFT]) || !timeline_is_empty(&key->rows[SIDE_RIGHT]))
            continue;
        timeline_release(&key->rows[SIDE_LEFT]);
        timeline_release(&key->rows[SIDE_RIGHT]);
        key_table_remove(&s->keys, key);
    }
}

/* `key` is NULL if it is new. Leaves *out NULL for a row that is forgotten already. */
static oriel_status store(stream_join *s, join_key *key, const join_row *in, kept_row **out,
                          oriel_error *err) {
    stream_side *side = &s->sides[in->side];
    int64_t time_ms = in->row->time_ms;
    side->latest_ms = MAX(side->latest_ms, time_ms);
    if (time_ms <= forgotten_up_to_ms(s, in->side)) return ORIEL_OK;
    if (!key) key = key_table_add(&s->keys, in->key, sizeof *key);
    if (!key) return fail_nomem(err);
    const row_shape *shape = &s->base.inputs[in->side].shape;
    *out = timeline_add(&key->rows[in->side], time_ms, row_size(shape) + sizeof(row_extras));
    if (!*out) return fail_nomem(err);
    TRY(row_keep_in(shape, in->row, *out, &extras_of(s, in->side, *out)->block, err));
    expiry *e = timeline_add(&side->expiries, side->latest_ms, sizeof *e);
    if (!e) return fail_nomem(err);
    e->key = key;
    return ORIEL_OK;
}

static oriel_status take_unmatched(stream_join *s, const join_row *in, kept_row *stored,
                                   oriel_error *err) {
    int64_t time_ms = in->row->time_ms;
    if (!join_pads(plan_of(s)->kind, in->side)) {
        /* It is late if its window and grace are over, since its matches may be forgotten. */
        s->base.base.context->options.counts->late_records += is_overdue(s, in->side, time_ms);
        return ORIEL_OK;
    }
    if (plan_of(s)->pads_eagerly || time_ms + s->sides[in->side].reach_ms < s->stream_ms)
        return join_emit(&s->base, in->side, in->row, NULL, time_ms, 0, err);
    return start_waiting(s, in, stored, err);
}

static oriel_status take(join *j, const join_row *in, oriel_error *err) {
    stream_join *s = (stream_join *)j;
    s->stream_ms = MAX(s->stream_ms, in->row->time_ms);
    if (in->flags & ROW_DELETED) return ORIEL_OK;
    if (in->flags & ROW_NO_KEY) return join_take_keyless(j, in, err);
    if (in->row->time_ms == s->stream_ms) TRY(pad_overdue(s, err));

    if (in->coming_key) key_table_prefetch_slot(&s->keys, in->coming_key->hash);
    join_key *key = key_table_find(&s->keys, in->key);
    kept_row *stored = NULL;
    bool matched = false;
    if (key) TRY(emit_matches(s, key, in, &matched, err));
    TRY(store(s, key, in, &stored, err));
    if (!matched) TRY(take_unmatched(s, in, stored, err));

    forget_old_rows(s, in->side);
    return ORIEL_OK;
}

/* A RIGHT join is a LEFT one with the streams exchanged, and ksqlDB leaves the bounds in place. */
static oriel_status stream_join_open(op *self, oriel_error *err) {
    stream_join *s = (stream_join *)self;
    const join_plan *p = plan_of(s);
    join_side first = p->kind == JOIN_RIGHT ? SIDE_RIGHT : SIDE_LEFT;
    s->sides[first].reach_ms = p->after_ms;
    s->sides[other_side(first)].reach_ms = p->before_ms;
    s->sides[SIDE_LEFT].waiters.compare = s->sides[SIDE_RIGHT].waiters.compare = compare_waiters;
    s->retention_ms = p->before_ms + p->after_ms + p->grace_ms;
    return join_open(self, take, err);
}

static oriel_status stream_join_finish(op *self, uint64_t cause, oriel_error *err) {
    stream_join *s = (stream_join *)self;
    outbox_follow_end(&s->base.out, cause);
    s->stream_ms = INT64_MAX;
    TRY(pad_overdue(s, err));
    return outbox_flush(&s->base.out, err);
}

static void release_side(stream_join *s, join_side side) {
    stream_side *own = &s->sides[side];
    while (own->waiters.count)
        stop_waiting(own, (waiter *)own->waiters.heap[own->waiters.count].timer);
    timer_queue_release(&own->waiters);
    timeline_release(&own->expiries);
    join_key *key;
    FOR_EACH_PAYLOAD (&s->keys, key) {
        kept_row *stored;
        FOR_EACH_ENTRY_FROM (&key->rows[side], TIMELINE_START, stored) release_row(s, side, stored);
        timeline_release(&key->rows[side]);
    }
}

static void stream_join_release(op *self) {
    stream_join *s = (stream_join *)self;
    release_side(s, SIDE_LEFT);
    release_side(s, SIDE_RIGHT);
    key_table_release(&s->keys);
    join_release(&s->base);
}

const op_class stream_join_class = {
    .size = sizeof(stream_join),
    .push = join_push,
    .open = stream_join_open,
    .end_step = join_end_step,
    .finish = stream_join_finish,
    .release = stream_join_release,
};
