/* engine_test.c - An engine's life, SQL in a program, and what is refused. */
#include <dirent.h>

#include "library.h"

#define EVENTS \
    "CREATE STREAM events (k STRING KEY, n INT) WITH (KAFKA_TOPIC='events', VALUE_FORMAT='JSON'"
#define TOTALS                                                                                 \
    EVENTS ");"                                                                                \
           "CREATE TABLE totals AS SELECT k, SUM(n) AS total FROM events"                      \
           "  WINDOW TUMBLING (SIZE 10 MILLISECONDS, GRACE PERIOD 5 MILLISECONDS) GROUP BY k " \
           "EMIT FINAL;"

static oriel_status execute(const char *sql) {
    return oriel_execute(engine, sql, note_row, NULL, &err);
}

static oriel_status push_event(const char *key, int64_t n, int64_t time_ms) {
    oriel_value row[] = {text_value(key), integer_value(n)};
    return oriel_push_rows(engine, "events", row, 2, &time_ms, &err);
}

static oriel_status look_up(const char *table, const char *key, int64_t from_ms, int64_t to_ms) {
    oriel_value given = text_value(key);
    return oriel_look_up(engine, table, &given, 1, from_ms, to_ms, note_row, NULL, &err);
}

static void rows_come_typed_and_named(UNUSED void **state) {
    assert_ok(execute("CREATE STREAM s (b BOOLEAN, d DECIMAL(4, 2), t TIMESTAMP, x DOUBLE, y BYTES,"
                      "  a ARRAY<INT>) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON')"));
    assert_ok(oriel_execute(engine, "SELECT * FROM s", note_row, "with names", &err));
    assert_ok(
        push("s", "~={\"b\":true,\"d\":1.5,\"t\":7,\"x\":0.25,\"y\":\"aGk=\",\"a\":[1,null]}@1"));
    assert_seen("B:true|D:1.50|T:7|X:0.25|Y:hi|A:[1,null]");
    oriel_value row[] = {{ORIEL_BOOLEAN, .integer = 0},
                         {ORIEL_DECIMAL, .bytes = oriel_text("-2.5")},
                         integer_value(8),
                         integer_value(3),
                         text_value("ho"),
                         {ORIEL_NULL, .integer = 0}};
    assert_ok(oriel_push_rows(engine, "s", row, 6, NULL, &err));
    assert_seen("B:false|D:-2.50|T:8|X:3|Y:ho|A:~");
}

static void a_push_with_one_unfit_row_takes_none(UNUSED void **state) {
    assert_ok(execute(EVENTS "); SELECT * FROM events"));
    oriel_value rows[] = {text_value("a"), integer_value(1), text_value("b"),
                          integer_value(1LL << 31)};
    assert_refused(oriel_push_rows(engine, "events", rows, 4, NULL, &err), ORIEL_MISUSE,
                   "row 1, column N: 2147483648 does not fit INTEGER");
    assert_refused(oriel_push_rows(engine, "events", rows, 3, NULL, &err), ORIEL_MISUSE,
                   "no whole rows");
    assert_refused(oriel_push_rows(engine, "events", rows + 1, 2, NULL, &err), ORIEL_MISUSE,
                   "an ORIEL_INTEGER cannot be STRING");
    for (size_t place = 0; place < 10; place++) {
        char text[] = "0123456789";
        text[place] = (char)0xFF;
        assert_refused(push_event(text, 1, 0), ORIEL_MISUSE, "not UTF-8");
        assert_refused(push_event(text + place, 1, 0), ORIEL_MISUSE, "not UTF-8");
    }
    assert_refused(oriel_push_rows(engine, "event", rows, 2, NULL, &err), ORIEL_MISUSE, "EVENTS?");
    assert_refused(push("evnets", "a=1@1"), ORIEL_MISUSE, "did you mean events?");
    oriel_record sized = {.value = {NULL, 3}};
    assert_refused(oriel_push(engine, "events", &sized, 1, &err), ORIEL_MISUSE,
                   "a size but no data");
    assert_seen("");
    assert_ok(push_event("a", 1, 0));
    assert_seen("a|1");
}

