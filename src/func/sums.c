/* sums.c - Counts, sums and averages.
 *
 * These run for nearly every record, so each representation has a class of its own, with the
 * smallest state. Integers are summed unsigned: they wrap as Java's do, and an INT keeps the low
 * half only when the result is read. */
#include "func/sums.h"

#include "data/decimal.h"
#include "func/kept_value.h"

enum {
    HEADROOM_DIGITS = 10, /* What the message about an overflow suggests adding to the precision. */
    LIMBS_ON_STACK = 32,  /* A DECIMAL sum of a few hundred digits needs no allocation. */
};

static uint64_t integer_or_zero(value v) {
    return value_is_null(v) ? 0 : (uint64_t)v.integer;
}

static double double_or_zero(value v) {
    return value_is_null(v) ? 0 : v.real;
}

static oriel_status integer_merge(UNUSED const fn_binding *call, void *state, const void *other,
                                  UNUSED oriel_error *err) {
    *(uint64_t *)state += *(const uint64_t *)other;
    return ORIEL_OK;
}

static value integer_result(const fn_binding *call, const void *state, UNUSED arena *scratch) {
    return value_wrapped(call->result->kind, *(const uint64_t *)state);
}

static void integer_save(UNUSED const fn_binding *call, const void *state, buffer *out) {
    wire_put_signed(out, *(const int64_t *)state);
}

static oriel_status integer_load(UNUSED const fn_binding *call, void *state, wire_reader *in,
                                 UNUSED arena *scratch, UNUSED oriel_error *err) {
    *(int64_t *)state = wire_take_signed(in);
    return ORIEL_OK;
}

static oriel_status double_merge(UNUSED const fn_binding *call, void *state, const void *other,
                                 UNUSED oriel_error *err) {
    *(double *)state += *(const double *)other;
    return ORIEL_OK;
}

static value double_result(UNUSED const fn_binding *call, const void *state,
                           UNUSED arena *scratch) {
    return value_double(*(const double *)state);
}

static void double_save(UNUSED const fn_binding *call, const void *state, buffer *out) {
    wire_put_double(out, *(const double *)state);
}

static oriel_status double_load(UNUSED const fn_binding *call, void *state, wire_reader *in,
                                UNUSED arena *scratch, UNUSED oriel_error *err) {
    *(double *)state = wire_take_double(in);
    return ORIEL_OK;
}

static oriel_status row_count_add(UNUSED const fn_binding *call, void *state,
                                  UNUSED agg_input input, UNUSED oriel_error *err) {
    *(uint64_t *)state += 1;
    return ORIEL_OK;
}

static oriel_status row_count_undo(UNUSED const fn_binding *call, void *state,
                                   UNUSED agg_input input, UNUSED oriel_error *err) {
    *(uint64_t *)state -= 1;
    return ORIEL_OK;
}

const agg_class row_count_class = {
    .state_size = sizeof(uint64_t),
    .add = row_count_add,
    .merge = integer_merge,
    .result = integer_result,
    .save = integer_save,
    .load = integer_load,
    .undo = row_count_undo,
};

static oriel_status value_count_add(UNUSED const fn_binding *call, void *state, agg_input input,
                                    UNUSED oriel_error *err) {
    *(uint64_t *)state += !value_is_null(input.args[0]);
    return ORIEL_OK;
}

static oriel_status value_count_undo(UNUSED const fn_binding *call, void *state, agg_input input,
                                     UNUSED oriel_error *err) {
    *(uint64_t *)state -= !value_is_null(input.args[0]);
    return ORIEL_OK;
}

const agg_class value_count_class = {
    .state_size = sizeof(uint64_t),
    .add = value_count_add,
    .merge = integer_merge,
    .result = integer_result,
    .save = integer_save,
    .load = integer_load,
    .undo = value_count_undo,
};

static oriel_status integer_sum_add(UNUSED const fn_binding *call, void *state, agg_input input,
                                    UNUSED oriel_error *err) {
    *(uint64_t *)state += integer_or_zero(input.args[0]);
    return ORIEL_OK;
}

static oriel_status integer_sum_undo(UNUSED const fn_binding *call, void *state, agg_input input,
                                     UNUSED oriel_error *err) {
    *(uint64_t *)state -= integer_or_zero(input.args[0]);
    return ORIEL_OK;
}

const agg_class integer_sum_class = {
    .state_size = sizeof(uint64_t),
    .add = integer_sum_add,
    .merge = integer_merge,
    .result = integer_result,
    .save = integer_save,
    .load = integer_load,
    .undo = integer_sum_undo,
};

static oriel_status double_sum_add(UNUSED const fn_binding *call, void *state, agg_input input,
                                   UNUSED oriel_error *err) {
    *(double *)state += double_or_zero(input.args[0]);
    return ORIEL_OK;
}

static oriel_status double_sum_undo(UNUSED const fn_binding *call, void *state, agg_input input,
                                    UNUSED oriel_error *err) {
    *(double *)state -= double_or_zero(input.args[0]);
    return ORIEL_OK;
}

const agg_class double_sum_class = {
    .state_size = sizeof(double),
    .add = double_sum_add,
    .merge = double_merge,
    .result = double_result,
    .save = double_save,
    .load = double_load,
    .undo = double_sum_undo,
};

static uint64_t sum_integers(value array) {
    uint64_t sum = 0;
    if (value_is_null(array)) return sum;
    for (size_t i = 0; i < array.size; i++) sum += integer_or_zero(array.items[i]);
    return sum;
}

static oriel_status integer_list_sum_add(UNUSED const fn_binding *call, void *state,
                                         agg_input input, UNUSED oriel_error *err) {
    *(uint64_t *)state += sum_integers(input.args[0]);
    return ORIEL_OK;
}

