/* decimal_sum.c - The SUM of DECIMALs, which is exact, and fails once it outgrows its type. */
#include "data/decimal.h"
#include "func/kept_value.h"
#include "func/sums.h"

enum {
    HEADROOM_DIGITS = 10, /* What the message about an overflow suggests adding to the precision. */
    LIMBS_ON_STACK = 32,  /* A DECIMAL sum of a few hundred digits needs no allocation. */
};

typedef value decimal_operation(arena *a, value left, value right, const sql_type *type);

static value decimal_total(const fn_binding *call, const kept_value *sum) {
    return value_is_null(sum->value) ? decimal_of(0, call->result->scale) : sum->value;
}

static oriel_status fail_overflow(const sql_type *type, oriel_error *err) {
    return fail(err, ORIEL_FAILED,
                "a SUM no longer fits its type, DECIMAL(%d, %d); CAST its argument to a wider "
                "DECIMAL, such as DECIMAL(%d, %d)",
                type->precision, type->scale,
                MIN(type->precision + HEADROOM_DIGITS, DECIMAL_MAX_PRECISION), type->scale);
}

static oriel_status decimal_sum_apply(const fn_binding *call, kept_value *sum,
                                      decimal_operation *operation, value operand,
                                      oriel_error *err) {
    if (value_is_null(operand)) return ORIEL_OK;
    uint64_t limbs[LIMBS_ON_STACK];
    arena scratch = arena_over(limbs, LENGTH(limbs));
    value total = operation(&scratch, decimal_total(call, sum), operand, call->result);
    oriel_status status = arena_check(&scratch, err);
    if (status == ORIEL_OK && value_is_error(total)) status = fail_overflow(call->result, err);
    if (status == ORIEL_OK) status = kept_value_set(sum, total, 0, err);
    arena_release(&scratch);
    return status;
}

static oriel_status decimal_sum_add(const fn_binding *call, void *state, agg_input input,
                                    oriel_error *err) {
    return decimal_sum_apply(call, state, decimal_add, input.args[0], err);
}

static oriel_status decimal_sum_undo(const fn_binding *call, void *state, agg_input input,
                                     oriel_error *err) {
    return decimal_sum_apply(call, state, decimal_subtract, input.args[0], err);
}

static oriel_status decimal_sum_merge(const fn_binding *call, void *state, const void *other,
                                      oriel_error *err) {
    const kept_value *sum = other;
    return decimal_sum_apply(call, state, decimal_add, sum->value, err);
}

static value decimal_sum_result(const fn_binding *call, const void *state, UNUSED arena *scratch) {
    return decimal_total(call, state);
}

static void decimal_sum_save(UNUSED const fn_binding *call, const void *state, buffer *out) {
    const kept_value *sum = state;
    wire_put_value(out, sum->value);
}

static oriel_status decimal_sum_load(const fn_binding *call, void *state, wire_reader *in,
                                     arena *scratch, oriel_error *err) {
    return kept_value_set(state, wire_take_typed(in, call->result, scratch), 0, err);
}

const agg_class decimal_sum_class = {
    .state_size = sizeof(kept_value),
    .add = decimal_sum_add,
    .merge = decimal_sum_merge,
    .result = decimal_sum_result,
    .save = decimal_sum_save,
    .load = decimal_sum_load,
    .undo = decimal_sum_undo,
    .release = kept_value_release,
};
