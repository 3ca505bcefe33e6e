/* stream_join.c - Joins two streams within a window.
 *
 * Records of equal key match when left.t - before <= right.t <= left.t + after. No record is
 * refused for being late, but a side forgets the rows that are before + after + grace or more
 * behind its own latest. On a side that pads, a row with no match waits until none can come, and is
 * then given with NULLs. */
#include "exec/join_rows.h"
#include "exec/waiting_room.h"

typedef struct stream_join {
    join base;
    stream_clock clock;
    jump_watch jumps;
    bool gives_marks;
    int64_t reach_ms[2]; /* How far after a row its matches can be. */
    join_rows rows;
    waiting_room rooms[2];
} stream_join;

static const join_plan *plan_of(const stream_join *s) {
    return &s->base.base.node->join;
}

static int64_t overdue_up_to_ms(const stream_join *s, join_side side) {
    return s->clock.now_ms - s->reach_ms[side] - plan_of(s)->grace_ms - 1;
}

static NEVER_INLINE oriel_status tell_observer(stream_join *s, observation_kind kind,
                                               const join_row *in, int64_t time_ms,
                                               oriel_error *err) {
    const op *self = &s->base.base;
    int64_t last_ms = in->row->time_ms + s->reach_ms[in->side];
    observation o = {
        .kind = kind,
        .node = self->node,
        .cause = s->base.out.cause,
        .stream_time_ms = s->clock.now_ms,
        .key = in->key.bytes,
        .time_ms = time_ms,
        .bounds = {in->row->time_ms - s->reach_ms[other_side(in->side)], last_ms},
        .closing_ms = last_ms + plan_of(s)->grace_ms + 1,
        .side = in->side,
    };
    return self->context->options.observer.see(self->context->options.observer.context, &o, err);
}

static inline oriel_status observe(stream_join *s, observation_kind kind, const join_row *in,
                                   int64_t time_ms, oriel_error *err) {
    if (LIKELY(!s->base.base.context->options.observer.see)) return ORIEL_OK;
    return tell_observer(s, kind, in, time_ms, err);
}

static oriel_status first_overdue(stream_join *s, join_side side, const timer_entry **out,
                                  oriel_error *err) {
    return timer_shelf_first_due(&s->rooms[side].waiters, overdue_up_to_ms(s, side), out, err);
}

/* Oldest first, and the right side before the left. */
static oriel_status pad_overdue(stream_join *s, oriel_error *err) {
    while (plan_of(s)->kind != JOIN_INNER) {
        const timer_entry *left, *right;
        TRY(outbox_relieve(&s->base.out, err));
        TRY(first_overdue(s, SIDE_LEFT, &left, err));
        TRY(first_overdue(s, SIDE_RIGHT, &right, err));
        if (!left && !right) break;
        join_side side = right && (!left || right->due_ms <= left->due_ms) ? SIDE_RIGHT : SIDE_LEFT;
        waiter *w = (waiter *)(side == SIDE_RIGHT ? right : left)->timer;
        TRY(join_emit(&s->base, side, w->row, NULL, w->row->time_ms, 0, err));
        TRY(timer_shelf_remove(&s->rooms[side].waiters, w, err));
    }
    return ORIEL_OK;
}

/* Wakes the keys that should have nothing left, so that they can go. */
static oriel_status expire_sleepers(stream_join *s, oriel_error *err) {
    while (shelf_has_due(&s->rows.keys, s->clock.now_ms)) {
        TRY(shelf_wake_first(&s->rows.keys, err));
        TRY(join_rows_expire(&s->rows, SIDE_LEFT, err));
        TRY(join_rows_expire(&s->rows, SIDE_RIGHT, err));
        TRY(outbox_relieve(&s->base.out, err));
    }
    return ORIEL_OK;
}

