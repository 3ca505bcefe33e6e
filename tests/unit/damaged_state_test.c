/* damaged_state_test.c - Stored records that parse, but that no query could have written. Each is
 * beside a sound one, from which it differs in one thing. docs/stored-state.md has the layouts. */
#include "unit.h"

#include "base/wire.h"
#include "runtime/engine.h"
#include "state/memory_store.h"

#define SOURCE "CREATE STREAM s (k STRING KEY, n INT) WITH (kafka_topic='s', value_format='JSON');"
#define COUNT_BY(key, window) \
    SOURCE "SELECT " key ", COUNT(*) FROM s WINDOW " window " GROUP BY " key " EMIT FINAL;"

#define OF_AGGREGATE(rest) ((slice){"q\0A\1" rest, sizeof("q\0A\1" rest) - 1})
#define WINDOW_0 "k\0\0\0\0\0\0\0\0"

/* A record here is a list of unsigned numbers. */
#define NUMBERS(...) (const uint64_t[]){__VA_ARGS__}, LENGTH(((const uint64_t[]){__VA_ARGS__}))
#define SIGNED(number) (2 * (uint64_t)(number))
#define HEAD(due_ms) 2, SIGNED(due_ms), 0
#define ONE_ROW_AT(time_ms) SIGNED(time_ms), SIGNED(1)
#define PARTIAL(time_ms) SIGNED(time_ms), ONE_ROW_AT(time_ms)
#define NO_ROWS 0, 0

static void execute(engine *e, const char *text) {
    oriel_error err;
    for (sql_script script = sql_script_of(slice_of(text));;) {
        const statement *s;
        assert_ok(engine_parse(e, &script, &s, &err));
        if (!s) return;
        assert_ok(engine_execute(e, s, &(outcome){0}, &err));
    }
}

/* Restores the query from that one record, and closes its windows. */
static bool is_refused(const char *script, slice key, const uint64_t *numbers, size_t count) {
    oriel_error err;
    engine *e;
    engine_storage storage = {.store = memory_store_new()};
    buffer bytes = {0};
    for (size_t i = 0; i < count; i++) wire_put_unsigned(&bytes, numbers[i]);
    assert_ok(storage.store->put(storage.store, key, buffer_slice(&bytes), &err));
    assert_ok(engine_new(&(engine_options){.storage = &storage}, &e, &err));
    execute(e, script);
    oriel_status status = engine_finish(e, &err);
    if (status != ORIEL_OK) assert_non_null(strstr(err.message, "a stored record is damaged"));
    engine_free(e);
    memory_store_free(storage.store);
    buffer_release(&bytes);
    return status != ORIEL_OK;
}

static void times_are_within_range(UNUSED void **state) {
    const char *sql = COUNT_BY("k", "TUMBLING (SIZE 10 MILLISECONDS)");
    slice clock = OF_AGGREGATE("."), group = OF_AGGREGATE(WINDOW_0 "a");
    assert_false(is_refused(sql, clock, NUMBERS(SIGNED(INT64_MAX), SIGNED(INT64_MAX), 1)));
    assert_true(is_refused(sql, clock, NUMBERS(SIGNED(INT64_MAX), SIGNED(INT64_MAX - 1), 1)));
    assert_false(is_refused(sql, clock, NUMBERS(SIGNED(4), SIGNED(5), 1)));
    assert_true(is_refused(sql, clock, NUMBERS(SIGNED(5), SIGNED(4), 1)));
    assert_false(is_refused(sql, group, NUMBERS(HEAD(10), ONE_ROW_AT(INT64_C(1) << 62))));
    assert_true(is_refused(sql, group, NUMBERS(HEAD(10), ONE_ROW_AT(INT64_MAX))));
    group = OF_AGGREGATE("k\x7f\xff\xff\xff\xff\xff\xff\xff");
    assert_true(is_refused(sql, group, NUMBERS(HEAD(10), ONE_ROW_AT(0))));
}

