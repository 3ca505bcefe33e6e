/* json_test.c - The JSON tree: what it accepts, what it says of the rest, and what it writes. */
#include "unit.h"

#include "base/json.h"
#include "base/utf8.h"

static void check_rewritten(const char *text, const char *expected) {
    arena a = {0};
    oriel_error err;
    const json *root = NULL;
    assert_ok(json_parse(&a, slice_of(text), &root, &err));
    buffer out = buffer_in(&a);
    json_append(&out, root);
    assert_slice_equal(buffer_slice(&out), expected);
    arena_release(&a);
}

static void check_refused(const char *text, const char *cause) {
    arena a = {0};
    oriel_error err;
    const json *root;
    assert_int_equal(json_parse(&a, slice_of(text), &root, &err), ORIEL_BAD_DATA);
    assert_string_equal(err.message, arena_printf(&a, "invalid JSON: %s", cause));
    arena_release(&a);
}

static void documents_are_rewritten_compactly(UNUSED void **state) {
    check_rewritten(" { \"a\" : [ 1.50 , -0 , 2E+3 ] ,\r\n\t\"b\" : { } , \"\" : [ ] } ",
                    "{\"a\":[1.50,-0,2E+3],\"b\":{},\"\":[]}");
    check_rewritten("[null,true,false]", "[null,true,false]");
    check_rewritten("7", "7");
}

static void escapes_are_read_and_written(UNUSED void **state) {
    check_rewritten("\"\\\"\\\\\\/\\b\\f\\n\\r\\t\\u001f\\u0000\"",
                    "\"\\\"\\\\/\\b\\f\\n\\r\\t\\u001F\\u0000\"");
    check_rewritten("\"a long run, é, then \\\" and more\"",
                    "\"a long run, é, then \\\" and more\"");
    check_rewritten("\"\\u00e9\\u20AC\\ud83d\\ude00\"", "\"é€😀\"");
    check_rewritten("\"\\ud83d!\\ude00\\ud83d\"", "\"\uFFFD!\uFFFD\uFFFD\"");
}

static void malformed_documents_give_cause_and_place(UNUSED void **state) {
    check_refused("", "expected a value but found the end at column 1");
    check_refused("[1,]", "expected a value but found ']' at column 4");
    check_refused("[1 2]", "expected ',' or ']' but found '2' at column 4");
    check_refused("{\"é\":1\n x", "expected ',' or '}' but found 'x' at line 2, column 2");
    check_refused("{a:1}", "expected a name in double quotes but found 'a' at column 2");
    check_refused("{\"é\" 1}", "expected ':' but found '1' at column 6");
    check_refused("{} {}", "expected the end but found '{' at column 4");
    check_refused("tru", "expected a value but found 't' at column 1");
    check_refused("\x01", "expected a value but found byte 0x01 at column 1");
    check_refused("01", "a number with a leading zero at column 2");
    check_refused("-", "expected a digit but found the end at column 2");
    check_refused("1.e3", "expected a digit but found 'e' at column 3");
    check_refused("1e+", "expected a digit but found the end at column 4");
    check_refused("\"abc", "expected a closing quote but found the end at column 5");
    check_refused("\"\\x\"", "a bad escape at column 2");
    check_refused("\"\\u12\"", "a bad escape at column 2");
    check_refused("\"a\tb\"", "a control character in a string at column 3");
    check_refused("\"\xC3\"", "a byte that is not UTF-8 at column 2");
}

static void nesting_is_limited(UNUSED void **state) {
    buffer text = {0};
    buffer_repeat(&text, '[', JSON_MAX_DEPTH);
    buffer_repeat(&text, ']', JSON_MAX_DEPTH);
    check_rewritten(buffer_text(&text), buffer_text(&text));
    text.size = 0;
    buffer_repeat(&text, '[', JSON_MAX_DEPTH + 1);
    check_refused(buffer_text(&text), "nesting over 500 levels deep at column 502");
    buffer_release(&text);
}

static void the_last_member_of_a_name_is_found(UNUSED void **state) {
    const char *text = "{\"a\":1,\"\\u0061\":\"x\",\"A\":3}";
    arena a = {0};
    oriel_error err;
    const json *root = NULL;
    assert_ok(json_parse(&a, slice_of(text), &root, &err));
    const json *member = json_member(root, slice_of("a"));
    assert_slice_equal(member->source, "\"x\"");
    assert_ptr_equal(member->text.data, strchr(text, 'x'));
    assert_null(json_member(root, slice_of("b")));
    assert_null(json_member(member, slice_of("a")));
    assert_null(json_member(NULL, slice_of("a")));
    arena_release(&a);
}

static void utf8_is_checked_as_the_decoder_does(UNUSED void **state) {
    for (int lead = 0x80; lead <= 0xFF; lead++) {
        for (int second = 0; second <= 0xFF; second++) {
            char bytes[] = {(char)lead, (char)second, '\x80', '\xBF'};
            for (size_t size = 1; size <= sizeof bytes; size++) {
                uint32_t code_point;
                utf8_sequence sequence = utf8_measure((slice){bytes, size});
                assert_int_equal(sequence.is_valid ? sequence.size : 0,
                                 utf8_decode((slice){bytes, size}, &code_point));
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(documents_are_rewritten_compactly),
        cmocka_unit_test(escapes_are_read_and_written),
        cmocka_unit_test(malformed_documents_give_cause_and_place),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(the_last_member_of_a_name_is_found),
        cmocka_unit_test(utf8_is_checked_as_the_decoder_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
