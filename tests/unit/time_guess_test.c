/* time_guess_test.c - What several samples together say of how times are written. */
#include "base/time_guess.h"

#include "unit.h"

static time_guess guess_from(const char *first, const char *second) {
    arena a = {0};
    time_guess guess = time_guess_of((slice[]){slice_of(first), slice_of(second)}, 2, &a);
    arena_release(&a);
    return guess;
}

static void check_pattern(const char *first, const char *second, const char *expected) {
    time_guess guess = guess_from(first, second);
    assert_int_equal(guess.pattern_count, 1);
    assert_string_equal(guess.patterns[0], expected);
}

static void one_sample_settles_the_order(UNUSED void **state) {
    assert_int_equal(guess_from("03/04/2025", "12/12/2025").pattern_count, 2);
    check_pattern("03/04/2025", "13/04/2025", "d/M/yyyy");
    check_pattern("03/04/2025", "4/13/2025", "M/d/yyyy");
    assert_int_equal(guess_from("13/04/2025", "04/13/2025").pattern_count, 0);
}

static void one_pattern_fits_every_sample(UNUSED void **state) {
    check_pattern("2025/3/4 9:00", "2025/3/4 9:00:01", "yyyy/M/d[ H:mm[:ss[.SSS]]]");
    check_pattern("4 May 2025", "5 May 2025", "d MMM yyyy");
    check_pattern("4 May 2025", "5 August 2025", "d MMMM yyyy");
    check_pattern("20250314090000", "20250314090001", "yyyyMMddHHmmss");
}

static void numbers_need_one_unit(UNUSED void **state) {
    assert_int_equal(guess_from("1741942800", "1.7419428005e9").unit, TIME_UNIT_SECONDS);
    assert_int_equal(guess_from("1741942800", "1741942800000").unit, TIME_UNIT_NONE);
    assert_int_equal(guess_from("1000", "86400000").unit, TIME_UNIT_NONE);
    assert_true(guess_from("2025-03-14", "2025-03-14 09:00Z").is_iso);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_sample_settles_the_order),
        cmocka_unit_test(one_pattern_fits_every_sample),
        cmocka_unit_test(numbers_need_one_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
