/* decimal_test.c - Decimals at their limits, and at random against GMP's exact fractions. */
#include "unit.h"

#include <float.h>
#include <gmp.h>
#include <math.h>
#include <stdlib.h>

#include "data/decimal.h"

enum { ROUNDS = 10000 };

static arena memory;

static int release_memory(UNUSED void **state) {
    arena_release(&memory);
    return 0;
}

static value parse(const char *text) {
    return decimal_parse(&memory, slice_of(text));
}

static const sql_type *type(int precision, int scale) {
    return type_decimal(&memory, precision, scale);
}

/* The digits, or an error's message. */
static const char *text_of(value d) {
    if (value_is_error(d)) return d.bytes;
    buffer text = buffer_in(&memory);
    decimal_append(&text, d);
    return buffer_text(&text);
}

static void text_keeps_its_scale(UNUSED void **state) {
    const char *cases[][2] = {
        {"2.50", "2.50"},
        {"-.05", "-0.05"},
        {"+007.", "7"},
        {"-0.0", "0.0"},
        {"1.5e3", "1500"},
        {"15E-4", "0.0015"},
        {"0e99999999999", "0"},
        {"-9223372036854775808", "-9223372036854775808"},
        {"0.0000000000000000000000123", "0.0000000000000000000000123"},
        {"1 ", "'1 ' is not a number"},
        {"NaN", "'NaN' is not a number"},
        {"1e10000", "the number has more than 10000 digits"},
        {"1e-10001", "the number has more than 10000 digits"},
        {"1e99999999999999999999", "the number has more than 10000 digits"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_string_equal(text_of(parse(cases[i][0])), cases[i][1]);
}

static void limbs_are_used_only_beyond_64_bits(UNUSED void **state) {
    value least = parse("-9223372036854775808"), beyond = decimal_negate(&memory, least);
    assert_int_equal(least.size, 0);
    assert_int_equal(beyond.size, 1);
    assert_int_equal(decimal_negate(&memory, beyond).size, 0);
}

static void a_literal_has_a_digit_before_the_point(UNUSED void **state) {
    const char *cases[][2] = {
        {"2.50", "DECIMAL(3, 2)"},
        {"0.05", "DECIMAL(3, 2)"},
        {"0", "DECIMAL(1, 0)"},
        {"-9999999999999999999.9", "DECIMAL(20, 1)"},
        {"10000000000000000000.0", "DECIMAL(21, 1)"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const sql_type *literal = decimal_literal_type(&memory, parse(cases[i][0]));
        assert_string_equal(type_name(&memory, literal), cases[i][1]);
    }
}

static void the_longest_numbers_work(UNUSED void **state) {
    buffer nines = buffer_in(&memory);
    buffer_append_text(&nines, "0.");
    buffer_repeat(&nines, '9', DECIMAL_MAX_PRECISION);
    value fraction = parse(buffer_text(&nines)), whole = parse(buffer_text(&nines) + 2);
    value tiny = parse("1e-10000");
    const sql_type *wide = type(DECIMAL_MAX_PRECISION, 0);
    const sql_type *fine = type(DECIMAL_MAX_PRECISION, DECIMAL_MAX_PRECISION);

    assert_string_equal(text_of(decimal_multiply(&memory, whole, tiny, fine)), nines.data);
    assert_string_equal(text_of(decimal_add(&memory, fraction, tiny, wide)), "1");
    assert_string_equal(text_of(decimal_remainder(&memory, whole, tiny, wide)), "0");
    assert_true(value_is_error(decimal_divide(&memory, whole, tiny, fine)));
    assert_true(value_is_error(decimal_multiply(&memory, whole, whole, type(20001, 0))));
    assert_true(value_is_error(decimal_multiply(&memory, tiny, tiny, type(20001, 20000))));
    assert_true(value_is_error(decimal_round(&memory, whole, -1, ROUND_TO_CEILING)));
    assert_string_equal(text_of(decimal_round(&memory, whole, INT32_MIN, ROUND_TO_ZERO)), "0");
    assert_true(decimal_compare(whole, fraction) > 0);
    assert_true(isinf(decimal_to_double(whole)));
    assert_true(decimal_to_double(fraction) == 1 && decimal_to_double(tiny) == 0);
}

static void a_double_is_rounded_to_the_precision_first(UNUSED void **state) {
    const struct {
        double number;
        int precision, scale;
        const char *text;
    } cases[] = {
        {-19.99, 6, 2, "-19.99"},
        {1.005, 4, 2, "1.01"},
        {1.005, 30, 2, "1.00"},
        {0.1, 22, 21, "0.100000000000000005551"},
        {1e22, 23, 0, "10000000000000000000000"},
        {-0.0, 20, 1, "0.0"},
        {DBL_TRUE_MIN, 3, 1, "0.0"},
        {99.996, 4, 2, "the number is too large for DECIMAL(4, 2)"},
        {DBL_MAX, 5, 5, "the number is too large for DECIMAL(5, 5)"},
        {NAN, 4, 2, "a DECIMAL cannot be NaN or infinite"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const sql_type *to = type(cases[i].precision, cases[i].scale);
        assert_string_equal(text_of(decimal_from_double(&memory, cases[i].number, to)),
                            cases[i].text);
    }
}

static void low_bits_are_those_of_the_whole_part(UNUSED void **state) {
    assert_int_equal(decimal_low_bits(parse("-7.99")), -7);
    assert_int_equal(decimal_low_bits(parse("18446744073709551619.5")), 3);
    assert_int_equal(decimal_low_bits(parse("-18446744073709551619.5")), -3);
    assert_int_equal(decimal_low_bits(parse("-1e-30")), 0);
}

/* Draws on few digits, so that ties, carries and exact quotients are common. */
static value random_decimal(uint64_t *seed, mpq_t exact) {
    static const char *const alphabets[] = {"0123456789", "09", "05", "0001", "248"};
    static const int lengths[] = {2, 6, 20, 45};
    const char *alphabet = alphabets[random_below(seed, LENGTH(alphabets))];
    buffer text = buffer_in(&memory);
    if (random_below(seed, 2)) buffer_append_char(&text, '-');
    for (int64_t i = random_below(seed, lengths[random_below(seed, LENGTH(lengths))]); i >= 0; i--)
        buffer_append_char(&text, alphabet[random_below(seed, (int64_t)strlen(alphabet))]);
    int scale = (int)random_below(seed, lengths[random_below(seed, LENGTH(lengths))]);

    mpz_set_str(mpq_numref(exact), buffer_text(&text), 10);
    mpz_ui_pow_ui(mpq_denref(exact), 10, scale);
    mpq_canonicalize(exact);
    buffer_printf(&text, "e-%d", scale);
    return parse(buffer_text(&text));
}

static const sql_type *random_type(uint64_t *seed, int likely_scale) {
    int scale = random_below(seed, 2) ? likely_scale : (int)random_below(seed, 30);
    return type(scale + 1 + (int)random_below(seed, 50), scale);
}

/* Whether a number goes up from its floor. `against_half` compares their distance with 1/2. */
static bool goes_up(rounding mode, bool is_negative, int against_half) {
    switch (mode) {
    case ROUND_HALF_AWAY_FROM_ZERO: return against_half > 0 || (against_half == 0 && !is_negative);
    case ROUND_HALF_TO_CEILING: return against_half >= 0;
    case ROUND_TO_ZERO: return is_negative;
    default: return mode == ROUND_TO_CEILING;
    }
}

static void check_result(value actual, const mpq_t exact, const sql_type *to, rounding mode) {
    mpz_t unscaled, rest, limit;
    mpz_inits(unscaled, rest, limit, NULL);
    mpz_ui_pow_ui(unscaled, 10, to->scale);
    mpz_mul(unscaled, unscaled, mpq_numref(exact));
    mpz_fdiv_qr(unscaled, rest, unscaled, mpq_denref(exact));
    bool is_exact = mpz_sgn(rest) == 0;
    mpz_mul_ui(rest, rest, 2);
    if (!is_exact && goes_up(mode, mpq_sgn(exact) < 0, mpz_cmp(rest, mpq_denref(exact))))
        mpz_add_ui(unscaled, unscaled, 1);
    mpz_ui_pow_ui(limit, 10, to->precision);

    if ((!is_exact && mode == ROUND_NEVER) || mpz_cmpabs(unscaled, limit) >= 0) {
        assert_true(value_is_error(actual));
    } else {
        char expected[200];
        gmp_snprintf(expected, sizeof expected, "%Zde-%d", unscaled, to->scale);
        assert_string_equal(text_of(actual), text_of(parse(expected)));
        assert_int_equal(actual.size == 0, mpz_fits_slong_p(unscaled) != 0);
    }
    mpz_clears(unscaled, rest, limit, NULL);
}

static void rounding_agrees_with_fractions(UNUSED void **state) {
    uint64_t seed = 1;
    mpq_t exact;
    mpq_init(exact);
    for (int i = 0; i < ROUNDS; i++, arena_reset(&memory)) {
        value d = random_decimal(&seed, exact);
        const sql_type *to = random_type(&seed, MAX(d.scale - 1, 0));
        rounding mode = (rounding)random_below(&seed, ROUND_TO_CEILING + 1);
        check_result(decimal_fit(&memory, d, to, mode), exact, to, mode);

        value rounded = decimal_round(&memory, d, to->scale, mode);
        if (!value_is_error(rounded)) {
            assert_int_equal(rounded.scale, d.scale);
            rounded = decimal_fit(&memory, rounded, to, ROUND_NEVER);
        }
        check_result(rounded, exact, to, mode);
        assert_true(decimal_to_double(d) == strtod(text_of(d), NULL));
    }
    mpq_clear(exact);
}

static void remainder_of_fractions(mpq_t result, const mpq_t left, const mpq_t right) {
    mpq_div(result, left, right);
    mpz_tdiv_q(mpq_numref(result), mpq_numref(result), mpq_denref(result));
    mpz_set_ui(mpq_denref(result), 1);
    mpq_mul(result, result, right);
    mpq_sub(result, left, result);
}

static void arithmetic_agrees_with_fractions(UNUSED void **state) {
    const struct {
        value (*actual)(arena *, value, value, const sql_type *);
        void (*exact)(mpq_ptr, mpq_srcptr, mpq_srcptr);
        bool divides;
    } operations[] = {
        {decimal_add, mpq_add, false},
        {decimal_subtract, mpq_sub, false},
        {decimal_multiply, mpq_mul, false},
        {decimal_divide, mpq_div, true},
        {decimal_remainder, remainder_of_fractions, true},
    };
    uint64_t seed = 2;
    mpq_t l, r, exact;
    mpq_inits(l, r, exact, NULL);
    for (int i = 0; i < ROUNDS; i++, arena_reset(&memory)) {
        value left = random_decimal(&seed, l), right = random_decimal(&seed, r);
        int order = mpq_cmp(l, r);
        assert_int_equal(decimal_compare(left, right), COMPARE(order, 0));
        const sql_type *to =
            random_type(&seed, i % 2 ? MAX(left.scale, right.scale) : left.scale + right.scale);
        for (size_t j = 0; j < LENGTH(operations); j++) {
            value actual = operations[j].actual(&memory, left, right, to);
            if (operations[j].divides && mpq_sgn(r) == 0) {
                assert_string_equal(text_of(actual), "division by zero");
                continue;
            }
            operations[j].exact(exact, l, r);
            check_result(actual, exact, to, ROUND_NEVER);
        }
    }
    mpq_clears(l, r, exact, NULL);
}

static void a_hash_follows_every_digit_and_no_trailing_zero(UNUSED void **state) {
    const char *equal[][2] = {{"0", "0.000"}, {"-2.5", "-2.5000000000000000000000000000000"}};
    for (size_t i = 0; i < sizeof equal / sizeof *equal; i++)
        assert_int_equal(value_hash(parse(equal[i][0])), value_hash(parse(equal[i][1])));
    /* As doubles, these are one number. */
    assert_int_not_equal(value_hash(parse("1000000000000000000000000000001")),
                         value_hash(parse("1000000000000000000000000000002")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_keeps_its_scale),
        cmocka_unit_test(limbs_are_used_only_beyond_64_bits),
        cmocka_unit_test(a_literal_has_a_digit_before_the_point),
        cmocka_unit_test(the_longest_numbers_work),
        cmocka_unit_test(a_double_is_rounded_to_the_precision_first),
        cmocka_unit_test(low_bits_are_those_of_the_whole_part),
        cmocka_unit_test(a_hash_follows_every_digit_and_no_trailing_zero),
        cmocka_unit_test(rounding_agrees_with_fractions),
        cmocka_unit_test(arithmetic_agrees_with_fractions),
    };
    return cmocka_run_group_tests(tests, NULL, release_memory);
}
