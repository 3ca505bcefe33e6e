/* parser_test.c - The trees that statements parse to, and the messages for those that do not. */
#include "unit.h"

#include "sql/parser.h"

static arena trees;
static oriel_error err;
static const sql_type *defined_type;

static const sql_type *find_type(UNUSED const void *context, const char *name) {
    return strcmp(name, "DEFINED") == 0 ? defined_type : NULL;
}

static const char *find_variable(UNUSED const void *context, const char *name) {
    static const char *const variables[][2] = {
        {"SOURCE", "trips"}, {"LOW", "-7"},   {"QUOTED", "'x y'"},
        {"OWNER", "O'Neil"}, {"TWO", "a, b"},
    };
    for (size_t i = 0; i < LENGTH(variables); i++)
        if (strcmp(name, variables[i][0]) == 0) return variables[i][1];
    return NULL;
}

static const sql_names names = {.find_type = find_type, .find_variable = find_variable};

static oriel_status try_parse(slice sql, statement **out) {
    sql_script script = sql_script_of(sql);
    return sql_parse_next(&script, &names, &trees, out, &err);
}

static statement *parse(const char *sql) {
    statement *s;
    assert_ok(try_parse(slice_of(sql), &s));
    assert_non_null(s);
    return s;
}

static const char *selecting(const char *expr) {
    return arena_printf(&trees, "SELECT %s FROM t;", expr);
}

static const ast_expr *expression(const char *text) {
    return parse(selecting(text))->query->items[0].expr;
}

static const char *repeated(const char *before, const char *middle, const char *after,
                            size_t count) {
    buffer text = buffer_in(&trees);
    for (size_t i = 0; i < count; i++) buffer_append_text(&text, before);
    buffer_append_text(&text, middle);
    for (size_t i = 0; i < count; i++) buffer_append_text(&text, after);
    return buffer_text(&text);
}

/* `expected` is part of "line:column message". */
static void assert_refused(const char *sql, const char *expected) {
    statement *s;
    assert_int_equal(try_parse(slice_of(sql), &s), ORIEL_INVALID_SQL);
    const char *actual = arena_printf(&trees, "%d:%d %s", err.line, err.column, err.message);
    if (!strstr(actual, expected)) assert_string_equal(actual, expected);
}

static void assert_all_refused(const char *const cases[][2], size_t count) {
    for (size_t i = 0; i < count; i++) assert_refused(cases[i][0], cases[i][1]);
}

