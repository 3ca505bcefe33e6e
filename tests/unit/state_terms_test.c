/* state_terms_test.c - Which changes to a query keep its state, and what a refusal says. */
#include "unit.h"

#include <stdlib.h>

#include "plan/state_terms.h"
#include "runtime/engine.h"

#define WITH(topic) " WITH (kafka_topic='" topic "', value_format='JSON');"
#define STREAM_S(columns) "CREATE OR REPLACE STREAM s (" columns ")" WITH("s")
#define S_COLUMNS "k INT KEY, a INT, b STRING, list ARRAY<INT>, r STRUCT<f DATE>"
#define OTHER_SOURCES                                                                              \
    "CREATE STREAM u (k INT KEY, c INT, d INT)" WITH(                                              \
        "u") "CREATE TABLE t (k INT PRIMARY KEY, x INT, y STRING)" WITH("t") "CREATE TABLE v (k "  \
                                                                             "INT PRIMARY KEY, z " \
                                                                             "INT)" WITH("v")

#define COUNTED(window) "SELECT k, COUNT(*) FROM s WINDOW " window " GROUP BY k"
#define JOINED(items, kind, within) "SELECT " items " FROM s " kind " u " within " ON s.k = u.k"

typedef struct planned {
    engine *engine;
    plan *plan;
} planned;

/* Plans the SELECT that ends `sql`. Statements before it define the stream S, if there are any. */
static planned plan_of(const char *sql) {
    oriel_error err;
    planned p = {0};
    assert_ok(engine_new(&(engine_options){0}, &p.engine, &err));
    const char *scripts[] = {OTHER_SOURCES, strstr(sql, "STREAM s") ? "" : STREAM_S(S_COLUMNS),
                             sql};
    const statement *s;
    for (size_t i = 0; i < LENGTH(scripts); i++) {
        sql_script script = sql_script_of(slice_of(scripts[i]));
        for (;;) {
            assert_ok(engine_parse(p.engine, &script, &s, &err));
            if (!s) break;
            if (s->kind == STATEMENT_SELECT)
                assert_ok(plan_query(engine_catalog(p.engine), s->query, false, &p.plan, &err));
            else
                assert_ok(engine_execute(p.engine, s, &(outcome){0}, &err));
        }
    }
    return p;
}

static buffer terms_of(const char *sql) {
    planned p = plan_of(sql);
    buffer terms = {0};
    state_terms_write(p.plan, &terms);
    engine_free(p.engine);
    return terms;
}

static void check_terms(const char *sql, const char *expected) {
    buffer terms = terms_of(sql);
    assert_string_equal(buffer_text(&terms), expected);
    buffer_release(&terms);
}

static void check_change(const char *before, const char *after, const char *expected) {
    buffer terms = terms_of(before);
    planned p = plan_of(after);
    oriel_error err;
    oriel_status status = state_terms_check(p.plan, buffer_slice(&terms), &err);
    assert_string_equal(status == ORIEL_OK ? "allowed" : err.message, expected);
    assert_true(status == ORIEL_OK || status == ORIEL_MISUSE);
    engine_free(p.engine);
    buffer_release(&terms);
}

static void check_same(const char *one, const char *other) {
    check_change(one, other, "allowed");
    check_change(other, one, "allowed");
}

