/* timeline_test.c - Entries stay in order, and blocks at least half full, in any order of arrival.
 */
#include "unit.h"

#include "state/timeline.h"

enum { COUNT = 1 << 13, TURN = 1 << 8, HALF_A_BLOCK = 32, ODD_FACTOR = 2654435 };

/* Each puts the numbers below COUNT in some order. */
typedef int64_t ordering(int64_t number);

static int64_t rising(int64_t number) {
    return number;
}

static int64_t falling(int64_t number) {
    return COUNT - 1 - number;
}

static int64_t rising_then_falling(int64_t number) {
    return number < TURN ? number : falling(number) + TURN;
}

static int64_t scattered(int64_t number) {
    return number * ODD_FACTOR % COUNT;
}

static void fill(timeline *t, ordering *order) {
    for (int64_t i = 0; i < COUNT; i++) assert_non_null(timeline_add(t, order(i), sizeof(int64_t)));
    assert_in_range(t->block_count, 1, COUNT / HALF_A_BLOCK + 1);
    int64_t expected = 0;
    const int64_t *entry;
    FOR_EACH_ENTRY_FROM (t, TIMELINE_START, entry) assert_int_equal(*entry, expected++);
    assert_int_equal(expected, COUNT);
}

static void empty(timeline *t, ordering *order) {
    for (int64_t i = 0; i < COUNT; i++) {
        timeline_cursor at = timeline_seek(t, order(i));
        assert_int_equal(*(const int64_t *)timeline_at(t, at), order(i));
        timeline_remove(t, at);
    }
    assert_true(timeline_is_empty(t));
}

static void it_is_filled_and_emptied_in_every_order(UNUSED void **state) {
    ordering *orders[] = {rising, falling, rising_then_falling, scattered};
    const size_t order_count = sizeof orders / sizeof *orders;
    timeline t = {0};
    for (size_t i = 0; i < order_count * order_count; i++) {
        fill(&t, orders[i / order_count]);
        empty(&t, orders[i % order_count]);
    }
    timeline_release(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_is_filled_and_emptied_in_every_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