static void rows_reach_every_reader_of_their_topic(UNUSED void **state) {
    assert_ok(execute(EVENTS "); SELECT k, ROWTIME, ROWOFFSET FROM events"));
    assert_ok(push_event("a", 1, 5));
    assert_ok(oriel_subscribe(engine, "events", note_record, NULL, &err));
    assert_ok(push_event("b", 2, 6));
    assert_seen("a|5|0 b={\"N\":2}@6 b|6|1");
}

static void an_unreadable_record_is_told_of_or_stops_the_engine(UNUSED void **state) {
    assert_ok(execute(EVENTS "); SELECT n FROM events"));
    assert_ok(push("events", "a={@1 a={\"n\":2}@2"));
    assert_non_null(strstr(take_seen(), "(topic events, offset 0: "));
    assert_ok(execute("SET 'ksql.fail.on.deserialization.error'='true'"));
    assert_refused(push("events", "a={@1"), ORIEL_BAD_DATA, "offset 2");
}

static void a_refused_statement_has_its_place_and_leaves_the_engine_whole(UNUSED void **state) {
    assert_refused(execute(EVENTS ");\nSELECT m FROM events"), ORIEL_INVALID_SQL, "M");
    assert_int_equal(err.line, 2);
    assert_int_equal(err.column, 8);
    assert_refused(oriel_execute(engine, "SELECT n FROM events", NULL, NULL, &err), ORIEL_MISUSE,
                   "gives rows");
    assert_refused(execute("SET 'bootstrap.servers'='x'"), ORIEL_MISUSE, "oriel_open");
    assert_ok(execute("INSERT INTO events VALUES ('a', 1); SELECT n FROM events"));
    assert_seen("1");
}

static void schemas_are_kept_in_the_data_directory(UNUSED void **state) {
    const oriel_setting settings[] = {{"data.dir", temporary_directory()}, {0}};
    reopen(settings);
    assert_ok(execute("CREATE STREAM s (n INT) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='AVRO')"));
    reopen(settings);
    assert_ok(execute("CREATE STREAM s WITH (KAFKA_TOPIC='s', VALUE_FORMAT='AVRO');"
                      "SELECT n FROM s"));
    oriel_record record = {.value = oriel_bytes_at("\0\0\0\0\1\2\16", 7)};
    assert_ok(oriel_push(engine, "s", &record, 1, &err));
    assert_seen("7");
}

static void a_deleted_row_says_so(UNUSED void **state) {
    assert_ok(execute("CREATE TABLE t (k STRING PRIMARY KEY, n INT) WITH (KAFKA_TOPIC='t', "
                      "VALUE_FORMAT='DELIMITED'); SELECT * FROM t"));
    assert_ok(oriel_materialize(engine, "t", 0, &err));
    assert_ok(push("t", "a=1@1 b=2@2 a=~@3"));
    assert_seen("a|1 b|2 a|~!");
    assert_ok(look_up("t", "a", 0, 0));
    assert_ok(look_up("t", "b", 5, 0));
    assert_seen("b|2");
}

static void windows_are_looked_up_by_their_starts_until_retention_ends(UNUSED void **state) {
    assert_ok(execute(TOTALS));
    assert_refused(look_up("totals", "a", 0, 99), ORIEL_MISUSE, "oriel_materialize");
    assert_refused(oriel_materialize(engine, "events", 0, &err), ORIEL_MISUSE, "is a stream");
    assert_ok(oriel_materialize(engine, "totals", 40, &err));
    for (int64_t time_ms = 1; time_ms < 50; time_ms += 10)
        assert_ok(push_event("a", time_ms, time_ms));
    assert_ok(look_up("totals", "a", 0, 99));
    assert_seen("a|1[0,10] a|11[10,20] a|21[20,30]");
    assert_ok(oriel_advance_time(engine, 55, &err));
    assert_ok(look_up("totals", "a", 0, 30));
    assert_ok(look_up("totals", "b", 0, 30));
    assert_seen("a|21[20,30] a|31[30,40]");
    assert_refused(oriel_look_up(engine, "totals", NULL, 0, 0, 0, note_row, NULL, &err),
                   ORIEL_MISUSE, "has 1 column, not 0");
}

