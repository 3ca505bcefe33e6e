/* list_aggregates.c - The aggregates that keep many values in a list.
 *
 * A list is always in the order of its result, and no longer than its limit. That loses nothing in
 * a merge: whatever is among the first n of all rows is among the first n of its own part. */
#include "func/collections.h"
#include "func/kept_list.h"

static bool arrived_first(const kept_value *other, const kept_value *own) {
    return other->sequence < own->sequence;
}

static bool never_first(UNUSED const kept_value *other, UNUSED const kept_value *own) {
    return false;
}

static oriel_status merge_and_keep_first(const fn_binding *call, kept_list *list,
                                         const kept_list *other, kept_precedes *precedes,
                                         oriel_error *err) {
    TRY(kept_list_merge(list, other, precedes, err));
    kept_list_keep_first(list, collection_limit(call));
    return ORIEL_OK;
}

static value list_result(UNUSED const fn_binding *call, const void *state, arena *scratch) {
    return kept_list_to_array(state, scratch);
}

static void list_save(UNUSED const fn_binding *call, const void *state, buffer *out) {
    kept_list_save(state, out);
}

static oriel_status list_load(const fn_binding *call, void *state, wire_reader *in, arena *scratch,
                              oriel_error *err) {
    return kept_list_load(state, call->result->item, in, scratch, err);
}

static oriel_status list_add(const fn_binding *call, void *state, agg_input input,
                             oriel_error *err) {
    kept_list *list = state;
    if (list->count >= collection_limit(call)) return ORIEL_OK;
    return kept_list_insert(list, list->count, input.args[0], input.sequence, err);
}

static oriel_status list_undo(UNUSED const fn_binding *call, void *state, agg_input input,
                              UNUSED oriel_error *err) {
    kept_list *list = state;
    size_t end = list->count;
    while (end > 0 && !value_equal(kept_list_at(list, end - 1)->value, input.args[0])) end--;
    if (end > 0) kept_list_remove(list, end - 1);
    return ORIEL_OK;
}

static oriel_status list_merge(const fn_binding *call, void *state, const void *other,
                               oriel_error *err) {
    return merge_and_keep_first(call, state, other, arrived_first, err);
}

static oriel_status list_merge_sessions(const fn_binding *call, void *state, const void *later,
                                        oriel_error *err) {
    return merge_and_keep_first(call, state, later, never_first, err);
}

const agg_class list_class = {
    .state_size = sizeof(kept_list),
    .add = list_add,
    .merge = list_merge,
    .result = list_result,
    .save = list_save,
    .load = list_load,
    .undo = list_undo,
    .merge_sessions = list_merge_sessions,
    .release = kept_list_release,
};

static oriel_status earliest_list_add(const fn_binding *call, void *state, agg_input input,
                                      oriel_error *err) {
    return agg_skips(call, input.args[0]) ? ORIEL_OK : list_add(call, state, input, err);
}

const agg_class earliest_list_class = {
    .state_size = sizeof(kept_list),
    .add = earliest_list_add,
    .merge = list_merge,
    .result = list_result,
    .save = list_save,
    .load = list_load,
    .release = kept_list_release,
};

static oriel_status latest_list_add(const fn_binding *call, void *state, agg_input input,
                                    oriel_error *err) {
    kept_list *list = state;
    if (agg_skips(call, input.args[0])) return ORIEL_OK;
    if (list->count < collection_limit(call)) return list_add(call, state, input, err);
    return kept_list_rotate(list, input.args[0], input.sequence, err);
}

static oriel_status latest_list_merge(const fn_binding *call, void *state, const void *other,
                                      oriel_error *err) {
    TRY(kept_list_merge(state, other, arrived_first, err));
    kept_list_keep_last(state, collection_limit(call));
    return ORIEL_OK;
}

const agg_class latest_list_class = {
    .state_size = sizeof(kept_list),
    .add = latest_list_add,
    .merge = latest_list_merge,
    .result = list_result,
    .save = list_save,
    .load = list_load,
    .merge_sessions = list_merge, /* ksqlDB keeps the oldest when sessions meet. */
    .release = kept_list_release,
};

/* An item of TOPK is its sort value, or a STRUCT that starts with it. */
static value sort_value(value item) {
    return item.kind == TYPE_STRUCT ? item.items[0] : item;
}

static bool is_higher(const kept_value *other, const kept_value *own) {
    return value_compare(sort_value(other->value), sort_value(own->value)) > 0;
}

static bool is_higher_or_earlier(const kept_value *other, const kept_value *own) {
    return is_higher(other, own) || (!is_higher(own, other) && arrived_first(other, own));
}

/* How many items of a descending list are at least `v`. */
static size_t count_at_least(const kept_list *list, value v) {
    size_t low = 0, high = list->count;
    while (low < high) {
        /* The last item goes first: most rows of a long stream do not beat it. */
        size_t probe = high == list->count ? high - 1 : low + (high - low) / 2;
        if (value_compare(sort_value(kept_list_at(list, probe)->value), v) >= 0)
            low = probe + 1;
        else
            high = probe;
    }
    return low;
}

static oriel_status top_insert(const fn_binding *call, kept_list *list, size_t index,
                               agg_input input, oriel_error *err) {
    size_t limit = collection_limit(call);
    if (index >= limit) return ORIEL_OK;
    kept_list_keep_first(list, limit - 1);
    value item = call->input_count == 1 ? input.args[0]
                                        : value_nested(TYPE_STRUCT, input.args, call->input_count);
    return kept_list_insert(list, index, item, input.sequence, err);
}

static oriel_status top_add(const fn_binding *call, void *state, agg_input input,
                            oriel_error *err) {
    if (value_is_null(input.args[0])) return ORIEL_OK;
    return top_insert(call, state, count_at_least(state, input.args[0]), input, err);
}

static oriel_status top_merge(const fn_binding *call, void *state, const void *other,
                              oriel_error *err) {
    return merge_and_keep_first(call, state, other, is_higher_or_earlier, err);
}

static oriel_status top_merge_sessions(const fn_binding *call, void *state, const void *later,
                                       oriel_error *err) {
    return merge_and_keep_first(call, state, later, is_higher, err);
}

const agg_class top_class = {
    .state_size = sizeof(kept_list),
    .add = top_add,
    .merge = top_merge,
    .result = list_result,
    .save = list_save,
    .load = list_load,
    .merge_sessions = top_merge_sessions,
    .release = kept_list_release,
};

static oriel_status top_distinct_add(const fn_binding *call, void *state, agg_input input,
                                     oriel_error *err) {
    value v = input.args[0];
    if (value_is_null(v)) return ORIEL_OK;
    size_t index = count_at_least(state, v);
    if (index > 0 && value_equal(kept_list_at(state, index - 1)->value, v)) return ORIEL_OK;
    return top_insert(call, state, index, input, err);
}

static oriel_status top_distinct_merge(const fn_binding *call, void *state, const void *other,
                                       oriel_error *err) {
    TRY(kept_list_merge(state, other, is_higher, err));
    kept_list_drop_repeats(state);
    kept_list_keep_first(state, collection_limit(call));
    return ORIEL_OK;
}

const agg_class top_distinct_class = {
    .state_size = sizeof(kept_list),
    .add = top_distinct_add,
    .merge = top_distinct_merge,
    .result = list_result,
    .save = list_save,
    .load = list_load,
    .release = kept_list_release,
};