static void expressions_print_as_they_parse(UNUSED void **state) {
    static const char *const cases[][2] = {
        {"(a + (b * c)) - d", "A + B * C - D"},
        {"(a + b) * (c - (d - e))", "(A + B) * (C - (D - E))"},
        {"a || b + 1 || c", "CONCAT(CONCAT(A, B + 1), C)"},
        {"(a or b) and not c != 1", "(A OR B) AND NOT C <> 1"},
        {"a not between 1 and 2 and b", "NOT A BETWEEN 1 AND 2 AND B"},
        {"a is not null or a is not distinct from b", "NOT A IS NULL OR NOT A IS DISTINCT FROM B"},
        {"(a = b) in (true, null)", "(A = B) IN (TRUE, NULL)"},
        {"a like 'x!%' escape '!'", "A LIKE 'x!%' ESCAPE '!'"},
        {"- - + a - -1", "-(-A) - -1"},
        {"- -1", "-(-1)"},
        {"t.a[1]->b->`c d`", "T.A[1]->B->`c d`"},
        {"\"a\"\"b\" + `size` + `SIZE` + 1st", "`a\"b` + `size` + `SIZE` + `1ST`"},
        {"'it''s \\'", "'it''s \\'"},
        {"1e2 + 5. + .50", "100.0E0 + 5. + 0.50"},
        {"case when a then 1 when b then 2 else 3 end",
         "CASE WHEN A THEN 1 WHEN B THEN 2 ELSE 3 END"},
        {"cast(a as map<varchar(9), int array>)", "CAST(A AS MAP<STRING, ARRAY<INTEGER>>)"},
        {"array[map('k' := struct(x := 1, y := struct()))]",
         "ARRAY[MAP('k' := STRUCT(X := 1, Y := STRUCT()))]"},
        {"array + map + struct", "ARRAY + MAP + STRUCT"},
        {"`count`(*)", "COUNT(*)"},
        {"count(distinct(a + 1))", "COUNT(DISTINCT A + 1)"},
        {"count(`DISTINCT`)", "COUNT(`DISTINCT`)"},
        {"f(m, (a), (k, v) => k, x => x + 1)", "F(M, A, (K, V) => K, (X) => X + 1)"},
        {"dateadd(day, 1, d) + f(hours, 1) + topk(day, 1)",
         "DATEADD(DAYS, 1, D) + F(HOURS, 1) + TOPK(DAY, 1)"},
        {"a /* b */ + -- c\n d", "A + D"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_string_equal(ast_text(&trees, expression(cases[i][0])), cases[i][1]);
        assert_string_equal(ast_text(&trees, expression(cases[i][1])), cases[i][1]);
    }
}

static void a_literal_is_typed_by_its_spelling(UNUSED void **state) {
    static const char *const cases[][2] = {
        {"2147483647", "INTEGER"}, {"-2147483648", "INTEGER"},
        {"2147483648", "BIGINT"},  {"-9223372036854775808", "BIGINT"},
        {"2.50", "DECIMAL(3, 2)"}, {"-0.05", "DECIMAL(3, 2)"},
        {"25E-1", "DOUBLE"},       {"''", "STRING"},
        {"false", "BOOLEAN"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_string_equal(type_name(&trees, expression(cases[i][0])->type), cases[i][1]);
    assert_refused(selecting("9223372036854775808"), "too large for a BIGINT");
    assert_refused(selecting("-1e309"), "too large for a DOUBLE");
    assert_refused(selecting(repeated("1", ".5", "", DECIMAL_MAX_PRECISION)),
                   "more than 10000 digits");
}

static void a_node_knows_its_operator_and_its_start(UNUSED void **state) {
    const ast_expr *sum = expression("'é' +\n  b");
    assert_int_equal(sum->pos.column, 12);
    assert_int_equal(ast_start(sum).column, 8);
    assert_int_equal(sum->operands[1]->pos.line, 2);
    assert_int_equal(sum->operands[1]->pos.column, 3);
}

static void a_query_keeps_every_clause(UNUSED void **state) {
    const ast_query *q =
        parse("SELECT *, l.*, s->*, a x, b AS emit FROM one l "
              "FULL OUTER JOIN two AS r WITHIN (1 SECOND, 2 MINUTES) GRACE PERIOD 1 DAY ON p "
              "JOIN three ON q WHERE w GROUP BY (a, b) PARTITION BY (a + 1) * 2 "
              "HAVING h EMIT FINAL LIMIT 3")
            ->query;
    assert_int_equal(q->item_count, 5);
    assert_int_equal(q->items[0].kind, ITEM_STAR);
    assert_string_equal(q->items[1].qualifier, "L");
    assert_int_equal(q->items[2].kind, ITEM_FIELDS);
    assert_string_equal(q->items[3].alias.text, "X");
    assert_string_equal(q->from.alias.text, "L");
    assert_int_equal(q->join_count, 2);
    assert_int_equal(q->joins[0].kind, JOIN_FULL);
    assert_int_equal(q->joins[0].before.ms, 1000);
    assert_int_equal(q->joins[0].after.ms, 120000);
    assert_int_equal(q->joins[0].grace.ms, 86400000);
    assert_false(q->joins[1].before.is_given);
    assert_int_equal(q->group_by.count, 2);
    assert_int_equal(q->partition_by.count, 1);
    assert_string_equal(q->where->name, "W");
    assert_string_equal(q->having->name, "H");
    assert_int_equal(q->emit, EMIT_FINAL);
    assert_int_equal(q->limit, 3);
    assert_null(parse("SELECT a FROM t EMIT CHANGES")->query->from.alias.text);
    assert_null(parse("SELECT a FROM t PARTITION BY a")->query->from.alias.text);
}

static const char *windowed(const char *window) {
    return arena_printf(&trees, "SELECT sliding FROM sliding WINDOW %s;", window);
}

static void windows_are_checked(UNUSED void **state) {
    ast_window w = parse(windowed("w HOPPING (SIZE 1 HOUR, ADVANCE BY 60 MINUTES, GRACE PERIOD 0 "
                                  "SECONDS, RETENTION 2 DAYS)"))
                       ->query->window;
    assert_int_equal(w.kind, WINDOW_HOPPING);
    assert_int_equal(w.advance.ms, w.size.ms);
    assert_true(w.grace.is_given);
    assert_int_equal(w.retention.ms, 172800000);
    w = parse(windowed("SESSION (5 MILLISECONDS, RETENTION 1 DAY, GRACE PERIOD 7 SECONDS)"))
            ->query->window;
    assert_int_equal(w.size.ms, 5);
    assert_int_equal(w.grace.ms, 7000);
    assert_int_equal(parse(windowed("SLIDING (SIZE 0 SECONDS)"))->query->window.kind,
                     WINDOW_SLIDING);

    static const char *const cases[][2] = {
        {"TUMBLING (SIZE 0 SECONDS)", "SIZE must be at least 1 ms"},
        {"SESSION (0 SECONDS)", "gap must be at least 1 ms"},
        {"HOPPING (SIZE 1 SECOND)", "needs ADVANCE BY"},
        {"HOPPING (SIZE 1 SECOND, ADVANCE BY 1001 MILLISECONDS)", "from 1 ms to SIZE"},
        {"HOPPING (SIZE 1 SECOND, ADVANCE BY 0 SECONDS)", "from 1 ms to SIZE"},
        {"TUMBLING (SIZE 2 SECONDS, ADVANCE BY 1 SECOND)", "only a HOPPING window"},
        {"TUMBLING (SIZE 1 DAY, RETENTION 1 DAY, RETENTION 2 DAYS)", "has this option already"},
        {"TUMBLING (SIZE 72057594037927937 MILLISECONDS)", "cannot exceed 2^56 ms"},
        {"TUMBLING (SIZE 9223372036854775807 DAYS)", "cannot exceed 2^56 ms"},
        {"TUMBLING (SIZE -1 DAY)", "cannot be negative"},
        {"TUMBLING (SIZE 1.5 DAYS)", "use a smaller unit"},
        {"SESSION (1 MONTH)", "the longest is DAYS"},
        {"TUMBLING (SIZE 1 MINUET)", "did you mean MINUTE"},
        {"TUMBLNG (SIZE 1 DAY)", "did you mean TUMBLING?"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) assert_refused(windowed(cases[i][0]), cases[i][1]);
}

static void create_keeps_columns_and_properties(UNUSED void **state) {
    const statement *s =
        parse("CREATE OR REPLACE SOURCE TABLE IF NOT EXISTS `a-b` (key INT PRIMARY KEY, "
              "h BYTES HEADER('k'), d DECIMAL(4, 4)) WITH (partitions = 2, 'Format' = 'json')");
    assert_true(s->may_replace && s->is_read_only && s->is_table && s->has_condition);
    assert_string_equal(s->name.text, "a-b");
    assert_int_equal(s->column_count, 3);
    assert_true(s->columns[0].is_primary);
    assert_int_equal(s->columns[0].def.role, COLUMN_KEY);
    assert_string_equal(s->columns[1].def.header_key, "k");
    assert_int_equal(s->columns[2].def.type->scale, 4);
    assert_int_equal(s->properties[0].value->literal.integer, 2);
    assert_string_equal(s->properties[1].name.text, "FORMAT");
}

static void every_statement_has_its_kind_and_name(UNUSED void **state) {
    static const struct {
        const char *sql;
        statement_kind kind;
        const char *name;
    } cases[] = {
        {"CREATE STREAM if AS SELECT a FROM t", STATEMENT_CREATE_AS, "IF"},
        {"INSERT INTO s WITH (query_id = 'q') SELECT a FROM t", STATEMENT_INSERT_SELECT, "S"},
        {"INSERT INTO s (a, b) VALUES (1, -2)", STATEMENT_INSERT_VALUES, "S"},
        {"DROP TABLE IF EXISTS s DELETE TOPIC", STATEMENT_DROP, "S"},
        {"ALTER STREAM s ADD COLUMN a INT, ADD b STRING", STATEMENT_ALTER, "S"},
        {"CREATE TYPE IF NOT EXISTS `t` AS STRUCT<>", STATEMENT_CREATE_TYPE, "T"},
        {"DROP TYPE t", STATEMENT_DROP_TYPE, "T"},
        {"SET 'a.b' = 'c'", STATEMENT_SET, "a.b"},
        {"UNSET 'a.b'", STATEMENT_SET, "a.b"},
        {"DEFINE v = 'c'", STATEMENT_DEFINE, "V"},
        {"UNDEFINE v", STATEMENT_DEFINE, "V"},
        {"TERMINATE ALL", STATEMENT_TERMINATE, ""},
        {"PAUSE q", STATEMENT_PAUSE, "Q"},
        {"RESUME q", STATEMENT_RESUME, "Q"},
        {"LIST ALL TOPICS EXTENDED", STATEMENT_SHOW, ""},
        {"DESCRIBE TABLES", STATEMENT_SHOW, ""},
        {"DESCRIBE function EXTENDED", STATEMENT_DESCRIBE, "FUNCTION"},
        {"DESCRIBE FUNCTION len", STATEMENT_DESCRIBE_FUNCTION, "LEN"},
        {"EXPLAIN q", STATEMENT_EXPLAIN, "Q"},
        {"EXPLAIN SELECT a FROM t", STATEMENT_EXPLAIN, ""},
        {"PRINT Trips FROM BEGINNING INTERVAL 2 LIMIT 1", STATEMENT_PRINT, "Trips"},
        {"RUN SCRIPT 'a.sql'", STATEMENT_RUN_SCRIPT, ""},
        {"ASSERT NOT EXISTS TOPIC 'a.b' TIMEOUT 1 SECOND", STATEMENT_ASSERT_TOPIC, "a.b"},
        {"ASSERT SCHEMA SUBJECT 'a-key' ID 3 TIMEOUT 1 SECOND", STATEMENT_ASSERT_SCHEMA, "a-key"},
        {"ASSERT STREAM s (a INT KEY) WITH (format = 'JSON')", STATEMENT_ASSERT_SOURCE, "S"},
        {"ASSERT VALUES s (a) VALUES (1)", STATEMENT_ASSERT_VALUES, "S"},
        {"ASSERT NULL VALUES s (a) KEY (1)", STATEMENT_ASSERT_TOMBSTONE, "S"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const statement *s = parse(cases[i].sql);
        assert_int_equal(s->kind, cases[i].kind);
        assert_string_equal(s->name.text ? s->name.text : "", cases[i].name);
        assert_string_equal(s->sql, cases[i].sql);
    }
}

static void a_script_is_parsed_a_statement_at_a_time(UNUSED void **state) {
    sql_script script =
        sql_script_of(slice_of("\xEF\xBB\xBFSET 'a;' = 'b' ;;\r\n-- ;\n  SHOW TYPES; -- end"));
    statement *s;
    assert_ok(sql_parse_next(&script, &names, &trees, &s, &err));
    assert_string_equal(s->sql, "SET 'a;' = 'b' ;");
    assert_int_equal(s->pos.column, 1);
    assert_ok(sql_parse_next(&script, &names, &trees, &s, &err));
    assert_int_equal(s->subject, SHOW_TYPES);
    assert_int_equal(s->pos.line, 3);
    assert_int_equal(s->pos.column, 3);
    assert_ok(sql_parse_next(&script, &names, &trees, &s, &err));
    assert_null(s);
}

static void a_variable_stands_for_one_token(UNUSED void **state) {
    const ast_expr *list = expression(
        "ARRAY[${source}, ${Low}, -${low}, ${quoted}, '${owner} ${none}', `${source}_1`]");
    assert_string_equal(ast_text(&trees, list),
                        "ARRAY[TRIPS, -7, 7, 'x y', 'O''Neil ${none}', `trips_1`]");
    assert_refused(selecting("${none}"), "1:8 no DEFINE has given this variable a value: ${none}");
    assert_refused(selecting("${two}"), "one name or one literal");
    assert_refused(selecting("${owner}"), "one name or one literal");
}

static void a_syntax_error_says_where_and_what(UNUSED void **state) {
    static const char *const cases[][2] = {
        {"SELECT a FORM t", "1:10 expected ',' or FROM, but found FORM; did you mean FROM?"},
        {"SELECT a\nFROM t\n  WHER a", "3:3 expected JOIN, WINDOW, WHERE, GROUP"},
        {"SELECT a FROM t WHERE a ADN b", "but found ADN; did you mean AND?"},
        {"SELECT a LIEK 'x' FROM t", "did you mean LIKE?"},
        {"SELCT a FROM t", "did you mean SELECT?"},
        {"SELECT a FROM t EMIT CHNGES", "1:22 expected CHANGES or FINAL, but found CHNGES; did"},
        {"SELECT (a FROM t", "1:11 expected ')', but found FROM"},
        {"SELECT a FROM\n\n", "1:14 expected the name of a stream or table, but found the end"},
        {"SELECT size FROM t", "1:8 expected an expression, but found size, a reserved word; to "
                               "use it as a name, put it in backquotes: `SIZE`"},
        {"SELECT a, FROM t", "1:9 a list cannot end in a comma"},
        {"SELECT a FROM t GROUP BY a WHERE b", "1:28 WHERE is out of place"},
        {"SELECT a FROM t GROUP BY a AND b", "a condition needs parentheses"},
        {"SELECT a FROM t PARTITION BY ()", "needs at least one expression"},
        {"SELECT a FROM t LIMIT -1", "LIMIT must be a whole number from 0"},
        {"SELECT a < b < c FROM t", "1:14 comparisons do not chain"},
        {"SELECT t.a.b FROM t", "use ->"},
        {"SELECT a LIKE b ESCAPE 'xy' FROM t", "exactly one character"},
        {"SELECT STRUCT(a := 1, A := 2) FROM t", "1:23 duplicate field A"},
        {"SELECT f(a, (x, x) => 1) FROM t", "duplicate parameter X"},
        {"SELECT 'é', 'open FROM t", "1:13 this string has no closing quote"},
        {"SELECT a /* open", "1:10 this comment has no closing */"},
        {"SELECT a # b", "1:10 unexpected character: #"},
        {"SELECT 'a\xFF' FROM t", "1:10 this is not valid UTF-8"},
        {"-- \xC3\nSHOW TYPES", "1:4 this is not valid UTF-8"},
        {"CREATE STREAM `a.b` (a INT)", "1:15 `a.b` cannot name a stream or table"},
        {"CREATE STREAM s (a STIRNG)", "1:20 unknown type STIRNG; did you mean STRING?"},
        {"CREATE STREAM s (a FLOAT)", "did you mean DOUBLE?"},
        {"CREATE STREAM s (a DECIMAL)", "needs a precision and a scale"},
        {"CREATE STREAM s (a DECIMAL(10001, 0))", "from 1 to 10000"},
        {"CREATE STREAM s (a DECIMAL(2, 3))", "from 0 to 2"},
        {"CREATE STREAM s (a STRUCT<x INT, x INT>)", "1:34 duplicate field X"},
        {"CREATE STREAM s WITH (a = 1, 'A' = 2)", "1:30 duplicate property A"},
        {"CREATE STREAM s WITH (a = \"b\")", "a string takes single quotes"},
    };
    assert_all_refused(cases, LENGTH(cases));

    static const char with_nul[] = "SELECT 'a\0' FROM t";
    statement *s;
    assert_int_equal(try_parse((slice){with_nul, sizeof with_nul - 1}, &s), ORIEL_INVALID_SQL);
    assert_non_null(strstr(err.message, "NUL"));
}

static void what_is_not_supported_is_named(UNUSED void **state) {
    static const char *const cases[][2] = {
        {"SELECT CASE a + 1 WHEN 1 THEN 2 END FROM t", "1:8 CASE x WHEN y is not supported"},
        {"SELECT a AT TIME ZONE 'UTC' FROM t", "use CONVERT_TZ"},
        {"SELECT DATE '2031-04-05' FROM t", "write CAST('2031-04-05' AS DATE)"},
        {"SELECT ARRAY[] FROM t", "ARRAY[] cannot be empty"},
        {"SELECT MAP() FROM t", "MAP() cannot be empty"},
        {"SELECT DISTINCT a FROM t", "SELECT DISTINCT is not supported"},
        {"SELECT SUM(DISTINCT a) FROM t", "only COUNT takes DISTINCT"},
        {"SELECT SUM(a) OVER (PARTITION BY b) FROM t", "1:15 OVER is not supported"},
        {"SELECT a FROM (SELECT a FROM t)", "subqueries are not supported"},
        {"SELECT a FROM t WHERE a IN (SELECT a FROM u)", "subqueries are not supported"},
        {"SELECT a FROM t ORDER BY a", "1:17 ORDER BY is not supported"},
        {"SELECT a FROM t WHERE b ORDER BY a", "1:25 ORDER BY is not supported"},
        {"SELECT a FROM t UNION SELECT a FROM u", "UNION is not supported"},
        {"INSERT INTO s VALUES (1), (2)", "VALUES takes one row"},
        {"CREATE SOURCE STREAM s AS SELECT a FROM t", "read-only"},
        {"CREATE SOURCE CONNECTOR c WITH (a = 'b')", "Kafka Connect"},
        {"CREATE SINK CONNECTOR c WITH (a = 'b')", "Kafka Connect"},
        {"DROP CONNECTOR c", "Kafka Connect"},
        {"DESCRIBE CONNECTOR c", "Kafka Connect"},
        {"SHOW SINK CONNECTORS", "Kafka Connect"},
        {"SHOW CONNECTOR PLUGINS", "Kafka Connect"},
        {"ALTER SYSTEM 'a' = 'b'", "ALTER SYSTEM is not supported"},
    };
    assert_all_refused(cases, LENGTH(cases));
}

static void depth_and_size_are_bounded(UNUSED void **state) {
    static const char *const nestings[][2] = {
        {"(", ")"},   {"- ", ""},    {"NOT ", ""}, {"f(", ")"},
        {"", " + a"}, {"", " || a"}, {"", "[1]"},  {"", "->a"},
    };
    for (size_t i = 0; i < LENGTH(nestings); i++) {
        const char *before = nestings[i][0], *after = nestings[i][1];
        assert_true(expression(repeated(before, "a", after, SQL_MAX_DEPTH - 1))->height <
                    SQL_MAX_DEPTH);
        assert_refused(selecting(repeated(before, "a", after, SQL_MAX_DEPTH + 1)), "levels deep");
    }
    assert_refused(selecting(repeated("(", "", "", 100000)), "levels deep");
    assert_int_equal(expression(repeated("a OR ", "a", "", 5000))->operand_count, 5001);

    const char *deep_types[] = {repeated("ARRAY<", "INT", ">", 100000),
                                repeated("", "INT", " ARRAY", 100000)};
    for (size_t i = 0; i < LENGTH(deep_types); i++)
        assert_refused(arena_printf(&trees, "CREATE TYPE t AS %s", deep_types[i]), "levels deep");
    assert_refused(selecting(repeated("        ", "a", "", SQL_MAX_STATEMENT_BYTES / 8)),
                   "longer than 4 MiB");
}

static void a_named_type_counts_as_written_out(UNUSED void **state) {
    const char *doubling = "CREATE TYPE t AS MAP<defined, defined>";
    defined_type = type_of(TYPE_INT);
    for (size_t parts = 3; parts <= SQL_MAX_TYPE_PARTS; parts = 2 * parts + 1)
        defined_type = parse(doubling)->type;
    assert_refused(doubling, "more than 1048576 parts");
}

static void properties_hold_names_and_spans(UNUSED void **state) {
    sql_path path;
    assert_ok(sql_parse_path(slice_of("event_time"), &trees, &path, &err));
    assert_string_equal(path.names[0], "EVENT_TIME");
    assert_ok(sql_parse_path(slice_of("meta->`event time`"), &trees, &path, &err));
    assert_int_equal(path.count, 2);
    assert_string_equal(path.names[1], "event time");
    assert_int_equal(sql_parse_path(slice_of("event time"), &trees, &path, &err),
                     ORIEL_INVALID_SQL);
    int64_t ms;
    assert_ok(sql_parse_span(slice_of("5 minutes"), &ms, &err));
    assert_int_equal(ms, 300000);
    assert_int_equal(sql_parse_span(slice_of("5 minutes ago"), &ms, &err), ORIEL_INVALID_SQL);
    assert_int_equal(err.line, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_print_as_they_parse),
        cmocka_unit_test(a_literal_is_typed_by_its_spelling),
        cmocka_unit_test(a_node_knows_its_operator_and_its_start),
        cmocka_unit_test(a_query_keeps_every_clause),
        cmocka_unit_test(windows_are_checked),
        cmocka_unit_test(create_keeps_columns_and_properties),
        cmocka_unit_test(every_statement_has_its_kind_and_name),
        cmocka_unit_test(a_script_is_parsed_a_statement_at_a_time),
        cmocka_unit_test(a_variable_stands_for_one_token),
        cmocka_unit_test(a_syntax_error_says_where_and_what),
        cmocka_unit_test(what_is_not_supported_is_named),
        cmocka_unit_test(depth_and_size_are_bounded),
        cmocka_unit_test(a_named_type_counts_as_written_out),
        cmocka_unit_test(properties_hold_names_and_spans),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release(&trees);
    return failures;
}
