/* aggregator.c - Prepares an aggregation's input and writes its rows. */
#include "exec/aggregator.h"

#include "exec/event_time.h"

oriel_status aggregator_open(op *self, close_fn *close, oriel_error *err) {
    aggregator *a = (aggregator *)self;
    const aggregate_plan *aggregate = &self->node->aggregate;
    a->close = close;
    a->window = aggregate->window;
    if (close && self->context->options.observer.see)
        a->observer = &self->context->options.observer;
    a->clock = STREAM_CLOCK_START;
    if (close) self->clock = &a->clock;
    if (close) self->jumps = &a->jumps;
    a->unusable = ROW_DELETED | ROW_NO_KEY;
    a->next_close_ms = INT64_MIN; /* Whatever may be restored, the first record has a look. */
    TRY(ALLOCATE(self->lasting, a->key_values, aggregate->key.count, err));
    TRY(accumulator_layout_init(&a->layout, self->node, self->lasting, err));
    TRY(late_records_open(&a->late, self, err));
    return outbox_open(&a->out, self, err);
}

void aggregator_save(const op *self, buffer *out) {
    const aggregator *a = (const aggregator *)self;
    stream_clock_save(&a->clock, out);
    wire_put_unsigned(out, a->sequence);
}

void aggregator_load(op *self, wire_reader *in) {
    aggregator *a = (aggregator *)self;
    stream_clock_load(&a->clock, in);
    a->sequence = wire_take_unsigned(in);
}

void aggregator_release(op *self) {
    outbox_release(&((aggregator *)self)->out);
}

static oriel_status evaluate_inputs(aggregator *a, const expr *call, const batch *rows,
                                    accumulator_part *part, oriel_error *err) {
    op *self = &a->base;
    size_t count = part->input_count;
    value *column, *inputs = ARENA_ARRAY(&self->scratch, value, count > 1 ? rows->size * count : 0);
    if (!inputs) return fail_nomem(err);
    part->inputs = inputs;
    for (size_t i = 0; i < count; i++) {
        TRY(evaluate(self->context, call->operands[i], rows, &self->scratch, &column, err));
        if (count == 1)
            part->inputs = column;
        else
            FOR_EACH_ROW (rows, row) inputs[row * count + i] = column[row];
    }
    return ORIEL_OK;
}

oriel_status aggregator_prepare(aggregator *a, const batch *in, batch *usable, hashed_key **keys,
                                oriel_error *err) {
    op *self = &a->base;
    const aggregate_plan *aggregate = &self->node->aggregate;
    a->input = in;
    TRY(op_view_without(self, in, a->unusable, usable, err));
    if (usable->row_count < in->row_count)
        FOR_EACH_ROW (in, row)
            self->context->options.counts->keyless_records += in->flags[row] == ROW_NO_KEY;
    batch live = *usable;
    if (!(a->unusable & ROW_DELETED)) TRY(op_view_without(self, usable, ROW_DELETED, &live, err));
    for (size_t i = 0; i < aggregate->call_count; i++)
        TRY(evaluate_inputs(a, aggregate->calls[i], &live, &a->layout.parts[i], err));
    return keys_encode(&aggregate->key, usable, self->keeper.seed, &self->scratch, keys, err);
}

static oriel_status observe(aggregator *a, observation o, oriel_error *err) {
    o.node = a->base.node;
    o.cause = a->out.cause;
    o.stream_time_ms = a->clock.now_ms;
    o.closing_ms = window_closing_ms(&a->window, o.bounds.end_ms);
    return a->observer->see(a->observer->context, &o, err);
}

static oriel_status observe_record(aggregator *a, observation_kind kind, const keyed_row *event,
                                   oriel_error *err) {
    int64_t time_ms = event->row.time_ms;
    if (a->input->flags[event->row.place] & (ROW_OLD | ROW_DELETED)) kind = OBSERVED_TIME;
    observation o = {.kind = kind,
                     .key = event->key.bytes,
                     .time_ms = time_ms,
                     .bounds = window_last_chance(&a->window, time_ms)};
    return observe(a, o, err);
}

static NEVER_INLINE oriel_status observe_row(aggregator *a, slice key, window_bounds bounds,
                                             int64_t time_ms, unsigned flags, oriel_error *err) {
    if (flags & ROW_OLD) return ORIEL_OK;
    observation o = {.kind = flags & ROW_DELETED ? OBSERVED_MERGED : OBSERVED_WINDOW,
                     .key = key,
                     .time_ms = time_ms,
                     .bounds = bounds};
    return observe(a, o, err);
}

oriel_status aggregator_turn_away(aggregator *a, const keyed_row *event, oriel_error *err) {
    window_bounds last = window_last_chance(&a->window, event->row.time_ms);
    int64_t closed_ms = window_closing_ms(&a->window, last.end_ms);
    a->base.context->options.counts->late_records++;
    jump_watch_blame(&a->jumps, closed_ms);
    if (a->observer) TRY(observe_record(a, OBSERVED_LATE, event, err));
    return late_records_add(&a->late, a->input, event->row.place, a->clock.now_ms, closed_ms, err);
}

/* What follows may have to act whenever a window on the grid closes, even an empty one. */
static oriel_status mark_closed_windows(aggregator *a, oriel_error *err) {
    const window_plan *w = &a->window;
    int64_t now_ms = a->clock.now_ms;
    bool is_wanted = a->base.context->marks_closings || a->base.context->is_advancing;
    if (!is_wanted || now_ms < 0 || now_ms == INT64_MAX) return ORIEL_OK;
    if (window_has_grid(w->kind)) {
        int64_t end_ms = window_end_ms(w, window_first_start_ms(w, now_ms - w->grace_ms));
        a->next_close_ms = MIN(a->next_close_ms, window_closing_ms(w, end_ms));
    }
    bool marks_rows = a->base.node->aggregate.marks_row_time;
    return outbox_add_mark(
        &a->out, marks_rows ? window_row_promise_ms(w, now_ms) : window_promise_ms(w, now_ms), err);
}