static oriel_status emit_matches(stream_join *s, join_key *key, const join_row *in, bool *matched,
                                 oriel_error *err) {
    join_side side = other_side(in->side);
    const timeline *others = &key->rows[side];
    int64_t time_ms = in->row->time_ms;
    int64_t from_ms = MAX(time_ms - s->reach_ms[side], forgotten_up_to_ms(&s->rows, side) + 1);
    const kept_row *other;
    FOR_EACH_ENTRY_FROM (others, timeline_seek(others, from_ms), other) {
        if (other->time_ms > time_ms + s->reach_ms[in->side]) break;
        *matched = true;
        TRY(observe(s, OBSERVED_MATCH, in, other->time_ms, err));
        row_extras *extras = extras_of(&s->rows, side, other);
        if (extras->ticket) {
            TRY(waiting_room_leave(&s->rooms[side], in->key.bytes, extras->ticket, err));
            extras->ticket = 0;
            shelf_touch(&s->rows.keys, key);
        }
        TRY(join_emit(&s->base, in->side, in->row, other, MAX(time_ms, other->time_ms), 0, err));
    }
    return ORIEL_OK;
}

static oriel_status take_unmatched(stream_join *s, const join_row *in, uint64_t *ticket,
                                   oriel_error *err) {
    int64_t time_ms = in->row->time_ms;
    if (!join_pads(plan_of(s)->kind, in->side)) {
        /* It is late if its window and grace are over, since its matches may be forgotten. */
        if (time_ms > overdue_up_to_ms(s, in->side)) return ORIEL_OK;
        s->base.base.context->options.counts->late_records++;
        jump_watch_blame(&s->jumps, time_ms + s->reach_ms[in->side] + plan_of(s)->grace_ms + 1);
        return observe(s, OBSERVED_LATE, in, time_ms, err);
    }
    if (plan_of(s)->pads_eagerly || time_ms + s->reach_ms[in->side] < s->clock.now_ms)
        return join_emit(&s->base, in->side, in->row, NULL, time_ms, 0, err);
    return waiting_room_enter(&s->rooms[in->side], in, ticket, err);
}

static oriel_status match_and_keep(stream_join *s, const join_row *in, oriel_error *err) {
    join_rows *rows = &s->rows;
    join_rows_prefetch(rows, &s->base.inputs[in->side]);
    void *key;
    bool matched = false;
    uint64_t ticket = 0;
    TRY(shelf_find(&rows->keys, NULL, in->key, &key, err));
    if (key) TRY(emit_matches(s, key, in, &matched, err));
    if (!matched) TRY(take_unmatched(s, in, &ticket, err));

    int64_t time_ms = in->row->time_ms;
    rows->latest_ms[in->side] = MAX(rows->latest_ms[in->side], MIN(time_ms, s->clock.now_ms));
    if (time_ms > forgotten_up_to_ms(rows, in->side))
        TRY(join_rows_add(rows, key, in, ticket, err));
    return join_rows_expire(rows, in->side, err);
}

