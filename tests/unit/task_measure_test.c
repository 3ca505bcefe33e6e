/* task_measure_test.c - What is counted as an open window, and as state, for each kind of query. */
#include "unit.h"

#include "runtime/engine.h"
#include "state/memory_store.h"
#include "state/shelf.h"

#define COUNTED(window, emit) \
    "SELECT k, COUNT(*) AS n FROM s WINDOW " window " GROUP BY k EMIT " emit ";"
#define TUMBLING "TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 5 SECONDS)"
#define HOPPING "HOPPING (SIZE 30 SECONDS, ADVANCE BY 10 SECONDS, GRACE PERIOD 0 SECONDS)"
#define SLIDING "SLIDING (SIZE 10 SECONDS, GRACE PERIOD 0 SECONDS)"
#define SESSION "SESSION (2 SECONDS, GRACE PERIOD 20 SECONDS)"

typedef struct subject {
    engine *engine;
    query *query; /* The last one started. */
} subject;

static void execute(subject *s, const char *sql) {
    oriel_error err;
    sql_script script = sql_script_of(slice_of(sql));
    for (;;) {
        const statement *next;
        outcome result = {0};
        assert_ok(engine_parse(s->engine, &script, &next, &err));
        if (!next) return;
        assert_ok(engine_execute(s->engine, next, &result, &err));
        if (result.started) s->query = result.started;
    }
}

static subject start(engine_options options, const char *sql) {
    oriel_error err;
    subject s = {0};
    assert_ok(engine_new(&options, &s.engine, &err));
    execute(&s, "CREATE STREAM s (k INT KEY, v INT) WITH (kafka_topic='s', format='JSON');"
                "CREATE STREAM u (k INT KEY, w INT) WITH (kafka_topic='u', format='JSON');");
    execute(&s, sql);
    assert_ok(engine_drain(s.engine, &err));
    return s;
}

static task_size insert(subject *s, int key, int second) {
    oriel_error err;
    buffer sql = {0};
    buffer_printf(&sql, "INSERT INTO s (rowtime, k, v) VALUES (%d000, %d, 1);", second, key);
    execute(s, buffer_text(&sql));
    buffer_release(&sql);
    assert_ok(engine_drain(s->engine, &err));
    return query_measure(s->query);
}

/* Key 1 has records at 101, 104 and 112 s, and key 2 one at 112 s. Then time jumps. */
static void check_windows(const char *sql, uint64_t before_jump, uint64_t after_jump) {
    subject s = start((engine_options){.weighs_state = true}, sql);
    assert_int_equal(query_measure(s.query).open_windows, 0);
    assert_int_equal(query_measure(s.query).state_bytes, 0);
    insert(&s, 1, 101);
    insert(&s, 1, 104);
    insert(&s, 1, 112);
    task_size size = insert(&s, 2, 112);
    assert_int_equal(size.open_windows, before_jump);
    assert_true(size.state_bytes > 0);
    assert_int_equal(insert(&s, 3, 1001).open_windows, after_jump);
    engine_free(s.engine);
}

static void each_key_in_each_window_counts(UNUSED void **state) {
    check_windows(COUNTED(TUMBLING, "CHANGES"), 3, 1);
    check_windows(COUNTED(TUMBLING, "FINAL"), 3, 1);
    check_windows(COUNTED(HOPPING, "CHANGES"), 6, 3);
    check_windows(COUNTED(SESSION, "CHANGES"), 4, 1);
    check_windows(COUNTED(SESSION, "FINAL"), 4, 1);
    /* Key 1 has those from 102 and 104.001 s, and key 2 the one from 102 s. */
    check_windows(COUNTED(SLIDING, "CHANGES"), 3, 1);
}

static void final_windows_that_overlap_count_their_parts(UNUSED void **state) {
    check_windows(COUNTED(HOPPING, "FINAL"), 3, 1);
    check_windows(COUNTED(SLIDING, "FINAL"), 3, 1);
}

static void windows_over_a_windowed_table_count(UNUSED void **state) {
    check_windows("CREATE TABLE t AS " COUNTED(TUMBLING, "CHANGES") //
                  "SELECT k, SUM(n) FROM t WINDOW TUMBLING (SIZE 1 MINUTE, GRACE PERIOD 0 SECONDS)"
                  "GROUP BY k EMIT CHANGES;",
                  2, 1);
}

static void other_state_has_only_bytes(UNUSED void **state) {
    check_windows("SELECT k, COUNT(*) FROM s GROUP BY k EMIT CHANGES;", 0, 0);
    check_windows("SELECT * FROM s JOIN u WITHIN 5 SECONDS ON s.k = u.k EMIT CHANGES;", 0, 0);
}

static void many_keys_are_scaled_from_a_sample(UNUSED void **state) {
    enum { KEYS = 2 * MOST_KEYS_MEASURED };
    subject s = start((engine_options){.weighs_state = true}, COUNTED(SESSION, "FINAL"));
    for (int key = 0; key < KEYS; key++) {
        insert(&s, key, 100);
        insert(&s, key, 110);
    }
    task_size full = query_measure(s.query);
    assert_int_equal(full.open_windows, 2 * KEYS);
    assert_true(insert(&s, 0, 1000).state_bytes < full.state_bytes);
    engine_free(s.engine);
}

static void bytes_are_counted_only_if_asked(UNUSED void **state) {
    subject s = start((engine_options){0}, COUNTED(TUMBLING, "CHANGES"));
    task_size size = insert(&s, 1, 100);
    assert_int_equal(size.open_windows, 1);
    assert_int_equal(size.state_bytes, 0);
    engine_free(s.engine);
}

static void check_evicted(const char *sql) {
    enum { KEYS = 500, LIMIT = 4096 };
    engine_storage storage = {
        .store = memory_store_new(), .notes = memory_store_new(), .memory_limit = LIMIT};
    subject s = start((engine_options){.storage = &storage}, sql);
    for (int key = 0; key < KEYS; key++) {
        task_size size = insert(&s, key, 100);
        assert_int_equal(size.open_windows, key + 1);
        assert_in_range(size.state_bytes, 0, 2 * LIMIT);
    }
    assert_int_equal(insert(&s, 0, 1000).open_windows, 1);
    engine_free(s.engine);
    memory_store_free(storage.store);
    memory_store_free(storage.notes);
}

static void evicted_keys_have_windows_but_no_bytes(UNUSED void **state) {
    check_evicted(COUNTED(TUMBLING, "FINAL"));
    check_evicted(COUNTED(HOPPING, "FINAL"));
    check_evicted(COUNTED(SLIDING, "CHANGES"));
    check_evicted(COUNTED(SESSION, "FINAL"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_key_in_each_window_counts),
        cmocka_unit_test(final_windows_that_overlap_count_their_parts),
        cmocka_unit_test(windows_over_a_windowed_table_count),
        cmocka_unit_test(other_state_has_only_bytes),
        cmocka_unit_test(many_keys_are_scaled_from_a_sample),
        cmocka_unit_test(bytes_are_counted_only_if_asked),
        cmocka_unit_test(evicted_keys_have_windows_but_no_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
