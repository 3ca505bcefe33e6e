/* calls.c - Scenarios for what SQL files cannot do: raw records, typed rows, functions in C,
 * reports and look-ups. */
#include <stdio.h>

#include "scenarios.h"

#define COLUMNS                                                                                 \
    "(k STRING KEY, s STRING, b BOOLEAN, i INT, d DOUBLE, m DECIMAL(30, 2), y BYTES, day DATE," \
    " ts TIMESTAMP"
#define VIEWS                                                                  \
    "CREATE STREAM views (k STRING KEY, s STRING) WITH (kafka_topic='views', " \
    "value_format='JSON');"

static void play_json(run *r, const void *input) {
    (void)input;
    run_open(r, NULL, NULL);
    run_execute(r,
                "CREATE STREAM s " COLUMNS ", a ARRAY<STRING>, p MAP<STRING, DOUBLE>,"
                "  o STRUCT<x INT, z ARRAY<DECIMAL(4, 1)>>) WITH (kafka_topic='s', format='JSON');"
                "CREATE STREAM copy AS SELECT * FROM s; SELECT * FROM copy EMIT CHANGES;");
    CALL(r, oriel_subscribe, "COPY", run_take_record, r);
    static const char *const values[] = {
        ("{\"s\":\"a\\n\\u00e9\",\"b\":true,\"i\":1,\"d\":1.5,\"m\":12345678901234567890123.45,"
         "\"y\":\"YWJj\",\"day\":3,\"ts\":9,\"a\":[\"x\\t\",null,3],\"p\":{\"q\\\"\":1,\"r\":2},"
         "\"o\":{\"x\":1,\"z\":[1.5,\"2.5\"]}}"),
        "{\"S\":{\"n\":[1,2.50]},\"\\u0069\":\"7\",\"d\":\"1e3\",\"m\":\"1.5\",\"other\":[{}]}",
        "{\"i\":\"seven\"}",
        "{\"a\":{}}",
        "{\"s\":",
        NULL};
    oriel_record records[COUNT_OF(values)];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        records[i] = (oriel_record){oriel_text("\"k\\u00e9\""), oriel_text(values[i]), 5, 0, 0};
    CALL(r, oriel_push, "s", records, COUNT_OF(records));
    run_close(r);
}

static void play_delimited(run *r, const void *input) {
    (void)input;
    run_open(r, NULL, NULL);
    run_execute(r, "CREATE STREAM s " COLUMNS ") WITH (kafka_topic='s', format='DELIMITED');"
                   "CREATE STREAM copy AS SELECT * FROM s; SELECT * FROM copy EMIT CHANGES;");
    CALL(r, oriel_subscribe, "COPY", run_take_record, r);
    run_push(r, "s", "k", "\"a,\"\"b\"\"\",true,1,1.5,12345678901234567890123.45,YWJj,3,9", 1);
    run_push(r, "s", "\"k\"\"\"", ",,,,,,,", 2);
    run_push(r, "s", "k", "too,few", 3);
    run_push(r, "s", "k", "a,true,seven,,,,,", 4);
    run_close(r);
}

static oriel_value text(oriel_type type, const char *bytes) {
    return (oriel_value){type, .bytes = oriel_text(bytes)};
}

static void play_rows(run *r, const void *input) {
    (void)input;
    run_open(r, NULL, NULL);
    run_execute(r, "CREATE TABLE t (k STRING PRIMARY KEY, i INT, m DECIMAL(30, 2), y BYTES)"
                   "  WITH (kafka_topic='t', value_format='JSON');"
                   "SELECT k, ARRAY[i] AS a, m * m AS square, y FROM t EMIT CHANGES;");
    CALL(r, oriel_subscribe, "t", run_take_record, r);
    CALL(r, oriel_materialize, "t", 0);
    oriel_value row[] = {text(ORIEL_STRING, "key"),
                         {ORIEL_INTEGER, .integer = 7},
                         text(ORIEL_DECIMAL, "12345678901234567890123.45"),
                         text(ORIEL_BYTES, "bytes")};
    CALL(r, oriel_push_rows, "t", row, COUNT_OF(row), NULL);
    CALL(r, oriel_look_up, "t", row, 1, 0, 0, run_take_row, r);
    run_push(r, "t", "key", NULL, 1);
    CALL(r, oriel_look_up, "t", row, 1, 0, 0, run_take_row, r);
    CALL(r, oriel_poll, 0);
    run_close(r);
}