static oriel_status integer_list_sum_undo(UNUSED const fn_binding *call, void *state,
                                          agg_input input, UNUSED oriel_error *err) {
    *(uint64_t *)state -= sum_integers(input.args[0]);
    return ORIEL_OK;
}

const agg_class integer_list_sum_class = {
    .state_size = sizeof(uint64_t),
    .add = integer_list_sum_add,
    .merge = integer_merge,
    .result = integer_result,
    .save = integer_save,
    .load = integer_load,
    .undo = integer_list_sum_undo,
};

static double sum_doubles(value array) {
    double sum = 0;
    if (value_is_null(array)) return sum;
    for (size_t i = 0; i < array.size; i++) sum += double_or_zero(array.items[i]);
    return sum;
}

static oriel_status double_list_sum_add(UNUSED const fn_binding *call, void *state, agg_input input,
                                        UNUSED oriel_error *err) {
    *(double *)state += sum_doubles(input.args[0]);
    return ORIEL_OK;
}

static oriel_status double_list_sum_undo(UNUSED const fn_binding *call, void *state,
                                         agg_input input, UNUSED oriel_error *err) {
    *(double *)state -= sum_doubles(input.args[0]);
    return ORIEL_OK;
}

const agg_class double_list_sum_class = {
    .state_size = sizeof(double),
    .add = double_list_sum_add,
    .merge = double_merge,
    .result = double_result,
    .save = double_save,
    .load = double_load,
    .undo = double_list_sum_undo,
};

typedef struct average {
    int64_t count;
    union {
        uint64_t integer_sum;
        double double_sum;
    };
} average;

static oriel_status integer_average_add(UNUSED const fn_binding *call, void *state, agg_input input,
                                        UNUSED oriel_error *err) {
    average *a = state;
    a->count += !value_is_null(input.args[0]);
    a->integer_sum += integer_or_zero(input.args[0]);
    return ORIEL_OK;
}

static oriel_status integer_average_undo(UNUSED const fn_binding *call, void *state,
                                         agg_input input, UNUSED oriel_error *err) {
    average *a = state;
    a->count -= !value_is_null(input.args[0]);
    a->integer_sum -= integer_or_zero(input.args[0]);
    return ORIEL_OK;
}

static oriel_status integer_average_merge(UNUSED const fn_binding *call, void *state,
                                          const void *other, UNUSED oriel_error *err) {
    average *a = state;
    const average *b = other;
    a->count += b->count;
    a->integer_sum += b->integer_sum;
    return ORIEL_OK;
}

static value integer_average_result(const fn_binding *call, const void *state,
                                    UNUSED arena *scratch) {
    const average *a = state;
    value sum = value_wrapped(call->args[0].type->kind, a->integer_sum);
    return value_double(a->count ? (double)sum.integer / (double)a->count : 0);
}

static void integer_average_save(UNUSED const fn_binding *call, const void *state, buffer *out) {
    const average *a = state;
    wire_put_signed(out, a->count);
    wire_put_signed(out, (int64_t)a->integer_sum);
}

static oriel_status integer_average_load(UNUSED const fn_binding *call, void *state,
                                         wire_reader *in, UNUSED arena *scratch,
                                         UNUSED oriel_error *err) {
    average *a = state;
    a->count = wire_take_signed(in);
    a->integer_sum = (uint64_t)wire_take_signed(in);
    return ORIEL_OK;
}

const agg_class integer_average_class = {
    .state_size = sizeof(average),
    .add = integer_average_add,
    .merge = integer_average_merge,
    .result = integer_average_result,
    .save = integer_average_save,
    .load = integer_average_load,
    .undo = integer_average_undo,
    .needs_rows = true,
};

static oriel_status double_average_add(UNUSED const fn_binding *call, void *state, agg_input input,
                                       UNUSED oriel_error *err) {
    average *a = state;
    a->count += !value_is_null(input.args[0]);
    a->double_sum += double_or_zero(input.args[0]);
    return ORIEL_OK;
}

static oriel_status double_average_undo(UNUSED const fn_binding *call, void *state, agg_input input,
                                        UNUSED oriel_error *err) {
    average *a = state;
    a->count -= !value_is_null(input.args[0]);
    a->double_sum -= double_or_zero(input.args[0]);
    return ORIEL_OK;
}

static oriel_status double_average_merge(UNUSED const fn_binding *call, void *state,
                                         const void *other, UNUSED oriel_error *err) {
    average *a = state;
    const average *b = other;
    a->count += b->count;
    a->double_sum += b->double_sum;
    return ORIEL_OK;
}

static value double_average_result(UNUSED const fn_binding *call, const void *state,
                                   UNUSED arena *scratch) {
    const average *a = state;
    return value_double(a->count ? a->double_sum / (double)a->count : 0);
}

static void double_average_save(UNUSED const fn_binding *call, const void *state, buffer *out) {
    const average *a = state;
    wire_put_signed(out, a->count);
    wire_put_double(out, a->double_sum);
}

static oriel_status double_average_load(UNUSED const fn_binding *call, void *state, wire_reader *in,
                                        UNUSED arena *scratch, UNUSED oriel_error *err) {
    average *a = state;
    a->count = wire_take_signed(in);
    a->double_sum = wire_take_double(in);
    return ORIEL_OK;
}

const agg_class double_average_class = {
    .state_size = sizeof(average),
    .add = double_average_add,
    .merge = double_average_merge,
    .result = double_average_result,
    .save = double_average_save,
    .load = double_average_load,
    .undo = double_average_undo,
    .needs_rows = true,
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