static void merged_sessions_leave_a_materialized_table(UNUSED void **state) {
    assert_ok(execute(EVENTS
                      "); CREATE TABLE visits AS SELECT k, COUNT(*) FROM events WINDOW SESSION"
                      " (5 MILLISECONDS, GRACE PERIOD 20 MILLISECONDS) GROUP BY k"));
    assert_ok(oriel_materialize(engine, "visits", 0, &err));
    assert_ok(push("events", "a={}@10 a={}@20 a={}@30 a={}@15"));
    assert_ok(look_up("visits", "a", 0, 99));
    assert_seen("a|3[10,20] a|1[30,30]");
}

static void moving_time_waits_for_the_windows_that_feed_a_roll_up(UNUSED void **state) {
    assert_ok(execute(
        TOTALS "SELECT SUM(total) FROM totals WINDOW TUMBLING (SIZE 20 MILLISECONDS) EMIT FINAL"));
    assert_ok(push_event("a", 1, 1));
    assert_ok(push_event("b", 2, 19));
    assert_ok(oriel_advance_time(engine, 24, &err));
    assert_seen("");
    assert_ok(oriel_advance_time(engine, 25, &err));
    assert_seen("3[0,20]");
}

static void the_clock_and_event_time_move_apart(UNUSED void **state) {
    assert_refused(oriel_set_clock(engine, 1, &err), ORIEL_MISUSE, "clock=manual");
    reopen((oriel_setting[]){{"clock", "manual"}, {0}});
    assert_ok(execute(EVENTS
                      ", IDLE_TIMEOUT='1 SECOND'); SELECT COUNT(*), MAX(ROWTIME) FROM events"
                      " WINDOW TUMBLING (SIZE 2 SECONDS, GRACE PERIOD 0 SECONDS) EMIT FINAL"));
    assert_ok(oriel_set_clock(engine, 500, &err));
    assert_ok(push_event("a", 1, ORIEL_NOW));
    assert_ok(oriel_set_clock(engine, 1999, &err));
    assert_seen("");
    assert_ok(oriel_set_clock(engine, 2000, &err));
    assert_seen("1|500[0,2000]");
    assert_refused(oriel_set_clock(engine, 1999, &err), ORIEL_MISUSE, "neither back");
}

static void closing_leaves_windows_open_and_finishing_does_not(UNUSED void **state) {
    oriel_setting settings[] = {{"data.dir", temporary_directory()}, {0}};
    for (int64_t run = 0; run < 3; run++) {
        reopen(settings);
        assert_ok(execute(TOTALS "SELECT * FROM totals"));
        assert_ok(push_event("a", 1, run));
    }
    assert_refused(execute("SELECT * FROM events"), ORIEL_MISUSE, "before the engine starts");
    assert_seen("");
    assert_ok(oriel_finish(engine, &err));
    assert_seen("a|0|10|3[0,10]");
    reopen(settings);
    assert_ok(execute(TOTALS "SELECT * FROM totals"));
    assert_refused(push_event("a", 1, 99), ORIEL_MISUSE, "oriel_finish has closed");
    reopen(
        (oriel_setting[]){settings[0], {"reset", "totals"}, {"reset", "select-from-totals"}, {0}});
    assert_ok(execute(TOTALS "SELECT * FROM totals"));
    assert_ok(push_event("a", 1, 99));
}

static void open_totals(const char *directory) {
    reopen((oriel_setting[]){{"data.dir", directory}, {"commit.interval.ms", "1000000"}, {0}});
    assert_ok(execute(TOTALS "SELECT total FROM totals"));
}

static oriel_status refuse_record(UNUSED void *context, UNUSED const oriel_record *record) {
    return ORIEL_IO;
}

static void after_a_failure_the_position_says_where_to_go_on(UNUSED void **state) {
    const char *directory = temporary_directory();
    open_totals(directory);
    assert_ok(oriel_subscribe(engine, "TOTALS", refuse_record, NULL, &err));
    assert_ok(push_event("a", 1, 1));
    assert_ok(oriel_commit(engine, &err));
    assert_ok(push_event("a", 2, 2));
    assert_refused(push_event("a", 4, 20), ORIEL_IO, "a consumer");
    assert_refused(oriel_commit(engine, &err), ORIEL_IO, "a consumer");
    take_seen();

    uint64_t position;
    open_totals(directory);
    assert_ok(oriel_position(engine, "events", &position, &err));
    assert_int_equal(position, 1);
    assert_ok(push_event("a", 2, 2));
    assert_ok(push_event("a", 4, 20));
    assert_seen("3[0,10]");
}