static void play_reports(run *r, const void *input) {
    run_open(r, NULL, NULL);
    define_functions(r);
    run_execute(r, VIEWS "CREATE TYPE point AS STRUCT<x INT>; DEFINE span = '10';"
                         "SET 'auto.offset.reset' = 'earliest';"
                         "CREATE TABLE t AS SELECT k, MAX(TWICE(s)) AS most FROM views"
                         "  WINDOW TUMBLING (SIZE ${span} SECONDS) WHERE s LIKE 'a%' GROUP BY k;");
    run_execute(r, input);
    run_close(r);
}

/* Some values are too long for the room that Oriel keeps on its stack. */
static void push_views(run *r) {
    static const int64_t times_ms[] = {1000, 4000, 12000, 3000, 8000, 13000, 31000, 2000};
    for (size_t i = 0; i < COUNT_OF(times_ms); i++) {
        char value[2048];
        snprintf(value, sizeof value, "{\"s\":\"%.*d\"}", (int)(i * i * 40), 0);
        run_push(r, "views", i == 4 ? "b" : "a", value, times_ms[i]);
    }
}

static void play_window(run *r, const void *input) {
    char sql[512];
    snprintf(sql, sizeof sql,
             VIEWS "CREATE TABLE t AS SELECT k, JOINED(s) AS texts, LONGEST(TWICE(s)) AS longest"
                   "  FROM views %s;",
             (const char *)input);
    run_open(r, NULL, NULL);
    define_functions(r);
    run_execute(r, sql);
    CALL(r, oriel_subscribe, "T", run_take_record, r);
    CALL(r, oriel_materialize, "t", strstr(input, "WINDOW") ? ORIEL_MINUTE : 0);
    push_views(r);
    CALL(r, oriel_advance_time, 50000);
    oriel_value key = text(ORIEL_STRING, "a");
    CALL(r, oriel_look_up, "t", &key, 1, 0, ORIEL_DAY, run_take_row, r);
    CALL(r, oriel_advance_time, ORIEL_DAY);
    run_close(r);
}

#define REPORT(sql) \
    { .name = (sql), .play = play_reports, .input = (sql) }
#define WINDOW(kind, emit)                                                        \
    {                                                                             \
        .name = kind " " emit, .play = play_window,                               \
        .input = "WINDOW " kind ", GRACE PERIOD 5 SECONDS) GROUP BY k EMIT " emit \
    }

size_t sweep_calls(void) {
    static const scenario scenarios[] = {
        {.name = "JSON", .play = play_json},
        {.name = "DELIMITED", .play = play_delimited},
        {.name = "typed rows", .play = play_rows},
        REPORT("SHOW STREAMS; SHOW TABLES EXTENDED; SHOW QUERIES EXTENDED; SHOW TOPICS EXTENDED;"),
        REPORT("SHOW PROPERTIES; SHOW TYPES; SHOW VARIABLES; SHOW QUERIES; SHOW FUNCTIONS;"),
        REPORT("DESCRIBE views; DESCRIBE t EXTENDED; DESCRIBE FUNCTION twice;"
               "DESCRIBE FUNCTION round;"),
        REPORT("CREATE STREAM b AS SELECT * FROM views;"
               "EXPLAIN SELECT a.k, COUNT(*) AS n FROM views a JOIN b WITHIN 1 HOUR"
               "  ON a.k = b.k WINDOW SESSION (1 MINUTE) GROUP BY a.k HAVING SUM(LEN(b.s)) > 1;"),
        {.name = "no window", .play = play_window, .input = "GROUP BY k"},
        WINDOW("TUMBLING (SIZE 10 SECONDS", "CHANGES"),
        WINDOW("TUMBLING (SIZE 10 SECONDS", "FINAL"),
        WINDOW("HOPPING (SIZE 10 SECONDS, ADVANCE BY 5 SECONDS", "CHANGES"),
        WINDOW("HOPPING (SIZE 10 SECONDS, ADVANCE BY 5 SECONDS", "FINAL"),
        WINDOW("SLIDING (SIZE 10 SECONDS", "CHANGES"),
        WINDOW("SLIDING (SIZE 10 SECONDS", "FINAL"),
        WINDOW("SESSION (5 SECONDS", "CHANGES"),
        WINDOW("SESSION (5 SECONDS", "FINAL"),
    };
    return sweep(scenarios, COUNT_OF(scenarios), DEPTH(EVERY_ONE, 14));
}