static bool is_key_refused(slice key) {
    return is_refused(COUNT_BY("k, n", "TUMBLING (SIZE 10 MILLISECONDS)"), key,
                      NUMBERS(HEAD(10), ONE_ROW_AT(0)));
}

static void keys_are_whole(UNUSED void **state) {
    assert_false(is_key_refused(OF_AGGREGATE(WINDOW_0 "\2a\0\0\2\x80\0\0\0\0\0\0\7")));
    assert_true(is_key_refused(OF_AGGREGATE(WINDOW_0 "\2a\0\0\2\x80\0\0\0\0\0\0")));
    assert_true(is_key_refused(OF_AGGREGATE(WINDOW_0 "\2a\0\0\3\x80\0\0\0\0\0\0\7")));
    assert_true(is_key_refused(OF_AGGREGATE(WINDOW_0 "\2a\0\0")));
    assert_true(is_key_refused(OF_AGGREGATE(WINDOW_0 "\2a")));
}

static void partials_are_in_order(UNUSED void **state) {
    const char *sql = COUNT_BY("k", "SESSION (1 MILLISECOND)");
    slice key = OF_AGGREGATE("ka");
    assert_false(is_refused(sql, key, NUMBERS(HEAD(2), 2, PARTIAL(0), PARTIAL(5))));
    assert_true(is_refused(sql, key, NUMBERS(HEAD(2), 2, PARTIAL(5), PARTIAL(0))));
}

#define RANGE_IS_REFUSED(due_ms, frontier_ms, ...)                                        \
    is_refused(COUNT_BY("k", "HOPPING (SIZE 10 MILLISECONDS, ADVANCE BY 5 MILLISECONDS, " \
                             "GRACE PERIOD 0 MILLISECONDS)"),                             \
               OF_AGGREGATE("ka"), NUMBERS(HEAD(due_ms), SIGNED(frontier_ms), __VA_ARGS__))

static void a_rolling_range_is_split_at_its_frontier(UNUSED void **state) {
    assert_false(RANGE_IS_REFUSED(15, 10, 1, PARTIAL(10), 1, 1, PARTIAL(5), NO_ROWS, 0));
    assert_true(RANGE_IS_REFUSED(15, 11, 1, PARTIAL(10), 1, 1, PARTIAL(5), NO_ROWS, 0));
    assert_true(RANGE_IS_REFUSED(15, 5, 1, PARTIAL(10), 1, 1, PARTIAL(5), NO_ROWS, 0));
    assert_true(RANGE_IS_REFUSED(15, 10, 1, PARTIAL(10), 1, 2, PARTIAL(5), NO_ROWS, 0));
    assert_false(RANGE_IS_REFUSED(15, 10, 0, 0, 0, NO_ROWS, 1, PARTIAL(5)));
    assert_true(RANGE_IS_REFUSED(15, 5, 0, 0, 0, NO_ROWS, 1, PARTIAL(5)));
    assert_true(RANGE_IS_REFUSED(15, 10, 0, 0, 0, NO_ROWS, 0));
}

static void a_hopping_key_is_due_with_a_window_of_its_own(UNUSED void **state) {
    assert_false(RANGE_IS_REFUSED(15, 0, 1, PARTIAL(10), 0, 0, NO_ROWS, 0));
    assert_true(RANGE_IS_REFUSED(16, 0, 1, PARTIAL(10), 0, 0, NO_ROWS, 0));
    assert_true(RANGE_IS_REFUSED(10, 0, 1, PARTIAL(10), 0, 0, NO_ROWS, 0));
    assert_true(RANGE_IS_REFUSED(25, 0, 1, PARTIAL(10), 0, 0, NO_ROWS, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_within_range),
        cmocka_unit_test(keys_are_whole),
        cmocka_unit_test(partials_are_in_order),
        cmocka_unit_test(a_rolling_range_is_split_at_its_frontier),
        cmocka_unit_test(a_hopping_key_is_due_with_a_window_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