static oriel_status call_back_in(void *other, UNUSED const oriel_row *row) {
    note("%d %d %d ", oriel_poll(engine, 0, NULL), oriel_close(engine, NULL),
         oriel_execute(other, "INSERT INTO events VALUES ('other', 9)", NULL, NULL, NULL));
    return ORIEL_OK;
}

static void a_callback_may_call_another_engine_but_not_its_own(UNUSED void **state) {
    oriel_engine *other;
    assert_ok(oriel_open(NULL, &other, &err));
    assert_ok(oriel_execute(other, EVENTS "); SELECT * FROM events", note_row, NULL, &err));
    assert_ok(oriel_execute(engine, EVENTS "); SELECT * FROM events", call_back_in, other, &err));
    assert_ok(push_event("a", 1, 1));
    assert_seen("other|9 9 9 0");
    assert_ok(oriel_close(other, &err));
}

static size_t count_threads(void) {
    size_t count = 0;
    DIR *tasks = opendir("/proc/self/task");
    assert_non_null(tasks);
    while (readdir(tasks)) count++;
    closedir(tasks);
    return count;
}

static void an_engine_in_memory_has_no_thread_and_no_descriptor(UNUSED void **state) {
    size_t before = count_threads();
    reopen(NULL);
    assert_ok(execute(TOTALS "SELECT * FROM totals"));
    assert_ok(push_event("a", 1, 1));
    assert_ok(oriel_poll(engine, 1000000, &err));
    assert_int_equal(count_threads(), before);
    assert_int_equal(oriel_descriptor(engine), -1);
}

static oriel_status open_with(const char *name, const char *value) {
    oriel_engine *opened = engine;
    oriel_status status = oriel_open((oriel_setting[]){{name, value}, {0}}, &opened, &err);
    assert_int_equal(opened == NULL, status != ORIEL_OK);
    oriel_close(opened, NULL);
    return status;
}

static void wrong_settings_are_named(UNUSED void **state) {
    assert_refused(open_with("data.dri", "x"), ORIEL_MISUSE, "did you mean data.dir?");
    assert_refused(open_with("memory.limit", "much"), ORIEL_MISUSE, "memory.limit takes a size");
    assert_refused(open_with("clock", "sundial"), ORIEL_MISUSE, "system or manual");
    assert_refused(open_with("commit.interval.ms", "-1"), ORIEL_MISUSE, "commit.interval.ms");
    assert_refused(open_with("reset", "x"), ORIEL_MISUSE, "needs data.dir");
    assert_ok(open_with("data.dir", NULL));
}

static void null_arguments_are_misuse(UNUSED void **state) {
    assert_ok(execute(EVENTS ")"));
    assert_int_equal(oriel_open(NULL, NULL, NULL), ORIEL_MISUSE);
    assert_int_equal(oriel_poll(NULL, 0, NULL), ORIEL_MISUSE);
    assert_int_equal(oriel_execute(engine, NULL, NULL, NULL, NULL), ORIEL_MISUSE);
    assert_int_equal(oriel_push(engine, NULL, NULL, 0, NULL), ORIEL_MISUSE);
    assert_int_equal(oriel_push(engine, "events", NULL, 1, NULL), ORIEL_MISUSE);
    assert_int_equal(oriel_push_rows(engine, "events", NULL, 2, NULL, NULL), ORIEL_MISUSE);
    assert_int_equal(oriel_subscribe(engine, "events", NULL, NULL, NULL), ORIEL_MISUSE);
    assert_int_equal(oriel_materialize(engine, NULL, 0, NULL), ORIEL_MISUSE);
    assert_int_equal(oriel_position(engine, "events", NULL, NULL), ORIEL_MISUSE);
    assert_int_equal(oriel_read_counter(engine, (oriel_counter)99, &(uint64_t){0}, NULL),
                     ORIEL_MISUSE);
    assert_int_equal(oriel_advance_time(engine, -1, NULL), ORIEL_MISUSE);
    assert_ok(oriel_push(engine, "events", NULL, 0, &err));
    assert_ok(oriel_close(NULL, &err));
    assert_string_equal(oriel_version(), ORIEL_VERSION);
}

