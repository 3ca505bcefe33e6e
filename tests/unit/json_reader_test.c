/* json_reader_test.c - How JSON becomes columns: ksqlDB's coercions, and its matching of names. */
#include "reading.h"

#include "base/json.h"

/* Reads `text` as a bare value of that type. */
static void check(const sql_type *type, const char *text, const char *expected) {
    record_format format = SOURCE("NONE", "JSON", COLUMN("V", type));
    format.value.wrap = WRAP_NO;
    check_payloads(&format, NULL, text, expected);
}

static void check_refused(const sql_type *type, const char *text, const char *cause) {
    arena a = {0};
    const char *name = kind_is_nested(type->kind) ? kind_name(type->kind) : type_name(&a, type);
    check(type, text, arena_printf(&a, "column V: cannot read %s as %s: %s", text, name, cause));
    arena_release(&a);
}

static void integers_are_cut_and_wrap(UNUSED void **state) {
    check(TYPE(INT), " -17 ", "-17");
    check(TYPE(INT), "-1.9", "-1");
    check(TYPE(INT), "2147483647", "2147483647");
    check(TYPE(INT), "2147483648", "-2147483648");
    check(TYPE(INT), "0.0125e4", "125");
    check(TYPE(INT), "9e-1", "0");
    check(TYPE(BIGINT), "1234567890123456789", "1234567890123456789");
    check(TYPE(BIGINT), "-9223372036854775808", "-9223372036854775808");
    check(TYPE(BIGINT), "18446744073709551617", "1");
    check(TYPE(BIGINT), "1e19", "-8446744073709551616");
    check(TYPE(BIGINT), "7e99999999999999999999", "0");
}

static void integers_come_from_strings_that_fit(UNUSED void **state) {
    check(TYPE(INT), "\"+012\"", "12");
    check(TYPE(INT), "\"\\u0031\"", "1");
    check_refused(TYPE(INT), "\"2147483648\"", "it is out of range");
    check_refused(TYPE(BIGINT), "\"9223372036854775808\"", "it is out of range");
    check_refused(TYPE(INT), "\"1.0\"", "it is not an integer");
    check_refused(TYPE(INT), "\" 1\"", "it is not an integer");
    check_refused(TYPE(INT), "true", "it is not a number");
    check_refused(TYPE(BIGINT), "[1]", "it is not a number");
}

static void doubles_are_rounded_correctly(UNUSED void **state) {
    check(TYPE(DOUBLE), "7", "7.0");
    check(TYPE(DOUBLE), "-0.3", "-0.3");
    check(TYPE(DOUBLE), "0.30000000000000004", "0.30000000000000004");
    check(TYPE(DOUBLE), "9007199254740993", "9.007199254740992E15");
    check(TYPE(DOUBLE), "25E-1", "2.5");
    check(TYPE(DOUBLE), "-0.0", "0.0");
    check(TYPE(DOUBLE), "\"-0.0\"", "-0.0");
    check(TYPE(DOUBLE), "\"NaN\"", "NaN");
    check_refused(TYPE(DOUBLE), "\"much\"", "it is not a number");
    check_refused(TYPE(DOUBLE), "false", "it is not a number");
}

static void decimals_are_never_rounded(UNUSED void **state) {
    check(DECIMAL_OF(4, 2), "-12.5", "-12.50");
    check(DECIMAL_OF(4, 2), "1.2300", "1.23");
    check(DECIMAL_OF(2, 2), "0.05", "0.05");
    check(DECIMAL_OF(4, 2), "\"1e1\"", "10.00");
    check(DECIMAL_OF(30, 20), "1234.5", "1234.50000000000000000000");
    check_refused(DECIMAL_OF(4, 2), "1.234",
                  "the number does not fit DECIMAL(4, 2) without rounding");
    check_refused(DECIMAL_OF(4, 2), "100", "the number is too large for DECIMAL(4, 2)");
}

static void booleans_and_bytes_have_one_spelling(UNUSED void **state) {
    check(TYPE(BOOLEAN), "true", "true");
    check(TYPE(BOOLEAN), "false", "false");
    check(TYPE(BOOLEAN), "null", "null");
    check_refused(TYPE(BOOLEAN), "\"true\"", "it is neither true nor false");
    check_refused(TYPE(BOOLEAN), "1", "it is neither true nor false");
    check(TYPE(BYTES), "\"aGk=\"", "aGk=");
    check_refused(TYPE(BYTES), "\"!\"", "it is not base64");
    check_refused(TYPE(BYTES), "1234", "it is not a string");
}

static void temporals_are_integers_on_a_topic(UNUSED void **state) {
    check(TYPE(TIMESTAMP), "1500.9", "1970-01-01T00:00:01.500");
    check(TYPE(DATE), "\"-1\"", "1969-12-31");
    check(TYPE(TIME), "3660000", "01:01");
    check_refused(TYPE(TIME), "-1", "it is not from 0 to 86400000 ms");
    check_refused(TYPE(TIME), "86400001", "it is not from 0 to 86400000 ms");
    check_refused(TYPE(DATE), "2147483648", "it is out of range");
    check_refused(TYPE(TIMESTAMP), "\"2031-04-05T06:07:08Z\"", "it is not an integer");
}

static void anything_can_be_a_string(UNUSED void **state) {
    check(TYPE(STRING), "\"caf\\u00e9 \\\"ü\\\"\"", "café \"ü\"");
    check(TYPE(STRING), "false", "false");
    check(TYPE(STRING), "{ \"a\": [1e1, \"x\"] }", "{\"a\":[1E+1,\"x\"]}");
    check(TYPE(STRING), "[\"a\",null,[true],{\"b\":\"c\"}]", "[a, null, [true], {\"b\":\"c\"}]");
    check(TYPE(STRING), "[1.50,-0,-0.0,15e2,1.5e1,0.000001,-0.00000012,0e-8]",
          "[1.50, 0, 0.0, 1.5E+3, 15, 0.000001, -1.2E-7, 0E-8]");
}