/* A record that is further ahead than this closes every window. */
static int64_t jump_ms(const aggregator *a) {
    return a->window.size_ms + a->window.grace_ms;
}

static oriel_status close_due(aggregator *a, oriel_error *err) {
    TRY(a->close(a, err));
    int64_t latest_ms = MIN(a->clock.latest_ms, EVENT_TIME_MAX_MS);
    a->next_close_ms = MIN(a->next_close_ms, a->clock.now_ms < 0 ? 0 : latest_ms + jump_ms(a) + 1);
    if (a->observer) a->next_close_ms = INT64_MIN;
    return mark_closed_windows(a, err);
}

static void see_time(aggregator *a, int64_t time_ms) {
    if (time_ms - a->clock.latest_ms > jump_ms(a)) op_note_jump(&a->base, a->out.cause, time_ms);
    stream_clock_see(&a->clock, time_ms, a->base.context->time_limit_ms);
}

oriel_status aggregator_reach(aggregator *a, const keyed_row *event, oriel_error *err) {
    see_time(a, event->row.time_ms);
    if (a->observer) TRY(observe_record(a, OBSERVED_RECORD, event, err));
    return a->clock.now_ms >= a->next_close_ms ? close_due(a, err) : ORIEL_OK;
}

oriel_status aggregator_pass_time(aggregator *a, size_t row, oriel_error *err) {
    if (!a->base.context->keeps_time && !(a->input->flags[row] & ROW_TIME_MARK)) return ORIEL_OK;
    see_time(a, a->input->times_ms[row]);
    if (a->observer) TRY(observe(a, (observation){.kind = OBSERVED_TIME}, err));
    return a->clock.now_ms >= a->next_close_ms ? close_due(a, err) : ORIEL_OK;
}

oriel_status aggregator_end_step(op *self, oriel_error *err) {
    aggregator *a = (aggregator *)self;
    if (!a->close) return ORIEL_OK;
    outbox_follow_time(&a->out, a->out.cause);
    bool has_moved = stream_clock_catch_up(&a->clock, self->context->time_limit_ms);
    TRY(has_moved ? close_due(a, err) : mark_closed_windows(a, err));
    return outbox_flush(&a->out, err);
}

/* The last mark covers the windows that have begun. Those after the input's end are not empty,
 * but unknown. */
oriel_status aggregator_finish(op *self, uint64_t cause, oriel_error *err) {
    aggregator *a = (aggregator *)self;
    int64_t latest_ms = a->clock.latest_ms;
    a->clock = STREAM_CLOCK_END;
    if (!a->close || latest_ms == INT64_MAX) return ORIEL_OK;
    outbox_follow_time(&a->out, cause);
    TRY(a->close(a, err));
    if (self->context->marks_closings) TRY(outbox_add_mark(&a->out, latest_ms + 1, err));
    return outbox_flush(&a->out, err);
}

/* Each wave fills memory with the keys that are due first, and closes as far as they reach. */
oriel_status aggregator_close_sleepers(aggregator *a, shelf *s, close_fn *close_awake,
                                       oriel_error *err) {
    for (;;) {
        TRY(shelf_wake_due(s, a->clock.now_ms, err));
        TRY(close_awake(a, err));
        if (!shelf_has_due(s, a->clock.now_ms)) break;
        TRY(outbox_evict(&a->out, err));
    }
    a->next_close_ms = MIN(a->next_close_ms, shelf_next_due_ms(s));
    return ORIEL_OK;
}

oriel_status aggregator_emit(aggregator *a, slice key, window_bounds bounds, const accumulator *acc,
                             unsigned flags, oriel_error *err) {
    if (UNLIKELY(a->observer)) TRY(observe_row(a, key, bounds, acc->latest_ms, flags, err));
    const column_list *key_columns = &a->base.node->aggregate.key;
    value *const *columns = a->out.rows.columns;
    size_t place = outbox_place(&a->out);
    TRY(key_decode(key_columns, key, &a->out.values, a->key_values, err));
    for (size_t i = 0; i < key_columns->count; i++)
        if (columns[i]) columns[i][place] = a->key_values[i];
    columns += key_columns->count;
    if (columns[0]) columns[0][place] = value_bigint(bounds.start_ms);
    if (columns[1]) columns[1][place] = value_bigint(bounds.end_ms);
    columns += 2;
    for (size_t i = 0; i < a->layout.part_count; i++) {
        if (!columns[i]) continue;
        if (flags & ROW_DELETED)
            columns[i][place] = VALUE_NULL;
        else
            TRY(accumulator_result(&a->layout, acc, i, &a->out.values, &columns[i][place], err));
    }
    return outbox_add(&a->out, acc->latest_ms, flags, err);
}

oriel_status aggregator_update(aggregator *a, const keyed_row *event, window_bounds bounds,
                               accumulator *acc, bool is_new, oriel_error *err) {
    if (!is_new) TRY(aggregator_emit_old(a, event->key.bytes, bounds, acc, err));
    TRY(accumulator_add(&a->layout, acc, &event->row, err));
    return aggregator_emit(a, event->key.bytes, bounds, acc, 0, err);
}