static void repeat(UNUSED void *context, const oriel_value *args, oriel_output *out) {
    if (args[1].integer < 0) oriel_fail(out, "a negative count");
    if (args[1].integer == 0) oriel_return(out, integer_value(0));
    if (args[1].integer > 0) oriel_return(out, args[0]);
}

static void a_scalar_function_hides_a_built_in_one_and_can_fail_a_row(UNUSED void **state) {
    assert_ok(oriel_define_function(engine, "ucase(text varchar, count BIGINT)->string", repeat,
                                    NULL, &err));
    assert_ok(execute(EVENTS "); SELECT UCASE(k, n) FROM events"));
    assert_refused(execute("SELECT UCASE(k) FROM events"), ORIEL_INVALID_SQL,
                   "UCASE(text STRING, count BIGINT)");
    assert_ok(push("events", "a={\"n\":1}@1 a={}@1"));
    assert_seen("a ~");
    assert_ok(push("events", "a={\"n\":-1}@1 a={\"n\":0}@1"));
    assert_seen("(UCASE(K, N) failed on a row and gave NULL: a negative count) ~ ~");
    uint64_t count;
    assert_ok(oriel_read_counter(engine, ORIEL_ROW_ERRORS, &count, &err));
    assert_int_equal(count, 2);
}

static oriel_status define(const char *signature) {
    return oriel_define_function(engine, signature, repeat, NULL, &err);
}

static void wrong_signatures_are_explained(UNUSED void **state) {
    assert_refused(define("F(INT) -> INT"), ORIEL_MISUSE, "where BOOLEAN, INT");
    assert_refused(define("F(x INT)"), ORIEL_MISUSE, "ends where '->' is due");
    assert_refused(define("F(x ARRAY<INT>) -> INT"), ORIEL_MISUSE, "'ARRAY<INT>");
    assert_refused(define("F(x INT) -> INT;"), ORIEL_MISUSE, "its end");
    assert_refused(define(""), ORIEL_MISUSE, "a name");
    assert_ok(define("F(const INT) -> INT"));
    assert_ok(define("F() -> INT"));
    assert_refused(define("f(y INTEGER) -> DATE"), ORIEL_MISUSE, "already the scalar function F(");
}

static void add_digit(UNUSED void *context, oriel_bytes so_far, const oriel_value *args,
                      oriel_output *out) {
    int64_t number = *(const int64_t *)so_far.data * 10 + args[0].integer;
    oriel_return_bytes(out, oriel_bytes_at(&number, sizeof number));
}

static void give_number(UNUSED void *context, oriel_bytes number, oriel_output *out) {
    oriel_return(out, integer_value(*(const int64_t *)number.data));
}

static void define_digits(void) {
    int64_t zero = 0;
    assert_ok(oriel_define_aggregate(engine, "DIGITS(digit INT) -> INT",
                                     oriel_bytes_at(&zero, sizeof zero), add_digit, NULL,
                                     give_number, NULL, &err));
}

static void
an_aggregate_without_merge_sees_rows_in_order_beside_built_in_ones(UNUSED void **state) {
    define_digits();
    assert_ok(execute(EVENTS
                      "); SELECT DIGITS(n), COUNT(*) FROM events WINDOW HOPPING (SIZE 10 "
                      "MILLISECONDS, ADVANCE BY 5 MILLISECONDS, GRACE PERIOD 1 SECOND) EMIT FINAL;"
                      "SELECT DIGITS(n) FROM events WINDOW SESSION (3 MILLISECONDS, "
                      "GRACE PERIOD 1 SECOND) GROUP BY k EMIT FINAL"));
    assert_ok(push("events", "a={\"n\":1}@18 a={\"n\":2}@12 a={}@13 a={\"n\":3}@15"));
    assert_ok(oriel_finish(engine, &err));
    assert_seen("2|2[5,15] 123|4[10,20] 13|2[15,25] 123[12,18]");
}

