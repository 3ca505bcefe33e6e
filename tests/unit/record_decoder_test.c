/* record_decoder_test.c - Which sources the formats hold, DELIMITED and KAFKA payloads, and the
 * parts of a record: key, window, value and headers. */
#include "reading.h"

#define BYTES_OF(literal) ((slice){literal, sizeof(literal) - 1})

static void check_format(record_format format, const char *cause) {
    oriel_error err;
    if (!cause) {
        assert_ok(record_format_check(&format, &err));
        return;
    }
    assert_int_equal(record_format_check(&format, &err), ORIEL_INVALID_SQL);
    assert_non_null(strstr(err.message, cause));
}

static void formats_are_found_by_name(UNUSED void **state) {
    const format_class *format = NULL;
    oriel_error err;
    assert_ok(format_find("Json", &format, &err));
    assert_string_equal(format_name(format), "JSON");
    assert_true(format_can_wrap(format));
    assert_int_equal(format_find("csv", &format, &err), ORIEL_INVALID_SQL);
    assert_non_null(strstr(err.message, "DELIMITED reads CSV"));
    assert_int_equal(format_find("xml", &format, &err), ORIEL_INVALID_SQL);
    assert_non_null(strstr(err.message, "unknown format 'xml'; the formats are JSON, DELIMITED, "));
}

static void formats_refuse_columns_they_cannot_hold(UNUSED void **state) {
    column_def key = KEY("K", TYPE(INT)), number = COLUMN("N", TYPE(INT));
    check_format(SOURCE("KAFKA", "KAFKA", key, number), NULL);
    check_format(SOURCE("KAFKA", "KAFKA", number, number), "holds only one column");
    check_format(SOURCE("KAFKA", "JSON", KEY("K", TYPE(DATE))),
                 "DATE of column K; set another KEY");
    check_format(SOURCE("NONE", "JSON", key, number), "holds no columns");
    check_format(SOURCE("NONE", "DELIMITED", COLUMN("A", ARRAY_OF(TYPE(INT)))), "type ARRAY");
    const sql_type *by_number = MAP_OF(TYPE(INT), TYPE(INT));
    check_format(SOURCE("NONE", "JSON", COLUMN("A", ARRAY_OF(by_number))), "STRING keys");
    check_format(SOURCE("JSON", "JSON", KEY("K", ARRAY_OF(by_number))), "cannot be or hold a MAP");
}

static void formats_refuse_options_they_do_not_have(UNUSED void **state) {
    column_def number = COLUMN("N", TYPE(INT));
    record_format csv = SOURCE("NONE", "DELIMITED", number);
    csv.value.wrap = WRAP_NO;
    check_format(csv, NULL);
    csv.value.wrap = WRAP_YES;
    check_format(csv, "does not support WRAP_SINGLE_VALUE=true");
    csv.value.delimiter = '"';
    check_format(csv, "cannot be a quote");
    record_format pair = SOURCE("NONE", "JSON", number, number);
    pair.value.wrap = WRAP_YES;
    check_format(pair, "needs exactly one value column");
    pair.value.delimiter = ';';
    check_format(pair, "takes no delimiter");
}

static void delimited_fields_follow_commons_csv(UNUSED void **state) {
    record_format f =
        SOURCE("NONE", "DELIMITED", COLUMN("A", TYPE(STRING)), COLUMN("B", TYPE(STRING)));
    check_payloads(&f, NULL, " a ,b\"c", " a |b\"c");
    check_payloads(&f, NULL, "\"a,\"\"b\"\"\" ,\"c\nd\"", "a,\"b\"|c\nd");
    check_payloads(&f, NULL, "\"\",", "null|null");
    check_payloads(&f, NULL, "é\t,ü\r\nignored", "é\t|ü");
    check_payloads(&f, NULL, "a\xE2\x82z,\xC0\x80", "a\uFFFDz|\uFFFD\uFFFD");
    check_payloads(&f, NULL, "a", "expected 2 fields but found 1");
    check_payloads(&f, NULL, "a,b,", "expected 2 fields but found 3");
    check_payloads(&f, NULL, "", "the record is empty");
    check_payloads(&f, NULL, "a,\"b", "field 2: its opening quote is not closed");
    check_payloads(&f, NULL, "\"a\"b,c", "field 1: there is text after its closing quote");
}

static void delimited_values_are_parsed_as_java_does(UNUSED void **state) {
    record_format f = SOURCE("NONE", "DELIMITED", COLUMN("I", TYPE(INT)), COLUMN("D", TYPE(DOUBLE)),
                             COLUMN("B", TYPE(BOOLEAN)), COLUMN("N", DECIMAL_OF(3, 2)),
                             COLUMN("T", TYPE(DATE)), COLUMN("Y", TYPE(BYTES)));
    check_payloads(&f, NULL, "\"-7\",1.5,TRUE,1,1,aGk=", "-7|1.5|true|1.00|1970-01-02|aGk=");
    check_payloads(&f, NULL, "+07,-0,yes,.5,,", "7|-0.0|false|0.50|null|null");
    check_payloads(&f, NULL, "1.0,,,,,",
                   "column I: cannot read '1.0' as INTEGER: it is not an integer");
    check_payloads(&f, NULL, "2147483648,,,,,",
                   "column I: cannot read '2147483648' as INTEGER: it is out of range");
    check_payloads(&f, NULL, ",,,,2031-04-05,",
                   "column T: cannot read '2031-04-05' as DATE: it is not an integer");
    f.value.delimiter = '-';
    check_payloads(&f, NULL, "-5----", "null|5.0|null|null|null|null");
}

