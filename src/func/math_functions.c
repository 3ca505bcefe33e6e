/* math_functions.c - Rounding, powers, trigonometry and extremes, with the results of Java's Math.
 * A DOUBLE outside a function's domain gives NaN or an infinity, not an error. */
#include <math.h>

#include "base/number.h"
#include "base/random.h"
#include "base/text.h"
#include "data/cast.h"
#include "data/decimal.h"
#include "func/families.h"

enum { EARTH_RADIUS_KM = 6371, EARTH_RADIUS_MILES = 3959 };

static value absolute(fn_call *call, const value *args) {
    value x = args[0];
    if (x.kind == TYPE_DOUBLE) return value_double(fabs(x.real));
    if (x.kind != TYPE_DECIMAL) return value_wrapped(x.kind, int64_magnitude(x.integer));
    return decimal_is_negative(x) ? decimal_negate(call->scratch, x) : x;
}

static value sign(UNUSED fn_call *call, const value *args) {
    value x = args[0];
    if (x.kind == TYPE_DOUBLE) return value_int(COMPARE(x.real, 0));
    if (x.kind == TYPE_DECIMAL) return value_int(decimal_compare(x, decimal_of(0, 0)));
    return value_int(COMPARE(x.integer, 0));
}

static value round_up(fn_call *call, const value *args) {
    value x = args[0];
    if (x.kind == TYPE_DECIMAL) return decimal_round(call->scratch, x, 0, ROUND_TO_CEILING);
    return x.kind == TYPE_DOUBLE ? value_double(ceil(x.real)) : x;
}

static value round_down(fn_call *call, const value *args) {
    value x = args[0];
    if (x.kind == TYPE_DECIMAL) return decimal_round(call->scratch, x, 0, ROUND_TO_FLOOR);
    return x.kind == TYPE_DOUBLE ? value_double(floor(x.real)) : x;
}

/* Adding one half first would itself round, and take 0.49999999999999994 to 1. */
static double round_half_to_ceiling(double x) {
    double below = floor(x);
    return x - below >= 0.5 ? below + 1 : below;
}

/* As in ksqlDB, a carry may give a DECIMAL one digit more than its type has. */
static value to_whole(arena *a, value x, rounding mode) {
    static const sql_type any_whole = {.kind = TYPE_DECIMAL, .precision = DECIMAL_MAX_PRECISION};
    if (x.kind == TYPE_DECIMAL) return decimal_fit(a, x, &any_whole, mode);
    if (x.kind != TYPE_DOUBLE) return value_bigint(x.integer);
    double whole = mode == ROUND_TO_ZERO ? x.real : round_half_to_ceiling(x.real);
    return cast_double_to_integer(whole, TYPE_BIGINT);
}

/* It is the shortest text that is rounded: 1.005 gives 1.01, though the double is a little less. */
static value double_to_places(arena *a, double x, int places, rounding mode) {
    if (!isfinite(x)) return value_error("NaN and infinities cannot be rounded");
    char text[NUMBER_TEXT_BYTES];
    value d = decimal_parse(a, slice_between(text, write_double(text, x)));
    if (!value_is_error(d)) d = decimal_round(a, d, places, mode);
    return value_is_error(d) ? d : value_double(decimal_to_double(d));
}

static value integer_to_places(arena *a, value x, int places, rounding mode) {
    value d = decimal_round(a, decimal_of(x.integer, 0), places, mode);
    if (value_is_error(d)) return d;
    if (d.size || (x.kind == TYPE_INT && d.integer != (int32_t)d.integer))
        return value_errorf(a, "the result is too large for %s", kind_name(x.kind));
    return value_integer(x.kind, d.integer);
}

static value round_by(rounding mode, fn_call *call, const value *args) {
    value x = args[0];
    if (call->binding->arg_count == 1) return to_whole(call->scratch, x, mode);
    int places = (int)args[1].integer;
    if (x.kind == TYPE_DECIMAL) return decimal_round(call->scratch, x, places, mode);
    if (x.kind == TYPE_DOUBLE) return double_to_places(call->scratch, x.real, places, mode);
    return integer_to_places(call->scratch, x, places, mode);
}

