/* threads_test.c - Engines on several threads. scripts/test-threads runs it under ThreadSanitizer.
 */
#include <pthread.h>
#include <sched.h>

#include "library.h"

enum { THREAD_COUNT = 2, PUSHES = 2000 };

static const char script[] =
    "CREATE STREAM s (k STRING KEY, n INT) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON');"
    "SELECT COUNT(*) FROM s WINDOW HOPPING (SIZE 2 DAYS, ADVANCE BY 1 DAY, TIME ZONE 'Asia/Seoul')"
    "  WHERE REGEXP_EXTRACT('k+', k) = 'k' AND RANDOM() < 2 GROUP BY k EMIT FINAL;";

typedef struct work {
    oriel_engine *engine; /* NULL for one of its own. */
    const char *directory;
    int64_t total;
    oriel_status status;
} work;

static oriel_status add_count(void *total, const oriel_row *row) {
    *(int64_t *)total += row->values[0].integer;
    return ORIEL_OK;
}

static oriel_status push_all(oriel_engine *e) {
    oriel_record record = {oriel_text("k"), oriel_text("{}"), 10 * ORIEL_DAY, 0, 0};
    oriel_status status = ORIEL_OK;
    for (int i = 0; i < PUSHES && status == ORIEL_OK; i++)
        while ((status = oriel_push(e, "s", &record, 1, NULL)) == ORIEL_BUSY) sched_yield();
    return status;
}

static void *run(void *argument) {
    work *w = argument;
    if (w->engine) {
        w->status = push_all(w->engine);
        return NULL;
    }
    oriel_engine *own;
    w->status = oriel_open((oriel_setting[]){{"data.dir", w->directory}, {0}}, &own, NULL);
    if (w->status == ORIEL_OK) w->status = oriel_execute(own, script, add_count, &w->total, NULL);
    if (w->status == ORIEL_OK) w->status = push_all(own);
    if (w->status == ORIEL_OK) w->status = oriel_finish(own, NULL);
    oriel_close(own, NULL);
    return NULL;
}

static void run_at_once(work *works) {
    pthread_t threads[THREAD_COUNT];
    for (size_t i = 0; i < THREAD_COUNT; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run, &works[i]), 0);
    for (size_t i = 0; i < THREAD_COUNT; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (size_t i = 0; i < THREAD_COUNT; i++) assert_int_equal(works[i].status, ORIEL_OK);
}

static void two_engines_are_independent(UNUSED void **state) {
    work works[THREAD_COUNT] = {{.directory = temporary_directory()}};
    run_at_once(works);
    for (size_t i = 0; i < THREAD_COUNT; i++) assert_int_equal(works[i].total, 2 * PUSHES);
}

static void two_threads_take_turns_at_one_engine(UNUSED void **state) {
    int64_t total = 0;
    assert_ok(oriel_execute(engine, script, add_count, &total, &err));
    run_at_once((work[THREAD_COUNT]){{.engine = engine}, {.engine = engine}});
    assert_ok(oriel_finish(engine, &err));
    assert_int_equal(total, 2 * PUSHES * THREAD_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LIBRARY_TEST(two_engines_are_independent),
        LIBRARY_TEST(two_threads_take_turns_at_one_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
