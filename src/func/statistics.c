/* statistics.c - Sample variance and Pearson's correlation.
 *
 * The order of the floating-point operations is ksqlDB's, so that results agree to the last bit. */
#include "func/statistics.h"

#include <math.h>

/* Unsigned so that no input can overflow it, and aligned as a state is. */
typedef unsigned __int128 wide_sum __attribute__((aligned(8)));

/* Integers are summed exactly, which keeps the spread of large, close values such as times. */
typedef struct spread {
    int64_t count;
    double squared_deviations;
    double real_sum;
    wide_sum integer_sum;
} spread;

static bool takes_doubles(const fn_binding *call) {
    return call->args[0].type->kind == TYPE_DOUBLE;
}

static double wide_to_double(wide_sum bits) {
    return (double)(__int128)bits;
}

/* The number of values times the distance of `v` from their mean. */
static double scaled_deviation(const spread *s, value v) {
    if (v.kind == TYPE_DOUBLE) return v.real * (double)(s->count + 1) - (s->real_sum + v.real);
    return wide_to_double((wide_sum)v.integer * (wide_sum)s->count - s->integer_sum);
}

/* What the last of `count` values adds to the squared deviations. */
static double contribution(double deviation, int64_t count) {
    return count < 2 ? 0 : deviation * deviation / ((double)count * (double)(count - 1));
}

static oriel_status spread_add(const fn_binding *call, void *state, agg_input input,
                               UNUSED oriel_error *err) {
    spread *s = state;
    value v = input.args[0];
    if (value_is_null(v)) return ORIEL_OK;
    s->squared_deviations += contribution(scaled_deviation(s, v), s->count + 1);
    s->count++;
    if (takes_doubles(call))
        s->real_sum += v.real;
    else
        s->integer_sum += (wide_sum)v.integer;
    return ORIEL_OK;
}

static oriel_status spread_undo(const fn_binding *call, void *state, agg_input input,
                                UNUSED oriel_error *err) {
    spread *s = state;
    value v = input.args[0];
    if (value_is_null(v)) return ORIEL_OK;
    s->squared_deviations -= contribution(scaled_deviation(s, v), s->count);
    s->count--;
    if (takes_doubles(call))
        s->real_sum -= v.real;
    else
        s->integer_sum -= (wide_sum)v.integer;
    if (s->count == 0) *s = (spread){0}; /* Forgets what rounding left behind. */
    return ORIEL_OK;
}

static double distance_of_means(const fn_binding *call, const spread *a, const spread *b) {
    if (takes_doubles(call)) return a->real_sum / (double)a->count - b->real_sum / (double)b->count;
    wide_sum scaled = a->integer_sum * (wide_sum)b->count - b->integer_sum * (wide_sum)a->count;
    return wide_to_double(scaled) / ((double)a->count * (double)b->count);
}

static oriel_status spread_merge(const fn_binding *call, void *state, const void *other,
                                 UNUSED oriel_error *err) {
    spread *s = state;
    const spread *o = other;
    s->squared_deviations += o->squared_deviations;
    if (s->count > 0 && o->count > 0) {
        double distance = distance_of_means(call, s, o);
        double pairs = (double)s->count * (double)o->count;
        s->squared_deviations += pairs * distance * distance / (double)(s->count + o->count);
    }
    s->count += o->count;
    s->real_sum += o->real_sum;
    s->integer_sum += o->integer_sum;
    return ORIEL_OK;
}

static double variance_of(const spread *s) {
    /* Undoing can round to just below zero. */
    if (s->count < 2 || s->squared_deviations < 0) return 0;
    return s->squared_deviations / (double)(s->count - 1);
}

static value variance_result(UNUSED const fn_binding *call, const void *state,
                             UNUSED arena *scratch) {
    return value_double(variance_of(state));
}

static value standard_deviation_result(UNUSED const fn_binding *call, const void *state,
                                       UNUSED arena *scratch) {
    return value_double(sqrt(variance_of(state)));
}

static void spread_save(const fn_binding *call, const void *state, buffer *out) {
    const spread *s = state;
    wire_put_signed(out, s->count);
    wire_put_double(out, s->squared_deviations);
    if (takes_doubles(call)) {
        wire_put_double(out, s->real_sum);
    } else {
        wire_put_signed(out, (int64_t)(s->integer_sum >> 64));
        wire_put_signed(out, (int64_t)s->integer_sum);
    }
}