static void nested_values_are_coerced_throughout(UNUSED void **state) {
    const sql_type *point = STRUCT_OF({"X", TYPE(INT)}, {"TAGS", ARRAY_OF(TYPE(STRING))});
    check(ARRAY_OF(point), "[{\"tags\":[1,null],\"x\":\"2\",\"y\":{}}, null, {}]",
          "[Struct{X=2,TAGS=[1, null]}, null, Struct{}]");
    check(MAP_OF(TYPE(STRING), TYPE(INT)), "{\"a\":1,\"b\":null,\"\\u0061\":3}", "{a=3, b=null}");
    check(ARRAY_OF(TYPE(INT)), "[ ]", "[]");
    check_refused(ARRAY_OF(TYPE(INT)), "{}", "it is not an array");
    check_refused(point, "[]", "it is not an object");
    check_refused(MAP_OF(TYPE(STRING), TYPE(INT)), "\"{}\"", "it is not an object");
    check(MAP_OF(TYPE(STRING), ARRAY_OF(point)), "{\"k\":[{},{\"x\":true}]}",
          "column V: entry 'k': item 2: field X: cannot read true as INTEGER: it is not a number");
}

static void an_exact_name_beats_another_case(UNUSED void **state) {
    record_format format = SOURCE("NONE", "JSON", COLUMN("QTY", TYPE(INT)),
                                  COLUMN("low", TYPE(INT)), COLUMN("É", TYPE(INT)));
    check_payloads(&format, NULL, "{\"qty\":1,\"low\":2,\"é\":3}", "1|2|3");
    check_payloads(&format, NULL, "{\"LOW\":2,\"other\":[{}]}", "null|null|null");
    check_payloads(&format, NULL, "{\"QTY\":1,\"qty\":2}", "1|null|null");
    check_payloads(&format, NULL, "{\"qty\":2,\"QTY\":null}", "null|null|null");
    check_payloads(&format, NULL, "{\"qty\":\"bad\",\"Qty\":2}", "2|null|null");

    record_format both = SOURCE("NONE", "JSON", COLUMN("A", TYPE(INT)), COLUMN("a", TYPE(STRING)));
    check_payloads(&both, NULL, "{\"a\":1}", "1|1");
}

static void a_payload_is_one_object(UNUSED void **state) {
    record_format format = SOURCE("NONE", "JSON", COLUMN("A", TYPE(INT)));
    check_payloads(&format, NULL, "\n{\n  \"a\" : 1\n}\n", "1");
    check_payloads(&format, NULL, "null", "null deleted");
    check_payloads(&format, NULL, "[1]", "expected a JSON object with a member for each column");
    check_payloads(&format, NULL, "",
                   "invalid JSON: expected a value but found the end at column 1");
    check_payloads(&format, NULL, "{\"a\":1}x",
                   "invalid JSON: expected the end but found 'x' at column 8");
    check_payloads(&format, NULL, "{\"b\":\"\xFF\"}",
                   "invalid JSON: a byte that is not UTF-8 at column 7");
}

static void more_names_than_can_be_learned_still_read(UNUSED void **state) {
    record_format format = SOURCE("NONE", "JSON", COLUMN("A", TYPE(INT)));
    buffer text = {0};
    buffer_append_text(&text, "{\"");
    buffer_repeat(&text, 'n', 100000);
    buffer_append_text(&text, "\":0,\"a\":1}");
    check_payloads(&format, NULL, buffer_text(&text), "1");

    text.size = 0;
    for (int i = 0; i < 2000; i++) buffer_printf(&text, "%c\"n%d\":0", i == 0 ? '{' : ',', i);
    buffer_append_text(&text, ",\"a\":2}");
    check_payloads(&format, NULL, buffer_text(&text), "2");
    buffer_release(&text);
}

static void depth_is_limited_in_what_is_skipped(UNUSED void **state) {
    record_format format = SOURCE("NONE", "JSON", COLUMN("A", TYPE(INT)));
    for (size_t depth = JSON_MAX_DEPTH - 1; depth <= JSON_MAX_DEPTH; depth++) {
        buffer text = {0};
        buffer_append_text(&text, "{\"b\":");
        buffer_repeat(&text, '[', depth);
        buffer_repeat(&text, ']', depth);
        buffer_append_char(&text, '}');
        const char *too_deep = "invalid JSON: nesting over 500 levels deep at column 506";
        check_payloads(&format, NULL, buffer_text(&text),
                       depth < JSON_MAX_DEPTH ? "null" : too_deep);
        buffer_release(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_are_cut_and_wrap),
        cmocka_unit_test(integers_come_from_strings_that_fit),
        cmocka_unit_test(doubles_are_rounded_correctly),
        cmocka_unit_test(decimals_are_never_rounded),
        cmocka_unit_test(booleans_and_bytes_have_one_spelling),
        cmocka_unit_test(temporals_are_integers_on_a_topic),
        cmocka_unit_test(anything_can_be_a_string),
        cmocka_unit_test(nested_values_are_coerced_throughout),
        cmocka_unit_test(an_exact_name_beats_another_case),
        cmocka_unit_test(a_payload_is_one_object),
        cmocka_unit_test(more_names_than_can_be_learned_still_read),
        cmocka_unit_test(depth_is_limited_in_what_is_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
