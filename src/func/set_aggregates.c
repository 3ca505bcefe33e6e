/* set_aggregates.c - The aggregates that keep each distinct value once. */
#include "func/collections.h"
#include "func/kept_set.h"

enum { HISTOGRAM_MAX_KEYS = 1000 };

static oriel_status set_add(const fn_binding *call, void *state, agg_input input,
                            oriel_error *err) {
    return kept_set_add(state, input.args[0], input.sequence, collection_limit(call), err);
}

static oriel_status set_undo(UNUSED const fn_binding *call, void *state, agg_input input,
                             UNUSED oriel_error *err) {
    kept_set_remove(state, input.args[0]);
    return ORIEL_OK;
}

/* This may leave more members than the limit; the result then takes the earliest. */
static oriel_status set_merge(UNUSED const fn_binding *call, void *state, const void *other,
                              oriel_error *err) {
    return kept_set_merge(state, other, err);
}

static oriel_status set_merge_sessions(const fn_binding *call, void *state, const void *later,
                                       oriel_error *err) {
    return kept_set_append(state, later, collection_limit(call), err);
}

static value set_result(const fn_binding *call, const void *state, arena *scratch) {
    const kept_set *set = state;
    size_t count = MIN(set->count, collection_limit(call));
    const kept_member *members = kept_set_in_order(set, scratch);
    value *items = ARENA_ARRAY(scratch, value, count);
    if (!members || !items) return VALUE_NO_MEMORY;
    for (size_t i = 0; i < count; i++) items[i] = members[i].kept.value;
    return value_nested(TYPE_ARRAY, items, count);
}

static void set_save(UNUSED const fn_binding *call, const void *state, buffer *out) {
    kept_set_save(state, out);
}

static oriel_status set_load(const fn_binding *call, void *state, wire_reader *in, arena *scratch,
                             oriel_error *err) {
    return kept_set_load(state, call->args[0].type, in, scratch, err);
}

const agg_class set_class = {
    .state_size = sizeof(kept_set),
    .add = set_add,
    .merge = set_merge,
    .result = set_result,
    .save = set_save,
    .load = set_load,
    .merge_sessions = set_merge_sessions,
    .release = kept_set_release,
};

static oriel_status histogram_add(const fn_binding *call, void *state, agg_input input,
                                  oriel_error *err) {
    /* A pane must count every key: another pane may have met it early enough to make the cut. */
    size_t limit = call->in_panes ? SIZE_MAX : HISTOGRAM_MAX_KEYS;
    return kept_set_add(state, input.args[0], input.sequence, limit, err);
}

static oriel_status histogram_merge_sessions(UNUSED const fn_binding *call, void *state,
                                             const void *later, oriel_error *err) {
    return kept_set_append(state, later, HISTOGRAM_MAX_KEYS, err);
}

static value histogram_result(UNUSED const fn_binding *call, const void *state, arena *scratch) {
    const kept_set *set = state;
    size_t count = MIN(set->count, HISTOGRAM_MAX_KEYS);
    const kept_member *members = kept_set_in_order(set, scratch);
    value *entries = ARENA_ARRAY(scratch, value, 2 * count);
    if (!members || !entries) return VALUE_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        entries[2 * i] = members[i].kept.value;
        entries[2 * i + 1] = value_bigint(members[i].count);
    }
    return value_nested(TYPE_MAP, entries, count);
}

const agg_class histogram_class = {
    .state_size = sizeof(kept_set),
    .add = histogram_add,
    .merge = set_merge,
    .result = histogram_result,
    .save = set_save,
    .load = set_load,
    .undo = set_undo,
    .merge_sessions = histogram_merge_sessions,
    .release = kept_set_release,
};

static oriel_status attribute_add(UNUSED const fn_binding *call, void *state, agg_input input,
                                  oriel_error *err) {
    return kept_set_add(state, input.args[0], input.sequence, SIZE_MAX, err);
}

static value attribute_result(UNUSED const fn_binding *call, const void *state,
                              UNUSED arena *scratch) {
    const kept_set *set = state;
    return set->count == 1 ? set->members[0].kept.value : VALUE_NULL;
}

const agg_class attribute_class = {
    .state_size = sizeof(kept_set),
    .add = attribute_add,
    .merge = set_merge,
    .result = attribute_result,
    .save = set_save,
    .load = set_load,
    .undo = set_undo,
    .release = kept_set_release,
};

static oriel_status set_size_add(UNUSED const fn_binding *call, void *state, agg_input input,
                                 oriel_error *err) {
    if (value_is_null(input.args[0])) return ORIEL_OK;
    return kept_set_add(state, input.args[0], input.sequence, SIZE_MAX, err);
}

static value set_size_result(UNUSED const fn_binding *call, const void *state,
                             UNUSED arena *scratch) {
    const kept_set *set = state;
    return value_bigint(set->count);
}

static void set_size_save(UNUSED const fn_binding *call, const void *state, buffer *out) {
    kept_set_save_counts(state, out);
}

static oriel_status set_size_load(const fn_binding *call, void *state, wire_reader *in,
                                  arena *scratch, oriel_error *err) {
    return kept_set_load_counts(state, call->args[0].type, in, scratch, err);
}

const agg_class set_size_class = {
    .state_size = sizeof(kept_set),
    .add = set_size_add,
    .merge = set_merge,
    .result = set_size_result,
    .save = set_size_save,
    .load = set_size_load,
    .undo = set_undo,
    .release = kept_set_release,
};
