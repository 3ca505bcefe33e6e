/* map_test.c - Duplicate keys, and the order of Java's hash table. */
#include "unit.h"

#include "data/map.h"

static void check_duplicates(size_t key_count) {
    arena a = {0};
    size_t entry_count = 2 * key_count;
    value *pairs = ARENA_ARRAY(&a, value, 2 * entry_count);
    for (size_t i = 0; i < entry_count; i++) {
        size_t key = i < key_count ? i : entry_count - 1 - i;
        pairs[2 * i] = value_bigint((int64_t)key);
        pairs[2 * i + 1] = value_bigint((int64_t)i);
    }
    value map = map_build(&a, pairs, entry_count);
    assert_int_equal(map.kind, TYPE_MAP);
    assert_int_equal(map.size, key_count);
    for (size_t i = 0; i < key_count; i++) {
        assert_int_equal(map.items[2 * i].integer, i);
        assert_int_equal(map.items[2 * i + 1].integer, entry_count - 1 - i);
    }
    arena_release(&a);
}

static void a_duplicate_keeps_its_first_place_and_last_value(UNUSED void **state) {
    for (size_t key_count = 0; key_count < 20; key_count++) check_duplicates(key_count);
    check_duplicates(100000);
}

/* `expected` has a digit for each entry: the place in which it was inserted. */
static void check_order(const value *keys, const char *expected) {
    arena a = {0};
    size_t count = strlen(expected);
    value *pairs = ARENA_ARRAY(&a, value, 2 * count);
    for (size_t i = 0; i < count; i++) {
        pairs[2 * i] = keys[i];
        pairs[2 * i + 1] = value_bigint((int64_t)i);
    }
    value ordered = map_in_java_order(&a, map_build(&a, pairs, count));
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(ordered.items[2 * i + 1].integer, expected[i] - '0');
        assert_true(value_equal(ordered.items[2 * i], keys[expected[i] - '0']));
    }
    arena_release(&a);
}

static value text(const char *bytes) {
    return value_string(slice_of(bytes));
}

static void entries_follow_their_buckets(UNUSED void **state) {
    /* "a" hashes to 97. Three entries have four buckets, and four have eight. */
    check_order((value[]){text("b"), text("a"), text("d")}, "210");
    check_order((value[]){text("b"), text("a"), text("d"), text("c")}, "1032");
    check_order((value[]){value_int(3), value_int(0x10000), VALUE_NULL}, "210");
    /* The two UTF-16 units hash to 0x1B0D63, which falls in bucket 0. */
    check_order((value[]){text("a"), text("\U0001F600")}, "10");
}

static void a_bucket_keeps_the_order_of_insertion(UNUSED void **state) {
    check_order((value[]){text("BB"), text("Aa")}, "01");
    check_order((value[]){text("Aa"), text("BB")}, "01");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_duplicate_keeps_its_first_place_and_last_value),
        cmocka_unit_test(entries_follow_their_buckets),
        cmocka_unit_test(a_bucket_keeps_the_order_of_insertion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