/* Rows that wait to be padded keep their times, and must not be late for what follows. */
static oriel_status mark_time(stream_join *s, oriel_error *err) {
    if (LIKELY(!s->gives_marks)) return ORIEL_OK;
    int64_t time_ms = s->clock.now_ms;
    for (join_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
        if (join_pads(plan_of(s)->kind, side) && !plan_of(s)->pads_eagerly)
            time_ms = MIN(time_ms, overdue_up_to_ms(s, side) + 1);
    return outbox_add_mark(&s->base.out, time_ms, err);
}

static oriel_status take_record(stream_join *s, const join_row *in, oriel_error *err) {
    if (in->flags & ROW_DELETED) return ORIEL_OK;
    if (in->flags & ROW_NO_KEY) return join_take_keyless(&s->base, in, err);
    if (in->row->time_ms >= s->clock.now_ms) TRY(pad_overdue(s, err));
    TRY(expire_sleepers(s, err));
    return match_and_keep(s, in, err);
}

static oriel_status take(join *j, const join_row *in, oriel_error *err) {
    stream_join *s = (stream_join *)j;
    int64_t time_ms = in->row->time_ms;
    if (UNLIKELY(time_ms - s->clock.latest_ms > s->rows.retention_ms))
        op_note_jump(&j->base, j->out.cause, time_ms);
    stream_clock_see(&s->clock, time_ms, j->base.context->time_limit_ms);
    TRY(observe(s, in->flags ? OBSERVED_TIME : OBSERVED_RECORD, in, time_ms, err));
    TRY(take_record(s, in, err));
    s->gives_marks =
        (in->flags & ROW_TIME_MARK) || (s->gives_marks && j->base.context->marks_closings);
    if (UNLIKELY(s->gives_marks && in->flags)) TRY(pad_overdue(s, err));
    return mark_time(s, err);
}

/* A RIGHT join is a LEFT one with the streams exchanged, and ksqlDB leaves the bounds in place. */
static oriel_status stream_join_open(op *self, oriel_error *err) {
    stream_join *s = (stream_join *)self;
    const join_plan *p = plan_of(s);
    join_side first = p->kind == JOIN_RIGHT ? SIDE_RIGHT : SIDE_LEFT;
    s->clock = STREAM_CLOCK_START;
    s->gives_marks = self->context->keeps_time;
    self->clock = &s->clock;
    self->jumps = &s->jumps;
    s->reach_ms[first] = p->after_ms;
    s->reach_ms[other_side(first)] = p->before_ms;
    TRY(join_open(self, take, err));
    join_rows_open(&s->rows, &s->base, p->before_ms + p->after_ms + p->grace_ms, &s->clock);
    waiting_room_open(&s->rooms[SIDE_LEFT], &self->keeper, 'l', s->rows.shapes[SIDE_LEFT]);
    waiting_room_open(&s->rooms[SIDE_RIGHT], &self->keeper, 'r', s->rows.shapes[SIDE_RIGHT]);
    return ORIEL_OK;
}

static oriel_status stream_join_end_step(op *self, oriel_error *err) {
    stream_join *s = (stream_join *)self;
    TRY(join_end_step(self, err));
    if (!stream_clock_catch_up(&s->clock, self->context->time_limit_ms)) return ORIEL_OK;
    outbox_follow_time(&s->base.out, s->base.out.cause);
    TRY(pad_overdue(s, err));
    TRY(mark_time(s, err));
    return outbox_flush(&s->base.out, err);
}

static oriel_status stream_join_finish(op *self, uint64_t cause, oriel_error *err) {
    stream_join *s = (stream_join *)self;
    outbox_follow_time(&s->base.out, cause);
    s->clock = STREAM_CLOCK_END;
    for (join_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        s->rows.latest_ms[side] = INT64_MAX;
        TRY(join_rows_expire(&s->rows, side, err));
    }
    TRY(expire_sleepers(s, err));
    TRY(pad_overdue(s, err));
    return outbox_flush(&s->base.out, err);
}

static void stream_join_save(const op *self, buffer *out) {
    const stream_join *s = (const stream_join *)self;
    stream_clock_save(&s->clock, out);
    for (join_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        wire_put_signed(out, s->rows.latest_ms[side]);
        wire_put_unsigned(out, s->rooms[side].last_ticket);
    }
}

static void stream_join_load(op *self, wire_reader *in) {
    stream_join *s = (stream_join *)self;
    stream_clock_load(&s->clock, in);
    for (join_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        s->rows.latest_ms[side] = wire_take_clock_time(in);
        if (s->clock.now_ms == INT64_MAX && s->rows.latest_ms[side] != INT64_MAX) wire_reject(in);
        s->rooms[side].last_ticket = wire_take_unsigned(in);
    }
}

static void stream_join_release(op *self) {
    stream_join *s = (stream_join *)self;
    waiting_room_release(&s->rooms[SIDE_LEFT]);
    waiting_room_release(&s->rooms[SIDE_RIGHT]);
    join_release(self);
}

const op_class stream_join_class = {
    .size = sizeof(stream_join),
    .push = join_push,
    .open = stream_join_open,
    .end_step = stream_join_end_step,
    .finish = stream_join_finish,
    .save = stream_join_save,
    .load = stream_join_load,
    .release = stream_join_release,
};
