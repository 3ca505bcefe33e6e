/* key_sort_test.c - A table's keys come out in the order of their bytes, whatever they share. */
#include <stdlib.h>

#include "unit.h"

#include "state/key_table.h"

enum { LONGEST_START = 200, LONGEST_END = 12 };

/* The few letters make ties, and the zeros make keys that differ only in length. */
static void add_random_key(key_table *t, size_t shared_size, uint64_t *seed) {
    char bytes[LONGEST_START + LONGEST_END];
    size_t size = shared_size + (size_t)random_below(seed, LONGEST_END + 1);
    memset(bytes, 's', shared_size);
    for (size_t i = shared_size; i < size; i++) bytes[i] = "\0\0a\xff"[random_below(seed, 4)];
    hashed_key key = key_hashed((slice){bytes, size}, 0);
    if (!key_table_find(t, key)) assert_non_null(key_table_add(t, key, 0));
}

static void check_sorts(size_t tries, size_t shared_size) {
    key_table t = {0};
    uint64_t seed = tries + shared_size;
    for (size_t i = 0; i < tries; i++) add_random_key(&t, shared_size, &seed);
    key_slot *sorted;
    oriel_error err;
    assert_ok(key_table_sort(&t, &sorted, &err));
    for (size_t i = 1; i < t.count; i++)
        assert_true(slice_compare(key_of(sorted[i - 1].payload).bytes,
                                  key_of(sorted[i].payload).bytes) < 0);
    free(sorted);
    key_table_release(&t);
}

static void keys_are_in_order(UNUSED void **state) {
    const size_t tries[] = {0, 1, 2, 40, 100, 5000}, shared_sizes[] = {0, 5, 8, 16, 125, 200};
    for (size_t i = 0; i < LENGTH(tries); i++)
        for (size_t j = 0; j < LENGTH(shared_sizes); j++) check_sorts(tries[i], shared_sizes[j]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(keys_are_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
