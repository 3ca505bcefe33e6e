/* sums.c - Counts, sums and averages of integers and doubles.
 *
 * These run for nearly every record, so each representation has a class of its own, with the
 * smallest state. Integers are summed unsigned: they wrap as Java's do, and an INT keeps the low
 * half only when the result is read. */
#include "func/sums.h"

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
    a->count = wire_take_row_count(in);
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
    a->count = wire_take_row_count(in);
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
