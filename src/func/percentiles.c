/* percentiles.c - Exact and approximate percentiles, both read off a ranking of the values.
 *
 * A value's key is the bits of its magnitude as a double, negated if it is negative, so that keys
 * order as values do. NaN's key is the one after infinity's. Keys are stored, as "levels".
 *
 * The approximate form rounds away all but 6 bits of the mantissa. That makes it a sketch with 64
 * buckets to each power of two, in which a value moves by less than 1/128 of itself. A bucket
 * depends on the value alone, and none is ever collapsed into another, so no order of adding,
 * merging and undoing shows in a result. */
#include "func/percentiles.h"

#include <math.h>
#include <stdlib.h>

#include "data/decimal.h"
#include "func/ranking.h"

enum { MANTISSA_BITS = 52, SKETCH_MANTISSA_BITS = 6 };

static double number_of(value v) {
    if (v.kind == TYPE_DOUBLE) return v.real;
    return v.kind == TYPE_DECIMAL ? decimal_to_double(v) : (double)v.integer;
}

double percentile_fraction(const fn_binding *call) {
    if (call->arg_count == call->input_count) return 0.5;
    return number_of(*call->args[call->input_count].literal);
}

static int dropped_bits(const fn_binding *call) {
    bool is_exact = call->def->aggregate == &exact_percentile_class;
    return is_exact ? 0 : MANTISSA_BITS - SKETCH_MANTISSA_BITS;
}

static int64_t key_of_infinity(const fn_binding *call) {
    return (int64_t)(double_to_bits(INFINITY) >> dropped_bits(call));
}

static int64_t key_of_number(const fn_binding *call, double number) {
    int64_t infinity = key_of_infinity(call);
    if (isnan(number)) return infinity + 1;
    uint64_t half_step = (UINT64_C(1) << dropped_bits(call)) / 2;
    int64_t magnitude = (int64_t)((double_to_bits(fabs(number)) + half_step) >> dropped_bits(call));
    if (magnitude == infinity && isfinite(number)) magnitude--;
    return number < 0 ? -magnitude : magnitude;
}

static double number_of_key(const fn_binding *call, int64_t key) {
    if (key > key_of_infinity(call)) return NAN;
    double magnitude = double_from_bits((uint64_t)llabs(key) << dropped_bits(call));
    return key < 0 ? -magnitude : magnitude;
}

static oriel_status percentile_add(const fn_binding *call, void *state, agg_input input,
                                   oriel_error *err) {
    if (value_is_null(input.args[0])) return ORIEL_OK;
    return ranking_add(state, key_of_number(call, number_of(input.args[0])), err);
}

static oriel_status percentile_undo(const fn_binding *call, void *state, agg_input input,
                                    oriel_error *err) {
    if (value_is_null(input.args[0])) return ORIEL_OK;
    return ranking_remove(state, key_of_number(call, number_of(input.args[0])), err);
}

static oriel_status percentile_merge(UNUSED const fn_binding *call, void *state, const void *other,
                                     oriel_error *err) {
    return ranking_merge(state, other, err);
}

/* `weight` is above 0 and below 1. The second form cannot overflow, and keeps an infinity. */
static double interpolate(double low, double high, double weight) {
    double gap = high - low;
    if (isfinite(gap)) return low + gap * weight;
    double blend = low * (1 - weight) + high * weight;
    return isnan(blend) ? NAN : blend; /* The sign of a computed NaN depends on the processor. */
}

static value percentile_result(const fn_binding *call, const void *state, UNUSED arena *scratch) {
    uint64_t total = ranking_total(state);
    if (total == 0) return VALUE_NULL;
    double position = (double)(total - 1) * percentile_fraction(call);
    uint64_t rank = MIN((uint64_t)position, total - 1);
    double weight = position - floor(position);
    double low = number_of_key(call, ranking_key_at(state, rank));
    if (weight == 0) return value_double(low);
    double high = number_of_key(call, ranking_key_at(state, rank + 1));
    return value_double(interpolate(low, high, weight));
}

static void percentile_save(UNUSED const fn_binding *call, const void *state, buffer *out) {
    ranking_save(state, out);
}

static oriel_status percentile_load(const fn_binding *call, void *state, wire_reader *in,
                                    UNUSED arena *scratch, oriel_error *err) {
    TRY(ranking_load(state, in, err));
    uint64_t total = ranking_total(state);
    if (total == 0) return ORIEL_OK;
    if (ranking_key_at(state, 0) < key_of_number(call, -INFINITY) ||
        ranking_key_at(state, total - 1) > key_of_number(call, NAN))
        wire_reject(in);
    return ORIEL_OK;
}

const agg_class exact_percentile_class = {
    .state_size = sizeof(ranking),
    .add = percentile_add,
    .merge = percentile_merge,
    .result = percentile_result,
    .save = percentile_save,
    .load = percentile_load,
    .undo = percentile_undo,
    .release = ranking_release,
};

/* The same operations: dropped_bits tells the two apart. */
const agg_class approximate_percentile_class = {
    .state_size = sizeof(ranking),
    .add = percentile_add,
    .merge = percentile_merge,
    .result = percentile_result,
    .save = percentile_save,
    .load = percentile_load,
    .undo = percentile_undo,
    .release = ranking_release,
};
