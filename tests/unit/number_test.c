/* number_test.c - Numbers to and from text, held against the C library and to_chars. */
#include "unit.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/double_digits.h"
#include "base/number.h"

enum { ROUNDS = 50000, TEXT_BYTES = 64 };

static void check_integer(int64_t number) {
    char text[NUMBER_TEXT_BYTES], expected[TEXT_BYTES];
    snprintf(expected, sizeof expected, "%" PRId64, number);
    assert_slice_equal(slice_between(text, write_int64(text, number)), expected);
    int64_t parsed;
    assert_true(parse_int64(slice_of(expected), &parsed));
    assert_int_equal(parsed, number);
}

static void integers_round_trip(UNUSED void **state) {
    check_integer(INT64_MIN);
    check_integer(INT64_MAX);
    for (size_t i = 0; i < LENGTH(powers_of_ten); i++) {
        check_integer(powers_of_ten[i] - 1);
        check_integer(-powers_of_ten[i]);
    }
    for (int64_t i = 0; i < 10000; i++) check_integer(i * 10000 + (9999 - i));
    uint64_t seed = 1;
    for (int i = 0; i < ROUNDS; i++) check_integer((int64_t)(random_next(&seed) >> i % 64));
}

static void integers_are_only_a_sign_and_digits(UNUSED void **state) {
    const char *refused[] = {"",
                             "-",
                             "+-1",
                             " 1",
                             "1 ",
                             "1.0",
                             "1e2",
                             "9223372036854775808",
                             "-9223372036854775809",
                             "18446744073709551617"};
    int64_t number;
    for (size_t i = 0; i < LENGTH(refused); i++)
        assert_false(parse_int64(slice_of(refused[i]), &number));
    assert_true(parse_int64(slice_of("+00000000000000000000000042"), &number));
    assert_int_equal(number, 42);
}

static void doubles_are_laid_out_as_in_java(UNUSED void **state) {
    const struct {
        double number;
        const char *text;
    } cases[] = {
        {0.0, "0.0"},
        {-0.0, "-0.0"},
        {100, "100.0"},
        {-12.5, "-12.5"},
        {0.001, "0.001"},
        {0.00099, "9.9E-4"},
        {0.001234567891, "0.001234567891"},
        {0.1 + 0.2, "0.30000000000000004"},
        {9999999.999999998, "9999999.999999998"},
        {1e7, "1.0E7"},
        {12345678.9, "1.23456789E7"},
        {DBL_MAX, "1.7976931348623157E308"},
        {-DBL_MIN, "-2.2250738585072014E-308"},
        {DBL_TRUE_MIN, "4.9E-324"},
        {-NAN, "NaN"},
        {-INFINITY, "-Infinity"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char text[NUMBER_TEXT_BYTES];
        assert_slice_equal(slice_between(text, write_double(text, cases[i].number)), cases[i].text);
    }
}

/* The digits before any exponent, without zeros at either end. */
static slice significant_digits(char *text, const char *end) {
    size_t count = 0;
    for (const char *at = text; at < end && *at != 'e' && *at != 'E'; at++)
        if ((*at >= '1' && *at <= '9') || (*at == '0' && count)) text[count++] = *at;
    while (count && text[count - 1] == '0') count--;
    return (slice){text, count};
}

static void check_shortest(double number) {
    char text[NUMBER_TEXT_BYTES], shortest[TEXT_BYTES];
    char *end = write_double(text, number);
    double parsed;
    assert_true(parse_double(slice_between(text, end), &parsed));
    assert_int_equal(double_to_bits(parsed), double_to_bits(number));
    const char *shortest_end = double_digits_write(shortest, shortest + sizeof shortest, number);
    assert_true(
        slice_equal(significant_digits(text, end), significant_digits(shortest, shortest_end)));
}

/* Those with no exponent have a path of their own. Few bits make ties, and powers of two. */
static void plain_doubles_have_the_digits_of_to_chars(UNUSED void **state) {
    uint64_t seed = 4;
    for (int i = 0; i < ROUNDS * 4; i++) {
        uint64_t exponent = 1013 + (uint64_t)random_below(&seed, 34);
        uint64_t mantissa = random_next(&seed) >> 12 >> i % 53 << i % 53;
        check_shortest(double_from_bits(exponent << 52 | mantissa));
    }
}

static void doubles_have_the_digits_of_to_chars(UNUSED void **state) {
    uint64_t seed = 2;
    for (int i = 0; i < ROUNDS; i++) {
        int64_t digits = 1 + random_below(&seed, powers_of_ten[1 + i % 17]);
        double few_places = (double)digits / (double)powers_of_ten[random_below(&seed, 11)];
        check_shortest(few_places);
        check_shortest(nextafter(few_places, i % 2 ? INFINITY : -INFINITY));
        double any = double_from_bits(random_next(&seed));
        if (isfinite(any)) check_shortest(any);
    }
}

static void check_parse(const char *text, double expected) {
    double parsed;
    assert_true(parse_double(slice_of(text), &parsed));
    assert_int_equal(double_to_bits(parsed), double_to_bits(expected));
}

static void doubles_parse_as_strtod_does(UNUSED void **state) {
    uint64_t seed = 3;
    for (int i = 0; i < ROUNDS; i++) {
        char text[TEXT_BYTES];
        int64_t whole = random_below(&seed, powers_of_ten[i % 13]);
        int64_t fraction = random_below(&seed, powers_of_ten[i % 11]);
        int64_t reach = i % 2 ? 30 : 340, exponent = random_below(&seed, 2 * reach) - reach;
        snprintf(text, sizeof text, "%" PRId64 ".%03" PRId64 "e%" PRId64, whole, fraction,
                 exponent);
        check_parse(text, strtod(text, NULL));
    }
}

static void doubles_parse_as_in_java(UNUSED void **state) {
    check_parse(" \t+.5\n", 0.5);
    check_parse("-0", -0.0);
    check_parse("5.", 5);
    check_parse("2.5f", 2.5);
    check_parse("1E2D", 100);
    check_parse("NaN", NAN);
    check_parse("-Infinity", -INFINITY);
    check_parse("0.001e99999999999999999999999", INFINITY);
    check_parse("-1000e-99999999999999999999999", -0.0);
    check_parse("0e99999", 0);
    const char *refused[] = {"", ".", "-", "--1", "e5", "1e", "1e+", "1,5", "nan", "inf", "1dd"};
    double number;
    for (size_t i = 0; i < LENGTH(refused); i++)
        assert_false(parse_double(slice_of(refused[i]), &number));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_round_trip),
        cmocka_unit_test(integers_are_only_a_sign_and_digits),
        cmocka_unit_test(doubles_are_laid_out_as_in_java),
        cmocka_unit_test(plain_doubles_have_the_digits_of_to_chars),
        cmocka_unit_test(doubles_have_the_digits_of_to_chars),
        cmocka_unit_test(doubles_parse_as_strtod_does),
        cmocka_unit_test(doubles_parse_as_in_java),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