static value round_nearest(fn_call *call, const value *args) {
    return round_by(ROUND_HALF_TO_CEILING, call, args);
}

static value round_to_zero(fn_call *call, const value *args) {
    return round_by(ROUND_TO_ZERO, call, args);
}

static oriel_status whole_decimal_type(fn_binding *binding, arena *a, oriel_error *err) {
    const sql_type *given = binding->args[0].type;
    binding->result = type_decimal(a, MAX(given->precision - given->scale, 1), 0);
    return arena_check(a, err);
}

static double cotangent(double x) {
    return 1 / tan(x);
}

static double degrees(double angle) {
    return angle * (180 / M_PI);
}

static double radians(double angle) {
    return angle * (M_PI / 180);
}

/* Defines apply_NAME, the body that applies a C function to one DOUBLE. */
#define DEFINE_APPLY(name)                                               \
    static value apply_##name(UNUSED fn_call *call, const value *args) { \
        return value_double((name)(args[0].real));                       \
    }

DEFINE_APPLY(sqrt)
DEFINE_APPLY(cbrt)
DEFINE_APPLY(exp)
DEFINE_APPLY(log)
DEFINE_APPLY(sin)
DEFINE_APPLY(cos)
DEFINE_APPLY(tan)
DEFINE_APPLY(cotangent)
DEFINE_APPLY(asin)
DEFINE_APPLY(acos)
DEFINE_APPLY(atan)
DEFINE_APPLY(sinh)
DEFINE_APPLY(cosh)
DEFINE_APPLY(tanh)
DEFINE_APPLY(degrees)
DEFINE_APPLY(radians)

static value angle_of_point(UNUSED fn_call *call, const value *args) {
    return value_double(atan2(args[0].real, args[1].real));
}

static value power(UNUSED fn_call *call, const value *args) {
    double base = args[0].real, exponent = args[1].real;
    if (fabs(base) == 1 && !isfinite(exponent)) return value_double(NAN); /* C would say 1. */
    return value_double(pow(base, exponent));
}

static value log_to_base(UNUSED fn_call *call, const value *args) {
    double base = args[0].real;
    return value_double(base <= 0 || base == 1 ? NAN : log(args[1].real) / log(base));
}

static value pi(UNUSED fn_call *call, UNUSED const value *args) {
    return value_double(M_PI);
}

static value random_fraction(fn_call *call, UNUSED const value *args) {
    return value_double((double)(random_next(call->random) >> 11) * 0x1p-53);
}

/* `direction` is 1 for the greatest and -1 for the least. The first of equals wins. */
static value extreme(int direction, const fn_call *call, const value *args) {
    value best = VALUE_NULL;
    for (size_t i = 0; i < call->binding->arg_count; i++) {
        if (value_is_null(args[i])) continue;
        if (value_is_null(best) || direction * value_compare(args[i], best) > 0) best = args[i];
    }
    return best;
}

static value greatest(fn_call *call, const value *args) {
    return extreme(1, call, args);
}

static value least(fn_call *call, const value *args) {
    return extreme(-1, call, args);
}

/* The arguments are not cast to this type, because ksqlDB leaves the winner its own scale. */
static oriel_status widest_decimal_type(fn_binding *binding, arena *a, oriel_error *err) {
    binding->result = binding->args[0].type;
    for (size_t i = 1; binding->result && i < binding->arg_count; i++)
        binding->result = type_widen(a, binding->result, binding->args[i].type);
    return arena_check(a, err);
}

