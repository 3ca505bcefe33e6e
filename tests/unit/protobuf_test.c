/* protobuf_test.c - Protobuf's odd and bad bytes, its odd and bad schemas, and their compatibility.
 * tests/e2e/test_protobuf.py checks good bytes against Google's. */
#include "schema_reading.h"

#include "base/base64.h"
#include "base/text.h"
#include "format/protobuf/protobuf.h"

#define PROTO2(fields) "message M { " fields " }"
#define PROTO3(fields) "syntax = 'proto3'; " PROTO2(fields)
#define IMPORTING(path, fields) "syntax = 'proto3'; import '" path ".proto'; " PROTO2(fields)

#define EVERY_FORM                                                                              \
    IMPORTING("google/protobuf/timestamp",                                                      \
              "int64 n = 1; string skipped = 2; repeated sint32 list = 3; M inner = 4; "        \
              "oneof o { bool a = 5; google.protobuf.Timestamp b = 9; } optional string s = 6;" \
              "map<string, double> m = 7 [json_name = 'x']; enum E { Z = 0; } E e = 80;")
#define EVERY_COLUMN                                                                           \
    {"N", TYPE(STRING)}, {"LIST", ARRAY_OF(TYPE(BIGINT))},                                     \
        {"INNER", STRUCT_OF({"N", TYPE(BIGINT)})},                                             \
        {"O_0", STRUCT_OF({"A", TYPE(BOOLEAN)}, {"B", TYPE(TIMESTAMP)})}, {"S", TYPE(STRING)}, \
        {"M", MAP_OF(TYPE(STRING), TYPE(DOUBLE))}, {                                           \
        "E", TYPE(STRING)                                                                      \
    }
#define EVERY_FIELD \
    "00 089601 12026869 1a020304 22020807 2801 3202c3a9 3a0c0a016b11000000000000f83f 800502"

static slice bytes_of(const char *hex) {
    buffer bytes = buffer_in(&memory);
    for (; *hex; hex += *hex == ' ' ? 1 : 2)
        if (*hex != ' ')
            buffer_append_char(&bytes,
                               (char)(hex_digit_value(hex[0]) * 16 + hex_digit_value(hex[1])));
    return buffer_slice(&bytes);
}

static const char *read_hex(const char *source, const payload_shape *shape, const char *hex) {
    return read_by(parsed(source), shape, bytes_of(hex), true);
}

static void fields_come_in_any_order_and_form(UNUSED void **state) {
    const char *source = PROTO3("int32 a = 1; repeated int32 b = 2; string c = 3;");
    const payload_shape *shape =
        SHAPE({"A", TYPE(INT)}, {"B", ARRAY_OF(TYPE(INT))}, {"C", TYPE(STRING)}, {"D", TYPE(INT)});
    assert_string_equal(read_hex(source, shape, "00"), "0|[]||null");
    assert_string_equal(read_hex(source, shape, "00 1a0178 0801 0802"), "2|[]|x|null");
    assert_string_equal(read_hex(source, shape, "00 1001 12020203 0805 1004"),
                        "5|[1, 2, 3, 4]||null");
    /* Unknown fields of each wire type, and a known one of the wrong type. */
    assert_string_equal(read_hex(source, shape,
                                 "00 2001 290000000000000000 320100 3d00000000 "
                                 "43 0809 4b4c 44 0d01000000 0803"),
                        "3|[]||null");
    assert_string_equal(read_hex(source, shape, "020008ffffffffffffffffff01 1a01ff"),
                        "-1|[]|\xEF\xBF\xBD|null");
    assert_string_equal(read_hex(EVERY_FORM, SHAPE(EVERY_COLUMN), EVERY_FIELD),
                        "150|[-2, 2]|Struct{N=7}|Struct{A=true}|é|{k=1.5}|UNKNOWN_ENUM_VALUE_E_2");
}

