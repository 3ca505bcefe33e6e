/* grouping.c - GROUP BY with no window, over a stream or a table.
 *
 * A change to a table first takes its old row out of that row's group. If the new row goes to the
 * same group, the two steps give one result. A group stays once it is empty. */
#include "exec/aggregator.h"

typedef struct grouping {
    aggregator base;
    shelf groups; /* Of accumulators. */
} grouping;

static const window_bounds no_bounds;

static oriel_status add_row(grouping *g, const keyed_row *event, oriel_error *err) {
    aggregator *a = &g->base;
    shelf_claim group;
    TRY(shelf_change(&g->groups, NULL, event->key, &group, err));
    return aggregator_update(a, event, no_bounds, group.payload, group.is_new, err);
}

/* `replacement` is the new row if that stays in the group, else NULL. */
static oriel_status take_back(grouping *g, const keyed_row *old, const keyed_row *replacement,
                              oriel_error *err) {
    aggregator *a = &g->base;
    shelf_claim group;
    TRY(shelf_change(&g->groups, NULL, old->key, &group, err));
    accumulator *acc = group.payload;
    TRY(aggregator_emit_old(a, old->key.bytes, no_bounds, acc, err));
    TRY(accumulator_undo(&a->layout, acc, &old->row, err));
    if (replacement) TRY(accumulator_add(&a->layout, acc, &replacement->row, err));
    return aggregator_emit(a, old->key.bytes, no_bounds, acc, 0, err);
}

static keyed_row row_at(aggregator *a, const batch *rows, const hashed_key *keys, size_t row) {
    return (keyed_row){keys[row], {row, rows->times_ms[row], ++a->sequence}};
}

/* They go after the rows, which is safe: a mark only promises that nothing older is to come. */
static oriel_status pass_marks(aggregator *a, const batch *in, oriel_error *err) {
    FOR_EACH_ROW (in, row) {
        if (!(in->flags[row] & ROW_TIME_MARK)) continue;
        outbox_follow(&a->out, in, row);
        TRY(outbox_add_mark(&a->out, in->times_ms[row], err));
    }
    return ORIEL_OK;
}

static oriel_status grouping_push(op *self, const batch *in, oriel_error *err) {
    grouping *g = (grouping *)self;
    aggregator *a = &g->base;
    batch usable;
    hashed_key *keys;
    TRY(aggregator_prepare(a, in, &usable, &keys, err));
    for (size_t i = 0; i < usable.row_count; i++) {
        size_t row = usable.rows[i];
        keyed_row event = row_at(a, &usable, keys, row);
        TRY(outbox_relieve(&a->out, err));
        outbox_follow(&a->out, &usable, row);
        if (!(usable.flags[row] & ROW_OLD)) {
            TRY(add_row(g, &event, err));
            continue;
        }
        /* The new row has the next place, and is selected unless it is deleted or has no key. */
        bool stays = i + 1 < usable.row_count && usable.rows[i + 1] == row + 1 &&
                     slice_equal(keys[row + 1].bytes, event.key.bytes);
        keyed_row replacement = stays ? row_at(a, &usable, keys, usable.rows[++i]) : event;
        TRY(take_back(g, &event, stays ? &replacement : NULL, err));
    }
    if (self->context->is_advancing) TRY(pass_marks(a, in, err));
    return outbox_flush(&a->out, err);
}

static const accumulator_layout *layout_of(const shelf *s) {
    return &CONTAINER_OF(s, const grouping, groups)->base.layout;
}

static void save_group(const shelf *s, const void *acc, buffer *out) {
    accumulator_save(layout_of(s), acc, out);
}

static oriel_status load_group(shelf *s, void *acc, UNUSED deadline due, wire_reader *in,
                               oriel_error *err) {
    return accumulator_load(layout_of(s), acc, in, &s->keeper->scratch, err);
}

static void release_group(const shelf *s, void *acc) {
    accumulator_release(layout_of(s), acc);
}

static oriel_status grouping_open(op *self, oriel_error *err) {
    static const shelf_class class = {
        .save = save_group, .load = load_group, .release = release_group};
    grouping *g = (grouping *)self;
    TRY(aggregator_open(self, NULL, err));
    shelf_open(&g->groups, &self->keeper, 'k', &class, g->base.layout.size);
    return ORIEL_OK;
}

const op_class grouping_class = {
    .size = sizeof(grouping),
    .push = grouping_push,
    .open = grouping_open,
    AGGREGATOR_METHODS,
};