/* 0 for an unknown unit. */
static int earth_radius(slice unit) {
    static const struct {
        const char *name;
        int radius;
    } units[] = {
        {"km", EARTH_RADIUS_KM},         {"kilometer", EARTH_RADIUS_KM},
        {"kilometers", EARTH_RADIUS_KM}, {"kilometre", EARTH_RADIUS_KM},
        {"kilometres", EARTH_RADIUS_KM}, {"mi", EARTH_RADIUS_MILES},
        {"mile", EARTH_RADIUS_MILES},    {"miles", EARTH_RADIUS_MILES},
    };
    for (size_t i = 0; i < LENGTH(units); i++)
        if (text_is(unit, units[i].name)) return units[i].radius;
    return 0;
}

static double haversine(double angle) {
    double sine = sin(radians(angle) / 2);
    return sine * sine;
}

static value geo_distance(fn_call *call, const value *args) {
    enum { UNIT_INDEX = 4 };
    for (size_t i = 0; i < UNIT_INDEX; i++)
        if (value_is_null(args[i])) return VALUE_NULL;
    double lat1 = args[0].real, lon1 = args[1].real, lat2 = args[2].real, lon2 = args[3].real;
    if (fabs(lat1) > 90 || fabs(lat2) > 90) return value_error("a latitude must be from -90 to 90");
    if (fabs(lon1) > 180 || fabs(lon2) > 180)
        return value_error("a longitude must be from -180 to 180");

    value unit = call->binding->arg_count > UNIT_INDEX ? args[UNIT_INDEX] : VALUE_NULL;
    int radius = value_is_null(unit) ? EARTH_RADIUS_KM : earth_radius(value_slice(unit));
    if (radius == 0)
        return value_errorf(call->scratch, "the unit must be 'km' or 'miles', not '%.*s'",
                            SLICE_ARGS(text_excerpt(value_slice(unit))));

    double h =
        haversine(lat2 - lat1) + haversine(lon2 - lon1) * cos(radians(lat1)) * cos(radians(lat2));
    /* Between opposite points, rounding can take `h` just above 1. */
    return value_double(2 * asin(sqrt(h > 1 ? 1 : h)) * radius);
}

#define NUMBER "INT|BIGINT|DECIMAL|DOUBLE"
#define ORDERED_BUT_DECIMAL "INT|BIGINT|DOUBLE|DATE|TIME|TIMESTAMP|STRING|BYTES"