/* Data directories and changelogs hold this text. */
static void the_stored_words_never_change(UNUSED void **state) {
    check_terms("SELECT a FROM s WHERE a > 1", "state: none\n");
    check_terms(
        "SET 'ksql.functions.collect_set.limit'='7';"
        "SELECT COUNT(*), collect_set(b || 'it''s\n\\'), TOPK(a + 1.5, 3), "
        "COUNT(r->f > '2020-01-02' OR a IN (1, 2)), MAX(DATEADD(DAYS, 1, '2020-01-02')), "
        "COUNT(TRANSFORM(list, n => STRUCT(g := -n))) FROM s WINDOW HOPPING (SIZE 1 HOUR, ADVANCE "
        "BY 5 MINUTES) GROUP BY k, list[1]",
        "step with state: an aggregation\n"
        "source 1: stream S on topic s\n"
        "time in source 1: the record's timestamp\n"
        "grouping key: S.K INTEGER, S.LIST[1] INTEGER\n"
        "window: HOPPING (SIZE 1 HOUR, ADVANCE BY 5 MINUTES)\n"
        "output: EMIT CHANGES\n"
        "grace period: 23 HOURS\n"
        "aggregate: COLLECT_SET(CONCAT(S.B, 'it''s\\n\\\\')) of STRING, limit 7\n"
        "aggregate: COUNT(*)\n"
        "aggregate: COUNT(S.R->F > CAST('2020-01-02' AS DATE) OR S.A IN (1, 2)) of BOOLEAN\n"
        "aggregate: COUNT(TRANSFORM(S.LIST, (X1) => STRUCT(G := -X1))) of ARRAY<STRUCT<`G` "
        "INTEGER>>\n"
        "aggregate: MAX(DATEADD(DAYS, 1, CAST('2020-01-02' AS DATE))) of DATE\n"
        "aggregate: TOPK(CAST(S.A AS DECIMAL(10, 0)) + 1.5, 3) of DECIMAL(12, 1)\n");
    check_terms("SELECT s.a, y FROM s FULL JOIN u WITHIN (1 SECOND, 90 MINUTES) ON s.a = u.c + 1 "
                "LEFT JOIN t ON d = t.k",
                "step with state: a join of two streams (join 1)\n"
                "step with state: a join of a stream with a table (join 2)\n"
                "source 1: stream S on topic s\n"
                "time in source 1: the record's timestamp\n"
                "source 2: stream U on topic u\n"
                "time in source 2: the record's timestamp\n"
                "source 3: table T on topic t\n"
                "time in source 3: the record's timestamp\n"
                "join 1: FULL JOIN\n"
                "window of join 1: WITHIN (1 SECOND, 90 MINUTES)\n"
                "grace period of join 1: not given\n"
                "key on the left side of join 1: S.A INTEGER\n"
                "kept column: S.A INTEGER (left side of join 1, number 1917033)\n"
                "kept column: S.A INTEGER (left side of join 1, number 505984)\n"
                "key on the right side of join 1: U.C + 1 INTEGER\n"
                "kept column: U.D INTEGER (right side of join 1, number 242488)\n"
                "kept column: U.C + 1 INTEGER (right side of join 1, number 1810536)\n"
                "join 2: LEFT JOIN\n"
                "key on the left side of join 2: U.D INTEGER\n"
                "kept column: S.A INTEGER (left side of join 2, number 1917033)\n"
                "kept column: U.D INTEGER (left side of join 2, number 1250974)\n"
                "key on the right side of join 2: T.K INTEGER\n"
                "kept column: T.Y STRING (right side of join 2, number 1430731)\n"
                "kept column: T.K INTEGER (right side of join 2, number 546331)\n");
    check_terms("SELECT y, SUM(z) FROM t JOIN v ON x = v.k GROUP BY y",
                "step with state: a foreign-key join (join 1)\n"
                "step with state: a table's latest rows, for WHERE or GROUP BY\n"
                "step with state: an aggregation\n"
                "source 1: table T on topic t\n"
                "time in source 1: the record's timestamp\n"
                "source 2: table V on topic v\n"
                "time in source 2: the record's timestamp\n"
                "join 1: INNER JOIN\n"
                "primary key of join 1: T.K INTEGER\n"
                "key on the left side of join 1: T.X INTEGER\n"
                "kept column: T.K INTEGER (left side of join 1, number 456086)\n"
                "kept column: T.Y STRING (left side of join 1, number 1430731)\n"
                "kept column: T.X INTEGER (left side of join 1, number 546331)\n"
                "key on the right side of join 1: V.K INTEGER\n"
                "kept column: V.Z INTEGER (right side of join 1, number 1601089)\n"
                "kept column: V.K INTEGER (right side of join 1, number 175250)\n"
                "key of the table's rows: T.K INTEGER\n"
                "kept column: T.Y STRING (table's rows, number 1430731)\n"
                "kept column: V.Z INTEGER (table's rows, number 1601089)\n"
                "grouping key: T.Y STRING\n"
                "window: none\n"
                "aggregate: SUM(V.Z) of INTEGER\n");
}

