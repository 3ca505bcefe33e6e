/* allocation_test.c - Lack of memory gives ORIEL_NOMEM: no crash, no leak and no wrong row.
 *
 *     [ORIEL_EVERY_ALLOCATION=1] allocation_test [PATTERN] */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "scenarios.h"

static void sql_cases(void **state) {
    (void)state;
    assert_int_equal(sweep_sql_cases(), 0);
}

static void calls(void **state) {
    (void)state;
    assert_int_equal(sweep_calls(), 0);
}

static void builder(void **state) {
    (void)state;
    assert_int_equal(sweep_builder(), 0);
}

static void storage(void **state) {
    (void)state;
    assert_int_equal(sweep_storage(), 0);
}

static void time_zones(void **state) {
    (void)state;
    assert_int_equal(sweep_time_zones(), 0);
}

static void files(void **state) {
    (void)state;
    assert_int_equal(sweep_files(), 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(calls),   cmocka_unit_test(builder),
                                       cmocka_unit_test(storage), cmocka_unit_test(time_zones),
                                       cmocka_unit_test(files),   cmocka_unit_test(sql_cases)};
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
