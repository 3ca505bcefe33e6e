/* extremes.c - The aggregates that keep one value: the least, greatest, earliest or latest. */
#include "func/extremes.h"

#include <math.h>

#include "base/bytes.h"
#include "func/kept_value.h"

#define SIGN_BIT (UINT64_C(1) << 63)

/* A number as its rank: unsigned bits that order as the numbers do. MAX keeps the highest rank and
 * MIN the highest inverted rank, so that the empty state needs no branch. */
typedef struct best_rank {
    uint64_t rank;
    bool has_value;
} best_rank;

static uint64_t rank_of_integer(int64_t integer) {
    return (uint64_t)integer ^ SIGN_BIT;
}

static value integer_of_rank(const fn_binding *call, uint64_t rank) {
    return value_integer(call->result->kind, (int64_t)(rank ^ SIGN_BIT));
}

/* In Java's order: -0.0 before 0.0, and NaN last. */
static uint64_t rank_of_double(double real) {
    uint64_t bits = double_to_bits(isnan(real) ? NAN : real);
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

static value double_of_rank(uint64_t rank) {
    return value_double(double_from_bits(rank & SIGN_BIT ? rank ^ SIGN_BIT : ~rank));
}

static void offer_rank(best_rank *best, uint64_t rank) {
    best->rank = MAX(best->rank, rank);
    best->has_value = true;
}

static oriel_status rank_merge(UNUSED const fn_binding *call, void *state, const void *other,
                               UNUSED oriel_error *err) {
    const best_rank *offered = other;
    if (offered->has_value) offer_rank(state, offered->rank);
    return ORIEL_OK;
}

/* What is stored is the number, and not its rank. */
static void rank_save(const fn_binding *call, const void *state, buffer *out) {
    wire_put_value(out, call->def->aggregate->result(call, state, NULL));
}

static oriel_status rank_load(const fn_binding *call, void *state, wire_reader *in, arena *scratch,
                              oriel_error *err) {
    value best = wire_take_typed(in, call->result, scratch);
    return call->def->aggregate->add(call, state, (agg_input){.args = &best}, err);
}

static oriel_status integer_min_add(UNUSED const fn_binding *call, void *state, agg_input input,
                                    UNUSED oriel_error *err) {
    if (!value_is_null(input.args[0])) offer_rank(state, ~rank_of_integer(input.args[0].integer));
    return ORIEL_OK;
}

static value integer_min_result(const fn_binding *call, const void *state, UNUSED arena *scratch) {
    const best_rank *best = state;
    return best->has_value ? integer_of_rank(call, ~best->rank) : VALUE_NULL;
}

const agg_class integer_min_class = {
    .state_size = sizeof(best_rank),
    .add = integer_min_add,
    .merge = rank_merge,
    .result = integer_min_result,
    .save = rank_save,
    .load = rank_load,
};

static oriel_status integer_max_add(UNUSED const fn_binding *call, void *state, agg_input input,
                                    UNUSED oriel_error *err) {
    if (!value_is_null(input.args[0])) offer_rank(state, rank_of_integer(input.args[0].integer));
    return ORIEL_OK;
}

static value integer_max_result(const fn_binding *call, const void *state, UNUSED arena *scratch) {
    const best_rank *best = state;
    return best->has_value ? integer_of_rank(call, best->rank) : VALUE_NULL;
}

const agg_class integer_max_class = {
    .state_size = sizeof(best_rank),
    .add = integer_max_add,
    .merge = rank_merge,
    .result = integer_max_result,
    .save = rank_save,
    .load = rank_load,
};

static oriel_status double_min_add(UNUSED const fn_binding *call, void *state, agg_input input,
                                   UNUSED oriel_error *err) {
    if (!value_is_null(input.args[0])) offer_rank(state, ~rank_of_double(input.args[0].real));
    return ORIEL_OK;
}

static value double_min_result(UNUSED const fn_binding *call, const void *state,
                               UNUSED arena *scratch) {
    const best_rank *best = state;
    return best->has_value ? double_of_rank(~best->rank) : VALUE_NULL;
}

const agg_class double_min_class = {
    .state_size = sizeof(best_rank),
    .add = double_min_add,
    .merge = rank_merge,
    .result = double_min_result,
    .save = rank_save,
    .load = rank_load,
};

static oriel_status double_max_add(UNUSED const fn_binding *call, void *state, agg_input input,
                                   UNUSED oriel_error *err) {
    if (!value_is_null(input.args[0])) offer_rank(state, rank_of_double(input.args[0].real));
    return ORIEL_OK;
}

static value double_max_result(UNUSED const fn_binding *call, const void *state,
                               UNUSED arena *scratch) {
    const best_rank *best = state;
    return best->has_value ? double_of_rank(best->rank) : VALUE_NULL;
}

const agg_class double_max_class = {
    .state_size = sizeof(best_rank),
    .add = double_max_add,
    .merge = rank_merge,
    .result = double_max_result,
    .save = rank_save,
    .load = rank_load,
};

/* Whether the offered value replaces the one that is kept. */
typedef bool preference(const kept_value *offered, const kept_value *kept);

static bool is_less(const kept_value *offered, const kept_value *kept) {
    return value_compare(offered->value, kept->value) < 0;
}

static bool is_greater(const kept_value *offered, const kept_value *kept) {
    return value_compare(offered->value, kept->value) > 0;
}

static bool is_earlier(const kept_value *offered, const kept_value *kept) {
    return offered->sequence < kept->sequence;
}

static bool is_later(const kept_value *offered, const kept_value *kept) {
    return offered->sequence > kept->sequence;
}

static oriel_status offer(kept_value *kept, const kept_value *offered, preference *prefers,
                          oriel_error *err) {
    if (offered->sequence == 0) return ORIEL_OK;
    if (kept->sequence != 0 && !prefers(offered, kept)) return ORIEL_OK;
    return kept_value_set(kept, offered->value, offered->sequence, err);
}

static oriel_status offer_row(const fn_binding *call, kept_value *kept, agg_input input,
                              preference *prefers, oriel_error *err) {
    if (agg_skips(call, input.args[0])) return ORIEL_OK;
    kept_value offered = {.value = input.args[0], .sequence = input.sequence};
    return offer(kept, &offered, prefers, err);
}

static value kept_result(UNUSED const fn_binding *call, const void *state, UNUSED arena *scratch) {
    const kept_value *kept = state;
    return kept->value;
}

static void kept_save(UNUSED const fn_binding *call, const void *state, buffer *out) {
    const kept_value *kept = state;
    wire_put_unsigned(out, kept->sequence);
    wire_put_value(out, kept->value);
}

static oriel_status kept_load(const fn_binding *call, void *state, wire_reader *in, arena *scratch,
                              oriel_error *err) {
    uint64_t sequence = wire_take_unsigned(in);
    return kept_value_set(state, wire_take_typed(in, call->result, scratch), sequence, err);
}

static oriel_status value_min_add(const fn_binding *call, void *state, agg_input input,
                                  oriel_error *err) {
    return offer_row(call, state, input, is_less, err);
}

static oriel_status value_min_merge(UNUSED const fn_binding *call, void *state, const void *other,
                                    oriel_error *err) {
    return offer(state, other, is_less, err);
}

const agg_class value_min_class = {
    .state_size = sizeof(kept_value),
    .add = value_min_add,
    .merge = value_min_merge,
    .result = kept_result,
    .save = kept_save,
    .load = kept_load,
    .release = kept_value_release,
};

static oriel_status value_max_add(const fn_binding *call, void *state, agg_input input,
                                  oriel_error *err) {
    return offer_row(call, state, input, is_greater, err);
}

static oriel_status value_max_merge(UNUSED const fn_binding *call, void *state, const void *other,
                                    oriel_error *err) {
    return offer(state, other, is_greater, err);
}

const agg_class value_max_class = {
    .state_size = sizeof(kept_value),
    .add = value_max_add,
    .merge = value_max_merge,
    .result = kept_result,
    .save = kept_save,
    .load = kept_load,
    .release = kept_value_release,
};

static oriel_status earliest_add(const fn_binding *call, void *state, agg_input input,
                                 oriel_error *err) {
    return offer_row(call, state, input, is_earlier, err);
}

static oriel_status earliest_merge(UNUSED const fn_binding *call, void *state, const void *other,
                                   oriel_error *err) {
    return offer(state, other, is_earlier, err);
}

const agg_class earliest_class = {
    .state_size = sizeof(kept_value),
    .add = earliest_add,
    .merge = earliest_merge,
    .result = kept_result,
    .save = kept_save,
    .load = kept_load,
    .release = kept_value_release,
};

static oriel_status latest_add(const fn_binding *call, void *state, agg_input input,
                               oriel_error *err) {
    return offer_row(call, state, input, is_later, err);
}

static oriel_status latest_merge(UNUSED const fn_binding *call, void *state, const void *other,
                                 oriel_error *err) {
    return offer(state, other, is_later, err);
}

const agg_class latest_class = {
    .state_size = sizeof(kept_value),
    .add = latest_add,
    .merge = latest_merge,
    .result = kept_result,
    .save = kept_save,
    .load = kept_load,
    .release = kept_value_release,
};