static void filters_projections_and_spelling_are_free(UNUSED void **state) {
    const char *grouped = "SELECT k, SUM(a), COUNT(*) FROM s GROUP BY k";
    check_same(grouped, "select count() n, sum( (q.`A`) ) * 2, q.k from S q group by q.k");
    check_same(grouped, "SELECT k, SUM(a) FROM s WHERE b > '' GROUP BY k HAVING COUNT(*) > 1");
    check_same(grouped, STREAM_S("more INT, a INT, k INT KEY") "SELECT SUM(a), COUNT(*) FROM s "
                                                               "GROUP BY k");
    check_same(COUNTED("TUMBLING (SIZE 1 HOUR)"),
               COUNTED("TUMBLING (SIZE 60 MINUTES, RETENTION 9 DAYS, GRACE PERIOD 23 HOURS)"));
    check_same("SELECT MAX(REDUCE(list, 0, (p, q) => p - q)) FROM s",
               "SELECT MAX(REDUCE(list, 0, (q, p) => q - p)) FROM s");
    check_same("SELECT SUM(x) FROM t GROUP BY y", "SELECT SUM(x) FROM t WHERE x > 0 GROUP BY y");
    check_same("SELECT a FROM s", "SELECT c FROM u WHERE d = 1");
    check_same(
        JOINED("a, c", "JOIN", "WITHIN 1 HOUR"),
        STREAM_S("first INT, " S_COLUMNS ", last INT") "SELECT c + a FROM s JOIN u WITHIN "
                                                       "(1 HOUR, 1 HOUR) ON u.k = s.k WHERE c > a");
}

static void a_different_window_is_refused(UNUSED void **state) {
    check_change(COUNTED("TUMBLING (SIZE 5 MINUTES)"), COUNTED("TUMBLING (SIZE 1 HOUR)"),
                 "its window was TUMBLING (SIZE 5 MINUTES), and is now TUMBLING (SIZE 1 HOUR)");
    check_change(COUNTED("SESSION (1500 MILLISECONDS)"), COUNTED("SLIDING (SIZE 2 DAYS)"),
                 "its window was SESSION (1500 MILLISECONDS), and is now SLIDING (SIZE 2 DAYS)");
    check_change(COUNTED("HOPPING (SIZE 1 DAY, ADVANCE BY 1 HOUR)"),
                 "SELECT COUNT(*) FROM s GROUP BY k",
                 "its window was HOPPING (SIZE 1 DAY, ADVANCE BY 1 HOUR), and is now none");
    check_change(COUNTED("SESSION (1 HOUR)"), COUNTED("SESSION (1 HOUR, GRACE PERIOD 0 DAYS)"),
                 "its grace period was 23 HOURS, and is now 0 SECONDS");
    check_change(COUNTED("SESSION (1 HOUR)"), COUNTED("SESSION (1 HOUR)") " EMIT FINAL",
                 "its output was EMIT CHANGES, and is now EMIT FINAL");
}

