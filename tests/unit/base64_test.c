/* base64_test.c - Base64 in both directions. */
#include "unit.h"

#include "base/base64.h"

static void check_decodes(const char *text, const char *bytes) {
    buffer out = {0};
    assert_true(base64_decode(&out, slice_of(text)));
    assert_slice_equal(buffer_slice(&out), bytes);
    buffer_release(&out);
}

static void output_is_padded(UNUSED void **state) {
    const char *cases[][2] = {
        {"", ""}, {"o", "bw=="}, {"or", "b3I="}, {"oriel", "b3JpZWw="}, {"\xfb\xff\xbf", "+/+/"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        buffer out = {0};
        base64_encode(&out, slice_of(cases[i][0]));
        assert_slice_equal(buffer_slice(&out), cases[i][1]);
        check_decodes(cases[i][1], cases[i][0]);
        buffer_release(&out);
    }
}

static void padding_is_optional_and_line_breaks_are_skipped(UNUSED void **state) {
    check_decodes("bw", "o");
    check_decodes("b3Jp\r\nZWw=\n", "oriel");
}

static void malformed_text_is_refused(UNUSED void **state) {
    const char *refused[] = {"b", "b===", "bw=", "b3I==", "b3Jp=", "=", "bw==bw==", "b w", "-_-_"};
    buffer out = {0};
    for (size_t i = 0; i < LENGTH(refused); i++)
        assert_false(base64_decode(&out, slice_of(refused[i])));
    buffer_release(&out);
}

static void any_bytes_round_trip(UNUSED void **state) {
    uint64_t seed = 1;
    char bytes[200];
    arena a = {0};
    for (size_t size = 1; size <= sizeof bytes; size++) {
        for (size_t i = 0; i < size; i++) bytes[i] = (char)random_next(&seed);
        buffer text = buffer_in(&a), decoded = buffer_in(&a);
        base64_encode(&text, (slice){bytes, size});
        assert_true(base64_decode(&decoded, buffer_slice(&text)));
        assert_true(slice_equal(buffer_slice(&decoded), (slice){bytes, size}));
    }
    arena_release(&a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(output_is_padded),
        cmocka_unit_test(padding_is_optional_and_line_breaks_are_skipped),
        cmocka_unit_test(malformed_text_is_refused),
        cmocka_unit_test(any_bytes_round_trip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