const fn_def math_functions[] = {
    {"ABS(x T: " NUMBER ") -> T",
     "The absolute value. The least INT or BIGINT has none, and stays as it is.", .body = absolute},
    {"SIGN(x " NUMBER ") -> INT", "-1, 0 or 1, as x is negative, zero or positive.", .body = sign},
    {"CEIL(x T: " NUMBER ") -> T", "The least whole number that is not below x.", .body = round_up},
    {"FLOOR(x T: " NUMBER ") -> T", "The greatest whole number that is not above x.",
     .body = round_down},
    {"ROUND(x INT|BIGINT|DOUBLE) -> BIGINT",
     "The nearest whole number. A tie goes up: 2.5 gives 3, and -2.5 gives -2.",
     .body = round_nearest},
    {"ROUND(x DECIMAL) -> ?", "The nearest whole number, as a DECIMAL of scale 0. A tie goes up.",
     .body = round_nearest, .result_type = whole_decimal_type},
    {"ROUND(x T: " NUMBER ", places INT) -> T",
     "Rounds to so many places after the point, or before it if negative. A tie goes up, and a "
     "DECIMAL keeps its scale.",
     .body = round_nearest},
    {"TRUNC(x INT|BIGINT|DOUBLE) -> BIGINT", "The whole part of x.", .body = round_to_zero},
    {"TRUNC(x DECIMAL) -> ?", "The whole part of x, as a DECIMAL of scale 0.",
     .body = round_to_zero, .result_type = whole_decimal_type},
    {"TRUNC(x T: " NUMBER ", places INT) -> T",
     "Cuts x off at so many places after the point, or before it if negative. A DECIMAL keeps its "
     "scale.",
     .body = round_to_zero},
    {"SQRT(x DOUBLE) -> DOUBLE", "The square root.", .body = apply_sqrt},
    {"CBRT(x DOUBLE) -> DOUBLE", "The cube root.", .body = apply_cbrt},
    {"POWER(x DOUBLE, y DOUBLE) -> DOUBLE", "x to the power of y.", .body = power},
    {"EXP(x DOUBLE) -> DOUBLE", "e to the power of x.", .body = apply_exp},
    {"LN(x DOUBLE) -> DOUBLE", "The natural logarithm.", .body = apply_log},
    {"LOG(x DOUBLE) -> DOUBLE", "The natural logarithm, as LN.", .body = apply_log},
    {"LOG(base DOUBLE, x DOUBLE) -> DOUBLE",
     "The logarithm to a base. NaN if the base is 1 or not positive.", .body = log_to_base},
    {"SIN(radians DOUBLE) -> DOUBLE", "The sine.", .body = apply_sin},
    {"COS(radians DOUBLE) -> DOUBLE", "The cosine.", .body = apply_cos},
    {"TAN(radians DOUBLE) -> DOUBLE", "The tangent.", .body = apply_tan},
    {"COT(radians DOUBLE) -> DOUBLE", "The cotangent.", .body = apply_cotangent},
    {"ASIN(x DOUBLE) -> DOUBLE", "The inverse sine, in radians.", .body = apply_asin},
    {"ACOS(x DOUBLE) -> DOUBLE", "The inverse cosine, in radians.", .body = apply_acos},
    {"ATAN(x DOUBLE) -> DOUBLE", "The inverse tangent, in radians.", .body = apply_atan},
    {"ATAN2(y DOUBLE, x DOUBLE) -> DOUBLE",
     "The angle from the x axis to the point (x, y), in radians.", .body = angle_of_point},
    {"SINH(x DOUBLE) -> DOUBLE", "The hyperbolic sine.", .body = apply_sinh},
    {"COSH(x DOUBLE) -> DOUBLE", "The hyperbolic cosine.", .body = apply_cosh},
    {"TANH(x DOUBLE) -> DOUBLE", "The hyperbolic tangent.", .body = apply_tanh},
    {"DEGREES(radians DOUBLE) -> DOUBLE", "The same angle in degrees.", .body = apply_degrees},
    {"RADIANS(degrees DOUBLE) -> DOUBLE", "The same angle in radians.", .body = apply_radians},
    {"PI() -> DOUBLE", "The ratio of a circle's circumference to its diameter.", .body = pi},
    {"RANDOM() -> DOUBLE", "A random number that is at least 0 and less than 1.",
     .body = random_fraction, .flags = FN_VOLATILE},
    {"GREATEST(first T: " ORDERED_BUT_DECIMAL ", others T...) -> T",
     "The greatest argument that is not NULL.", .body = greatest, .flags = FN_SEES_NULL},
    {"GREATEST(first DECIMAL, others DECIMAL...) -> ?",
     "The greatest argument that is not NULL, in a DECIMAL that can hold any of them.",
     .body = greatest, .flags = FN_SEES_NULL, .result_type = widest_decimal_type},
    {"LEAST(first T: " ORDERED_BUT_DECIMAL ", others T...) -> T",
     "The least argument that is not NULL.", .body = least, .flags = FN_SEES_NULL},
    {"LEAST(first DECIMAL, others DECIMAL...) -> ?",
     "The least argument that is not NULL, in a DECIMAL that can hold any of them.", .body = least,
     .flags = FN_SEES_NULL, .result_type = widest_decimal_type},
    {"GEO_DISTANCE(lat1 DOUBLE, lon1 DOUBLE, lat2 DOUBLE, lon2 DOUBLE, [unit STRING]) -> DOUBLE",
     "The distance over the Earth between two points given in degrees, in 'km' (the default) or "
     "'miles'.",
     .body = geo_distance, .flags = FN_SEES_NULL},
    {0},
};