static oriel_status spread_load(const fn_binding *call, void *state, wire_reader *in,
                                UNUSED arena *scratch, UNUSED oriel_error *err) {
    spread *s = state;
    s->count = wire_take_row_count(in);
    s->squared_deviations = wire_take_double(in);
    if (takes_doubles(call)) {
        s->real_sum = wire_take_double(in);
    } else {
        s->integer_sum = (wide_sum)wire_take_signed(in) << 64;
        s->integer_sum |= (uint64_t)wire_take_signed(in);
    }
    return ORIEL_OK;
}

const agg_class variance_class = {
    .state_size = sizeof(spread),
    .add = spread_add,
    .merge = spread_merge,
    .result = variance_result,
    .save = spread_save,
    .load = spread_load,
    .undo = spread_undo,
    .needs_rows = true,
};

const agg_class standard_deviation_class = {
    .state_size = sizeof(spread),
    .add = spread_add,
    .merge = spread_merge,
    .result = standard_deviation_result,
    .save = spread_save,
    .load = spread_load,
    .undo = spread_undo,
    .needs_rows = true,
};

typedef struct pair_sums {
    double count, x, y, xx, yy, xy;
} pair_sums;

static void pair_sums_add(pair_sums *sums, const pair_sums *more, double sign) {
    sums->count += sign * more->count;
    sums->x += sign * more->x;
    sums->y += sign * more->y;
    sums->xx += sign * more->xx;
    sums->yy += sign * more->yy;
    sums->xy += sign * more->xy;
}

static double as_double(value v) {
    return v.kind == TYPE_DOUBLE ? v.real : (double)v.integer;
}

static pair_sums sums_of_row(agg_input input) {
    if (value_is_null(input.args[0]) || value_is_null(input.args[1])) return (pair_sums){0};
    double x = as_double(input.args[0]), y = as_double(input.args[1]);
    return (pair_sums){1, x, y, x * x, y * y, x * y};
}

static oriel_status correlation_add(UNUSED const fn_binding *call, void *state, agg_input input,
                                    UNUSED oriel_error *err) {
    pair_sums row = sums_of_row(input);
    pair_sums_add(state, &row, 1);
    return ORIEL_OK;
}

static oriel_status correlation_undo(UNUSED const fn_binding *call, void *state, agg_input input,
                                     UNUSED oriel_error *err) {
    pair_sums row = sums_of_row(input);
    pair_sums_add(state, &row, -1);
    return ORIEL_OK;
}

static oriel_status correlation_merge(UNUSED const fn_binding *call, void *state, const void *other,
                                      UNUSED oriel_error *err) {
    pair_sums_add(state, other, 1);
    return ORIEL_OK;
}

static value correlation_result(UNUSED const fn_binding *call, const void *state,
                                UNUSED arena *scratch) {
    const pair_sums *s = state;
    if (s->count < 2) return value_double(NAN);
    double covariance = s->count * s->xy - s->x * s->y;
    double x_spread = s->count * s->xx - s->x * s->x;
    double y_spread = s->count * s->yy - s->y * s->y;
    return value_double(covariance / sqrt(x_spread * y_spread));
}

static void correlation_save(UNUSED const fn_binding *call, const void *state, buffer *out) {
    const pair_sums *s = state;
    const double sums[] = {s->count, s->x, s->y, s->xx, s->yy, s->xy};
    for (size_t i = 0; i < LENGTH(sums); i++) wire_put_double(out, sums[i]);
}

static oriel_status correlation_load(UNUSED const fn_binding *call, void *state, wire_reader *in,
                                     UNUSED arena *scratch, UNUSED oriel_error *err) {
    pair_sums *s = state;
    double *sums[] = {&s->count, &s->x, &s->y, &s->xx, &s->yy, &s->xy};
    for (size_t i = 0; i < LENGTH(sums); i++) *sums[i] = wire_take_double(in);
    return ORIEL_OK;
}

const agg_class correlation_class = {
    .state_size = sizeof(pair_sums),
    .add = correlation_add,
    .merge = correlation_merge,
    .result = correlation_result,
    .save = correlation_save,
    .load = correlation_load,
    .undo = correlation_undo,
    .needs_rows = true,
};