static void an_aggregates_unfit_result_stops_the_engine(UNUSED void **state) {
    define_digits();
    assert_ok(execute(EVENTS "); SELECT DIGITS(n) FROM events GROUP BY k"));
    assert_ok(push_event("a", 2000000000, 1));
    assert_refused(push_event("a", 1, 2), ORIEL_FAILED,
                   "DIGITS: its result: 20000000001 does not fit");
}

static oriel_status take_one_row(UNUSED void *context, const oriel_row *row) {
    note_row(NULL, row);
    return ORIEL_BUSY;
}

static void a_look_up_can_end_early_and_outlasts_replacing(UNUSED void **state) {
    assert_ok(execute(TOTALS));
    assert_ok(oriel_materialize(engine, "totals", 1000, &err));
    assert_ok(push("events", "a={\"n\":1}@1 a={\"n\":2}@11 a={\"n\":3}@50"));
    oriel_value key = text_value("a");
    assert_refused(oriel_look_up(engine, "totals", &key, 1, 0, 99, take_one_row, NULL, &err),
                   ORIEL_FAILED, "a consumer failed");
    assert_seen("a|1[0,10]");
    assert_ok(
        execute("CREATE OR REPLACE TABLE totals AS SELECT k, SUM(n) AS total FROM events WINDOW"
                " TUMBLING (SIZE 10 MILLISECONDS, GRACE PERIOD 5 MILLISECONDS) WHERE n > 0"
                " GROUP BY k EMIT FINAL"));
    assert_ok(look_up("totals", "a", 5, 99));
    assert_seen("a|2[10,20]");
}

static void an_aggregate_takes_a_narrower_number(UNUSED void **state) {
    int64_t zero = 0;
    assert_ok(oriel_define_aggregate(engine, "DIGITS(digit BIGINT) -> BIGINT",
                                     oriel_bytes_at(&zero, sizeof zero), add_digit, NULL,
                                     give_number, NULL, &err));
    assert_ok(execute(EVENTS "); SELECT DIGITS(n) FROM events GROUP BY k"));
    assert_ok(push_event("a", 4, 1));
    assert_seen("4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LIBRARY_TEST(rows_come_typed_and_named),
        LIBRARY_TEST(a_push_with_one_unfit_row_takes_none),
        LIBRARY_TEST(rows_reach_every_reader_of_their_topic),
        LIBRARY_TEST(an_unreadable_record_is_told_of_or_stops_the_engine),
        LIBRARY_TEST(a_refused_statement_has_its_place_and_leaves_the_engine_whole),
        LIBRARY_TEST(schemas_are_kept_in_the_data_directory),
        LIBRARY_TEST(a_deleted_row_says_so),
        LIBRARY_TEST(windows_are_looked_up_by_their_starts_until_retention_ends),
        LIBRARY_TEST(merged_sessions_leave_a_materialized_table),
        LIBRARY_TEST(moving_time_waits_for_the_windows_that_feed_a_roll_up),
        LIBRARY_TEST(the_clock_and_event_time_move_apart),
        LIBRARY_TEST(closing_leaves_windows_open_and_finishing_does_not),
        LIBRARY_TEST(after_a_failure_the_position_says_where_to_go_on),
        LIBRARY_TEST(a_callback_may_call_another_engine_but_not_its_own),
        LIBRARY_TEST(an_engine_in_memory_has_no_thread_and_no_descriptor),
        LIBRARY_TEST(wrong_settings_are_named),
        LIBRARY_TEST(null_arguments_are_misuse),
        LIBRARY_TEST(a_scalar_function_hides_a_built_in_one_and_can_fail_a_row),
        LIBRARY_TEST(wrong_signatures_are_explained),
        LIBRARY_TEST(an_aggregate_without_merge_sees_rows_in_order_beside_built_in_ones),
        LIBRARY_TEST(an_aggregates_unfit_result_stops_the_engine),
        LIBRARY_TEST(a_look_up_can_end_early_and_outlasts_replacing),
        LIBRARY_TEST(an_aggregate_takes_a_narrower_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
