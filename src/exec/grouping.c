/* grouping.c - GROUP BY with no window, over a stream or a table.
 *
 * A change to a table first takes its old row out of that row's group. If the new row goes to the
 * same group, the two steps give one result. A group stays once it is empty. */
#include "exec/aggregator.h"

typedef struct grouping {
    aggregator base;
    key_table groups; /* Of accumulators. */
} grouping;

static const window_bounds no_bounds;

static oriel_status add_row(grouping *g, const keyed_row *event, oriel_error *err) {
    aggregator *a = &g->base;
    size_t count_before = g->groups.count;
    accumulator *acc = key_table_find_or_add(&g->groups, event->key, a->layout.size);
    if (!acc) return fail_nomem(err);
    return aggregator_update(a, event, no_bounds, acc, g->groups.count > count_before, err);
}

/* `replacement` is the new row if that stays in the group, else NULL. */
static oriel_status take_back(grouping *g, const keyed_row *old, const keyed_row *replacement,
                              oriel_error *err) {
    aggregator *a = &g->base;
    accumulator *acc = key_table_find_or_add(&g->groups, old->key, a->layout.size);
    if (!acc) return fail_nomem(err);
    TRY(aggregator_emit_old(a, old->key.bytes, no_bounds, acc, err));
    TRY(accumulator_undo(&a->layout, acc, &old->row, err));
    if (replacement) TRY(accumulator_add(&a->layout, acc, &replacement->row, err));
    return aggregator_emit(a, old->key.bytes, no_bounds, acc, 0, err);
}

static keyed_row row_at(aggregator *a, const batch *rows, const hashed_key *keys, size_t row) {
    return (keyed_row){keys[row], {row, rows->times_ms[row], ++a->sequence}};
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
    return outbox_flush(&a->out, err);
}

static void grouping_release(op *self) {
    grouping *g = (grouping *)self;
    aggregator_release_groups(&g->base, &g->groups);
    aggregator_release(&g->base);
}

const op_class grouping_class = {
    .size = sizeof(grouping),
    .push = grouping_push,
    .open = aggregator_open,
    .release = grouping_release,
};
