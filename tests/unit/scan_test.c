/* scan_test.c - Each kernel finds every kind of byte at every place in a vector. */
#include "unit.h"

#include "base/scan.h"

enum { PLACES = 80 };

typedef struct text {
    char bytes[PLACES + SCAN_PADDING];
} text;

static text text_with(char filler, size_t place, int byte) {
    text t;
    memset(t.bytes, filler, PLACES);
    memset(t.bytes + PLACES, '\n', SCAN_PADDING);
    t.bytes[place] = (char)byte;
    return t;
}

static void check_byte(size_t place, int byte, cpu_features cpu) {
    text letters = text_with('a', place, byte), digits = text_with('7', place, byte);
    bool is_plain = byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
    assert_int_equal(scan_plain(letters.bytes, &scan_quote, &scan_backslash, cpu) - letters.bytes,
                     is_plain ? PLACES : place);
    assert_int_equal(scan_digits(digits.bytes, cpu) - digits.bytes,
                     byte >= '0' && byte <= '9' ? PLACES : place);
}

static void scans_stop_at_the_first_odd_byte(UNUSED void **state) {
    for (size_t place = 0; place < PLACES; place++)
        for (int byte = 0; byte <= UINT8_MAX; byte++) {
            check_byte(place, byte, CPU_BASELINE);
            check_byte(place, byte, cpu_detect());
        }
}

static void a_prefix_ends_at_the_first_difference(UNUSED void **state) {
    text prefix = text_with('a', 0, 'a');
    for (size_t place = 0; place <= SCAN_PREFIX_BYTES; place++)
        for (size_t size = 0; size <= SCAN_PREFIX_BYTES + 1; size++) {
            text t = text_with('a', place, 'b');
            assert_int_equal(scan_has_prefix(t.bytes, prefix.bytes, size, CPU_BASELINE),
                             size <= place);
            assert_int_equal(scan_has_prefix(t.bytes, prefix.bytes, size, cpu_detect()),
                             size <= place);
        }
}

#if HAVE_VECTORS
static void each_newline_has_its_own_bit(UNUSED void **state) {
    if (!cpu_detect().has_vectors) skip();
    for (size_t place = 0; place < SCAN_CHUNK_BYTES; place++) {
        text t = text_with('a', place, '\n');
        assert_int_equal(scan_mark_newlines(t.bytes), UINT64_C(1) << place);
        assert_int_equal(scan_mark_newlines(t.bytes + PLACES), UINT64_MAX);
    }
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scans_stop_at_the_first_odd_byte),
        cmocka_unit_test(a_prefix_ends_at_the_first_difference),
#if HAVE_VECTORS
        cmocka_unit_test(each_newline_has_its_own_bit),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