static void check_binary(const record_format *format, slice key, slice payload,
                         const char *expected) {
    arena a = {0};
    record r = {.key = scan_padded_copy(&a, key), .value = scan_padded_copy(&a, payload)};
    check_record(format, r, expected);
    arena_release(&a);
}

static void kafka_payloads_are_binary(UNUSED void **state) {
    record_format f = SOURCE("KAFKA", "KAFKA", KEY("K", TYPE(INT)), COLUMN("V", TYPE(DOUBLE)));
    slice two = BYTES_OF("\x40\0\0\0\0\0\0\0");
    check_binary(&f, BYTES_OF("\xFF\xFF\xFF\xFE"), two, "-2|2.0");
    check_binary(&f, two, two, "column K: a KAFKA INTEGER has 4 bytes, but this has 8");
    f = SOURCE("KAFKA", "KAFKA", KEY("K", TYPE(STRING)), COLUMN("V", TYPE(BYTES)));
    check_payloads(&f, "\xFF", "\xFF", "\uFFFD|/w==");
    check_payloads(&f, "", "", "|");
}

static void missing_payloads_set_flags(UNUSED void **state) {
    record_format f = SOURCE("JSON", "JSON", COLUMN("V", TYPE(INT)), KEY("K", TYPE(STRING)));
    check_payloads(&f, "\"k\"", NULL, "null|k deleted");
    check_payloads(&f, NULL, "{\"v\":1}", "1|null keyless");
    check_payloads(&f, "null", "{}", "null|null");
    f = SOURCE("JSON", "JSON", KEY("A", TYPE(INT)), KEY("B", TYPE(INT)), COLUMN("V", TYPE(INT)));
    check_payloads(&f, "{\"b\":2}", "{\"v\":1}", "null|2|1");
    check_payloads(&f, "null", "{\"v\":1}", "null|null|1 keyless");
    f = SOURCE("JSON", "JSON", COLUMN("V", TYPE(INT)));
    check_payloads(&f, "not read", "{\"v\":1}", "1");
}

static void a_windowed_key_ends_in_its_bounds(UNUSED void **state) {
    record_format f = SOURCE("JSON", "DELIMITED", KEY("K", TYPE(INT)), COLUMN("V", TYPE(INT)));
    slice one = slice_of("1");
    f.schema.window = WINDOW_SESSION;
    check_binary(&f, BYTES_OF("7\0\0\0\0\0\0\0\x0F\0\0\0\0\0\0\0\x0A"), one, "7|1|10|15");
    check_binary(&f, BYTES_OF("7\0\0\0\0\0\0\0\x0A"), one,
                 "the key is too short to end in a window");
    f.schema.window = WINDOW_TUMBLING;
    f.schema.window_size_ms = 5;
    check_binary(&f, BYTES_OF("7\0\0\0\0\0\0\0\x0A"), one, "7|1|10|15");
    check_binary(&f, BYTES_OF("7\x7F\xFF\xFF\xFF\xFF\xFF\xFF\xFE"), one,
                 "7|1|9223372036854775806|9223372036854775807");
}

static void headers_fill_their_columns(UNUSED void **state) {
    const sql_type *pairs = ARRAY_OF(STRUCT_OF({"KEY", TYPE(STRING)}, {"VALUE", TYPE(BYTES)}));
    record_format f = SOURCE("NONE", "JSON", {"ALL", pairs, COLUMN_HEADERS, NULL},
                             {"A", TYPE(BYTES), COLUMN_HEADER, "a"});
    const record_header headers[] = {
        {slice_of("a"), slice_of("1")}, {slice_of("a"), slice_of("2")}, {slice_of("b"), {0}}};
    check_record(
        &f, (record){.headers = headers, .header_count = LENGTH(headers)},
        "[Struct{KEY=a,VALUE=MQ==}, Struct{KEY=a,VALUE=Mg==}, Struct{KEY=b}]|Mg== deleted");
    check_payloads(&f, NULL, "{}", "[]|null");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_are_found_by_name),
        cmocka_unit_test(formats_refuse_columns_they_cannot_hold),
        cmocka_unit_test(formats_refuse_options_they_do_not_have),
        cmocka_unit_test(delimited_fields_follow_commons_csv),
        cmocka_unit_test(delimited_values_are_parsed_as_java_does),
        cmocka_unit_test(kafka_payloads_are_binary),
        cmocka_unit_test(missing_payloads_set_flags),
        cmocka_unit_test(a_windowed_key_ends_in_its_bounds),
        cmocka_unit_test(headers_fill_their_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