static void bad_bytes_are_explained(UNUSED void **state) {
    const payload_shape *shape = SHAPE(EVERY_COLUMN);
    const struct {
        const char *hex, *problem;
    } cases[] = {
        {"", "not valid Protobuf: it ends in the middle"},
        {"0208", "its indexes lead to no message"},
        {"01", "its indexes lead to no message"},
        {"feffffffffffffff7f 00 00 00", "its indexes lead to no message"},
        {"00 0896", "not a valid M message: it ends in the middle"},
        {"00 12ffffffffffffffffff01", "it ends in the middle"},
        {"00 08ffffffffffffffffffff01", "a number has over 10 bytes"},
        {"00 0000", "a field's number is out of range"},
        {"00 0f", "an invalid wire type"},
        {"00 0c", "an invalid wire type"},
        {"00 5b64", "a group ends with another's number"},
        {arena_printf(&memory, "00%s", repeated("5b", 100000)), "groups are nested too deeply"},
        {"00 1a0180", "column LIST: its packed items are malformed"},
        {"00 220108", "column INNER: not a valid M message"},
        {"00 220108 220101", "column INNER: not a valid M message"},
        {"00 4a0a08ffffffffffffffff7f", "column O_0: field B: the Timestamp is out of range"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        for (int wants_all = 0; wants_all <= 1; wants_all++)
            assert_holds(read_by(parsed(EVERY_FORM), shape, bytes_of(cases[i].hex), wants_all),
                         cases[i].problem);
}

/* A repeat of the first field, which is then overruled, takes a payload out of step. */
static void reading_in_step_changes_nothing(UNUSED void **state) {
    const parsed_schema *s = parsed(EVERY_FORM);
    const payload_shape *shape = SHAPE(EVERY_COLUMN);
    slice good = bytes_of(EVERY_FIELD);
    uint64_t seed = 1;
    size_t readable_count = 0;
    for (int trial = 0; trial < 3000; trial++) {
        char *mutant = arena_text(&memory, good);
        for (int64_t left = random_below(&seed, 2); left >= 0; left--)
            mutant[1 + random_below(&seed, (int64_t)good.size - 1)] = (char)random_below(&seed, 90);
        size_t size = trial % 5 ? good.size : 1 + (size_t)random_below(&seed, (int64_t)good.size);
        buffer twin = buffer_in(&memory);
        buffer_append(&twin, bytes_of("00 0800 0800"));
        buffer_append(&twin, (slice){mutant + 1, size - 1});
        const char *shown = read_by(s, shape, (slice){mutant, size}, true);
        assert_string_equal(shown, read_by(s, shape, buffer_slice(&twin), true));
        readable_count += strchr(shown, '|') != NULL;
    }
    assert_in_range(readable_count, 300, 2700);
}

static void columns_may_be_wider_than_fields(UNUSED void **state) {
    const char *number = PROTO3("int32 n = 1;");
    const char *decimal = IMPORTING("confluent/type/decimal", "confluent.type.Decimal n = 1;");
    const char *date = IMPORTING("google/type/date", "google.type.Date n = 1;");
    assert_string_equal(read_hex(number, SHAPE({"N", TYPE(DATE)}), "000801"), "1970-01-02");
    assert_string_equal(read_hex(number, SHAPE({"n", TYPE(BIGINT)}, {"N", TYPE(STRING)}), "000801"),
                        "1|1");
    assert_string_equal(read_hex(number, SHAPE({"N", TYPE(DOUBLE)}), "00"),
                        "column N: the schema has int32 there, which is not DOUBLE");
    assert_string_equal(read_hex(PROTO3("optional int32 n = 1;"), SHAPE({"N", TYPE(STRING)}), "00"),
                        "null");
    const payload_shape *money = SHAPE({"N", DECIMAL_OF(5, 2)});
    assert_string_equal(read_hex(decimal, money, "00 0a05 0a01f1 1801"), "-1.50");
    assert_string_equal(read_hex(decimal, money, "00 0a0e 0a0103 18feffffffffffffffff01"),
                        "300.00");
    assert_holds(read_hex(decimal, money, "00 0a05 0a0101 1803"), "without rounding");
    assert_holds(read_hex(decimal, money, "00 0a09 0a0101 18ffffffff07"), "scale is out of range");
    assert_holds(read_hex(date, SHAPE({"N", TYPE(DATE)}), "00 0a06 0801 1002 181e"),
                 "1-02-30 is not a date");
}

static void what_a_schema_cannot_hold_is_refused(UNUSED void **state) {
    const payload_shape *number = SHAPE({"N", TYPE(BIGINT)}), *text = SHAPE({"N", TYPE(STRING)});
    assert_string_equal(written(PROTO3("int32 m = 1;"), number, VALUE_NULL),
                        "column N: M has no such field");
    assert_holds(written(PROTO3("bytes n = 1;"), number, VALUE_NULL), "has bytes there");
    assert_holds(written(PROTO3("uint32 n = 1;"), number, value_bigint(-1)), "range of uint32");
    assert_holds(written(PROTO3("int32 n = 1;"), text, value_string(slice_of("x"))),
                 "not an integer");
    assert_holds(written(PROTO2("required int64 n = 1;"), number, VALUE_NULL),
                 "required, but NULL");
    assert_holds(written(PROTO2("optional int64 n = 1; required bool b = 2;"), number, VALUE_NULL),
                 "nothing fills the required field b");
    assert_holds(written(PROTO3("enum E { A = 0; } E n = 1;"), text, value_string(slice_of("a"))),
                 "the enum E has no value 'a'");
    const value both[] = {value_boolean(true), value_boolean(false)};
    assert_holds(written(PROTO3("oneof o { bool a = 1; bool b = 2; }"),
                         SHAPE({"O_0", STRUCT_OF({"A", TYPE(BOOLEAN)}, {"B", TYPE(BOOLEAN)})}),
                         value_nested(TYPE_STRUCT, both, 2)),
                 "it is a oneof, but 2 fields are set");
}

static void all_of_the_grammar_is_taken(UNUSED void **state) {
    assert_string_equal(
        inferred("\xEF\xBB\xBF/* a */ syntax = 'pro' 'to\\x33'; // b\n package a . b; ;"
                 "import weak 'google/protobuf/descriptor.proto'; import 'google/type/money.proto';"
                 "option (x.y).z = { a: [1, -2.5e-3] b < c: 'd' > [e.f/g] { } };"
                 "service S { rpc Get (stream M) returns (M) { option idempotent = true; } }"
                 "extend google.protobuf.FieldOptions { string tag = 50000; }"
                 "message M { reserved 2, 9 to 11; reserved 'gone'; option deprecated = true;"
                 "  message map { enum E { option allow_alias = true; A = 0; B = 0 [(q) = 1]; } }"
                 "  map.E kind = 0x1 [(tag) = '}']; .a.b.N n = 03; b.N again = 4;"
                 "  oneof first { option (r) = 1; google.type.Money cost = 5; } }"
                 "message N { map<sint64, uint32> by_id = 1; }"),
        "STRUCT<`first_0` STRUCT<`cost` STRUCT<`currency_code` STRING, `units` BIGINT, "
        "`nanos` INTEGER>>, `kind` STRING, `n` STRUCT<`by_id` MAP<STRING, BIGINT>>, "
        "`again` STRUCT<`by_id` MAP<STRING, BIGINT>>>");
    assert_string_equal(
        inferred(IMPORTING("confluent/type/decimal", "confluent.type.Decimal d = 1;")),
        "STRUCT<`d` DECIMAL(64, 0)>");
}

static const char *doubling_messages(int count) {
    buffer text = buffer_in(&memory);
    for (int i = 0; i < count; i++)
        buffer_printf(&text, "message M%d { M%d a = 1; M%d b = 2; }", i, i + 1, i + 1);
    buffer_printf(&text, "message M%d {}", count);
    return buffer_text(&text);
}

static void bad_schemas_are_explained(UNUSED void **state) {
    const char *const cases[][2] = {
        {"", "the schema has no message"},
        {"message M {\n int32 a = 1\n}", "line 3: expected ';', not '}'"},
        {"message M { /* ", "not a comment that is never closed"},
        {"import 'a\n';", "not a string that is never closed"},
        {"service S { rpc", "not the end"},
        {"edition = '2023';", "editions are not supported"},
        {"import 'a.proto';", "the import \"a.proto\" is not among its references"},
        {PROTO3("N n = 1;"), "field M.n: the type N is neither declared nor imported"},
        {PROTO3("bool a = 1; bool b = 1;"), "M has two fields with the number 1"},
        {PROTO3("bool a = 1; bool a = 2;"), "M.a is declared twice"},
        {PROTO3("bool a = 0;"), "the number must be from 1 to 536870911"},
        {PROTO3("required bool a = 1;"), "proto3 has neither"},
        {PROTO3("map<double, bool> a = 1;"), "the key of a map must be"},
        {PROTO3("enum E {}"), "the enum E has no values"},
        {PROTO2("optional int32 a = 1 [default = x];"), "its default does not suit its type"},
        {PROTO3("M next = 1;"), "the message M holds itself"},
        {"AAAA", "neither .proto text nor a valid descriptor"},
        {repeated("message M {", 100000), "nested 100 levels deep"},
        {arena_printf(&memory, "option a = %s", repeated("{a:", 100000)), "nested 100 levels deep"},
        {doubling_messages(60), "unfolds into more than 20000 fields"},
        {doubling_messages(5000), "more than 100 deep"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) assert_holds(inferred(cases[i][0]), cases[i][1]);
}

static void files_may_import_each_other(UNUSED void **state) {
    schema_text text = {.text = slice_of("import 'b.proto'; message A { optional B b = 1; }")};
    schema_text imported = {.text = slice_of("import 'b.proto'; message B {}")};
    schema_reference reference = {.name = "b.proto", .target = &imported};
    text.references = imported.references = &reference;
    text.reference_count = imported.reference_count = 1;
    const parsed_schema *s;
    assert_ok(language->parse(&text, &memory, &s, &err));
    imported.text = slice_of("message B { ? }");
    assert_int_equal(language->parse(&text, &memory, &s, &err), ORIEL_INVALID_SQL);
    assert_string_equal(err.message, "in b.proto: line 1: expected a name, not '?'");
}

static slice in_base64(slice bytes) {
    buffer text = buffer_in(&memory);
    base64_encode(&text, bytes);
    return buffer_slice(&text);
}

static void damaged_schemas_do_no_harm(UNUSED void **state) {
    const payload_shape *shape = SHAPE(EVERY_COLUMN);
    check_mutants_of(unquoted(EVERY_FORM), shape, bytes_of(EVERY_FIELD), NULL);
    buffer text = buffer_in(&memory), descriptor = buffer_in(&memory);
    assert_ok(protobuf_append_serialized(parsed(EVERY_FORM), &text, &err));
    assert_true(base64_decode(&descriptor, buffer_slice(&text)));
    check_mutants_of(buffer_slice(&descriptor), shape, bytes_of(EVERY_FIELD), in_base64);
}

static void columns_are_described_as_ksqldb_registers_them(UNUSED void **state) {
    const payload_shape *shape = SHAPE({"M", MAP_OF(TYPE(STRING), STRUCT_OF({"AT", TYPE(DATE)}))},
                                       {"L", ARRAY_OF(DECIMAL_OF(4, 2))});
    const char *text = described(shape, (schema_options){0});
    assert_string_equal(text,
                        "syntax = \"proto3\";\n\n"
                        "import \"confluent/meta.proto\";\n"
                        "import \"confluent/type/decimal.proto\";\n"
                        "import \"google/type/date.proto\";\n\n"
                        "message ConnectDefault1 {\n"
                        "  repeated ConnectDefault2Entry M = 1;\n"
                        "  repeated confluent.type.Decimal L = 2 [(confluent.field_meta) = {\n"
                        "    params: [\n"
                        "      {\n        value: \"4\",\n        key: \"precision\"\n      },\n"
                        "      {\n        value: \"2\",\n        key: \"scale\"\n      }\n"
                        "    ]\n"
                        "  }];\n\n"
                        "  message ConnectDefault2Entry {\n"
                        "    string key = 1;\n"
                        "    ConnectDefault3 value = 2;\n\n"
                        "    message ConnectDefault3 {\n"
                        "      google.type.Date AT = 1;\n"
                        "    }\n"
                        "  }\n"
                        "}\n");
    assert_string_equal(inferred(text),
                        "STRUCT<`M` MAP<STRING, STRUCT<`AT` DATE>>, `L` ARRAY<DECIMAL(4, 2)>>");
    assert_string_equal(
        described(SHAPE({"N", TYPE(INT)}),
                  (schema_options){.full_name = "a.b.C", .nulls = NULL_AS_OPTIONAL}),
        "syntax = \"proto3\";\npackage a.b;\n\nmessage C {\n  optional int32 N = 1;\n}\n");
    assert_holds(described(shape, (schema_options){.full_name = "a..C"}), "not a valid name");
}

static void compatibility_follows_the_registrys_rules(UNUSED void **state) {
    const char *const cases[][3] = {
        {PROTO3("uint64 b = 1; bool c = 3;"), PROTO3("int32 a = 1; bool gone = 2;"), ""},
        {PROTO3("repeated bytes a = 1;"), PROTO3("string a = 1;"), ""},
        {PROTO3("map<string, int64> b = 1;"), PROTO3("map<string, int32> a = 1;"), ""},
        {PROTO3("oneof o { bool a = 1; bool b = 2; }"), PROTO3("bool a = 1;"), ""},
        {"message N {}" PROTO2("optional M m = 1;"), PROTO2("optional M m = 1;"), ""},
        {PROTO3("sint32 a = 1;"), PROTO3("int32 a = 1;"),
         "field M.a = 1: its type changed from int32 to sint32"},
        {PROTO3("repeated int32 a = 1;"), PROTO3("int32 a = 1;"),
         "field M.a = 1: it is now repeated"},
        {PROTO3("map<string, string> a = 1;"), PROTO3("map<string, bool> a = 1;"),
         "field M.a = 1: its key or value changed type"},
        {PROTO3(""), PROTO3("message N {}"), "the message M.N was removed"},
        {PROTO3(""), PROTO3("oneof o { bool a = 1; }"),
         "field M.a = 1: it was removed from a oneof"},
        {PROTO3("oneof o { bool a = 1; bool b = 2; }"), PROTO3("bool a = 1; bool b = 2;"),
         "the fields a and b of M were brought together in the oneof o"},
        {PROTO2("required bool a = 1;"), PROTO2(""), "the required field M.a was added"},
        {"package p;" PROTO2(""), PROTO2(""), "the package changed from '' to 'p'"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_string_equal(difference(cases[i][0], cases[i][1]), cases[i][2]);
}

int main(void) {
    language = &protobuf_language;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_come_in_any_order_and_form),
        cmocka_unit_test(bad_bytes_are_explained),
        cmocka_unit_test(reading_in_step_changes_nothing),
        cmocka_unit_test(columns_may_be_wider_than_fields),
        cmocka_unit_test(what_a_schema_cannot_hold_is_refused),
        cmocka_unit_test(all_of_the_grammar_is_taken),
        cmocka_unit_test(bad_schemas_are_explained),
        cmocka_unit_test(files_may_import_each_other),
        cmocka_unit_test(damaged_schemas_do_no_harm),
        cmocka_unit_test(columns_are_described_as_ksqldb_registers_them),
        cmocka_unit_test(compatibility_follows_the_registrys_rules),
    };
    return cmocka_run_group_tests(tests, NULL, release_memory);
}