static void different_keys_and_aggregates_are_refused(UNUSED void **state) {
    const char *sum = "SELECT SUM(a) FROM s GROUP BY k";
    check_change(sum, "SELECT SUM(a) FROM s GROUP BY k, UCASE(b)",
                 "its grouping key was S.K INTEGER, and is now S.K INTEGER, UCASE(S.B) STRING");
    check_change(sum, "SELECT SUM(a), COUNT(*) FROM s GROUP BY k",
                 "it has a new aggregate: COUNT(*)");
    check_change(
        "SELECT COUNT(a) FROM s", "SELECT COUNT(DISTINCT a) FROM s",
        "its aggregate was COUNT(S.A) of INTEGER, and is now COUNT(DISTINCT S.A) of INTEGER");
    check_change("SELECT PERCENTILE(a, 0.9) FROM s", "SELECT PERCENTILE(a, 0.99) FROM s",
                 "its aggregate was PERCENTILE(S.A, 0.9) of INTEGER, and is now "
                 "PERCENTILE(S.A, 0.99) of INTEGER");
    check_change("SELECT SUM(a) FROM s GROUP BY k HAVING MIN(b) > ''", sum,
                 "it has lost its aggregate: MIN(S.B) of STRING");
    check_change(sum, STREAM_S("k INT KEY, a DOUBLE") "SELECT SUM(a) FROM s GROUP BY k",
                 "its aggregate was SUM(S.A) of INTEGER, and is now SUM(S.A) of DOUBLE");
    check_change("SELECT COLLECT_LIST(a) FROM s",
                 "SET 'ksql.functions.collect_list.limit'='9'; SELECT COLLECT_LIST(a) FROM s",
                 "its aggregate was COLLECT_LIST(S.A) of INTEGER, and is now COLLECT_LIST(S.A) of "
                 "INTEGER, limit 9");
}

static void different_sources_are_refused(UNUSED void **state) {
    const char *count = "SELECT COUNT(*) FROM s";
    check_change(count, "CREATE STREAM s (a INT)" WITH("other") "SELECT COUNT(*) FROM s",
                 "its source 1 was stream S on topic s, and is now stream S on topic other");
    check_change(count,
                 "CREATE STREAM s (b STRING) WITH (kafka_topic='s', value_format='JSON', "
                 "timestamp='b', timestamp_format='yyyy'); SELECT COUNT(*) FROM s",
                 "its time in source 1 was the record's timestamp, and is now S.B STRING in the "
                 "format 'yyyy'");
}

static void a_step_with_state_can_neither_come_nor_go(UNUSED void **state) {
    check_change("SELECT x FROM t", "SELECT x FROM t WHERE x > 1",
                 "it has a new step with state: a table's latest rows, for WHERE or GROUP BY");
    check_change("SELECT COUNT(*) FROM s", "SELECT a FROM s",
                 "it has lost its step with state: an aggregation");
    check_change("SELECT COUNT(*) FROM s", "SELECT COUNT(*) FROM s JOIN t ON s.k = t.k",
                 "it has a new step with state: a join of a stream with a table (join 1)");
    check_change("SELECT z FROM t JOIN v ON t.k = v.k", "SELECT z FROM t JOIN v ON x = v.k",
                 "its step with state was a join of two tables (join 1), and is now a foreign-key "
                 "join (join 1)");
}

static void a_different_join_is_refused(UNUSED void **state) {
    const char *inner = JOINED("a", "JOIN", "WITHIN 1 HOUR");
    check_change(inner, JOINED("a", "LEFT JOIN", "WITHIN 1 HOUR"),
                 "its join 1 was INNER JOIN, and is now LEFT JOIN");
    check_change(inner, JOINED("a", "JOIN", "WITHIN (1 HOUR, 2 HOURS)"),
                 "its window of join 1 was WITHIN (1 HOUR, 1 HOUR), and is now WITHIN (1 HOUR, 2 "
                 "HOURS)");
    check_change(inner, JOINED("a", "JOIN", "WITHIN 1 HOUR GRACE PERIOD 22 HOURS"),
                 "its grace period of join 1 was not given, and is now 22 HOURS");
    check_change(inner, "SELECT b FROM s JOIN u WITHIN 1 HOUR ON s.k = c",
                 "its key on the right side of join 1 was U.K INTEGER, and is now U.C INTEGER");
}

static void kept_rows_may_lose_columns_but_not_gain_them(UNUSED void **state) {
    const char *narrow = JOINED("a", "JOIN", "WITHIN 1 HOUR");
    const char *wide = JOINED("a, d", "JOIN", "WITHIN 1 HOUR");
    check_change(wide, narrow, "allowed");
    check_change(narrow, wide, "it now needs the column U.D INTEGER, which its stored rows lack");
    check_change("SELECT x FROM t WHERE x > 0", "SELECT x FROM t WHERE y > ''",
                 "it now needs the column T.Y STRING, which its stored rows lack");
    check_change(narrow,
                 STREAM_S("k INT KEY, a DECIMAL(4, 2)") JOINED("a", "JOIN", "WITHIN 1 HOUR"),
                 "it now needs the column S.A DECIMAL(4, 2), which its stored rows lack");
}

static const plan_node *first_node(const plan *p, node_kind kind) {
    const plan_node *node = p->root;
    while (node->kind != kind) node = node->input;
    return node;
}

static void calls_are_stored_in_order_of_their_text(UNUSED void **state) {
    oriel_error err;
    planned p = plan_of("SELECT SUM(a), COUNT(*), MIN(b), MIN(a) FROM s");
    size_t order[4];
    assert_ok(state_terms_order_calls(first_node(p.plan, NODE_AGGREGATE), order, &err));
    assert_memory_equal(order, ((size_t[]){1, 3, 2, 0}), sizeof order);
    engine_free(p.engine);
}

static int compare_numbers(const void *left, const void *right) {
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void columns_whose_names_hash_alike_have_different_numbers(UNUSED void **state) {
    enum { COLUMNS = 4000 };
    buffer sql = {0};
    buffer_append_text(&sql, "CREATE STREAM s (k INT KEY");
    for (int i = 1; i < COLUMNS; i++) buffer_printf(&sql, ", c%d INT", i);
    buffer_append_text(&sql, ")" WITH("s") "SELECT x FROM s JOIN t ON s.k = t.k");
    planned p = plan_of(buffer_text(&sql));
    static uint64_t numbers[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++)
        numbers[i] = state_terms_column_number(first_node(p.plan, NODE_LOOKUP_JOIN)->input, i);
    qsort(numbers, COLUMNS, sizeof *numbers, compare_numbers);
    for (size_t i = 1; i < COLUMNS; i++) assert_int_not_equal(numbers[i - 1], numbers[i]);
    assert_true(numbers[COLUMNS - 1] >> 21); /* Some did hash alike. */
    engine_free(p.engine);
    buffer_release(&sql);
}

static void terms_that_are_cut_short_are_refused(UNUSED void **state) {
    const char *sql = "SELECT COUNT(*) FROM t JOIN v ON x = v.k GROUP BY y";
    buffer terms = terms_of(sql);
    planned p = plan_of(sql);
    oriel_error err;
    for (size_t size = 0; size + 1 < terms.size; size++)
        assert_int_equal(state_terms_check(p.plan, (slice){terms.data, size}, &err), ORIEL_MISUSE);
    engine_free(p.engine);
    buffer_release(&terms);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stored_words_never_change),
        cmocka_unit_test(filters_projections_and_spelling_are_free),
        cmocka_unit_test(a_different_window_is_refused),
        cmocka_unit_test(different_keys_and_aggregates_are_refused),
        cmocka_unit_test(different_sources_are_refused),
        cmocka_unit_test(a_step_with_state_can_neither_come_nor_go),
        cmocka_unit_test(a_different_join_is_refused),
        cmocka_unit_test(kept_rows_may_lose_columns_but_not_gain_them),
        cmocka_unit_test(calls_are_stored_in_order_of_their_text),
        cmocka_unit_test(columns_whose_names_hash_alike_have_different_numbers),
        cmocka_unit_test(terms_that_are_cut_short_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
