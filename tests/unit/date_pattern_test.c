/* date_pattern_test.c - Date patterns in both directions, and the lenient reader. */
#include "unit.h"

#include "base/calendar.h"
#include "base/date_pattern.h"
#include "base/lenient_date.h"

#define REFUSED "refused"

static const date_pattern *compile(arena *a, const char *text) {
    const date_pattern *pattern = NULL;
    oriel_error err;
    assert_ok(date_pattern_compile(a, slice_of(text), &pattern, &err));
    return pattern;
}

static int64_t instant(const char *text) {
    int64_t epoch_ms = 0;
    assert_true(parse_iso_timestamp(slice_of(text), &epoch_ms));
    return epoch_ms;
}

static void check_format(const char *at, const char *zone, const char *pattern,
                         const char *expected) {
    arena a = {0};
    buffer text = buffer_in(&a);
    date_pattern_format(compile(&a, pattern), instant(at), time_zone_find(slice_of(zone)), &text);
    assert_slice_equal(buffer_slice(&text), expected);
    arena_release(&a);
}

static void check_reading(const char *text, bool fits, int64_t epoch_ms, const char *expected) {
    bool is_right = strcmp(expected, REFUSED) == 0 ? !fits : fits && epoch_ms == instant(expected);
    if (!is_right) print_error("\"%s\" should give %s\n", text, expected);
    assert_true(is_right);
}

/* The default zone is an hour ahead of UTC. */
static void check_parse(const char *pattern, const char *text, const char *expected) {
    arena a = {0};
    int64_t epoch_ms = 0;
    const time_zone *zone = time_zone_find(slice_of("+01:00"));
    bool fits = date_pattern_parse(compile(&a, pattern), slice_of(text), zone, &epoch_ms);
    arena_release(&a);
    check_reading(text, fits, epoch_ms, expected);
}

static void check_lenient(const char *pattern, const char *text, const char *expected) {
    oriel_error err;
    int64_t epoch_ms = 0;
    oriel_status status = lenient_date_parse(slice_of(pattern), slice_of(text),
                                             instant("2030-06-15"), &epoch_ms, &err);
    check_reading(text, status == ORIEL_OK, epoch_ms, expected);
}

static void date_letters_are_written(UNUSED void **state) {
    const char *at = "2030-12-29";
    check_format(at, "UTC", "y yy yyyyy u G GGGG", "2030 30 02030 2030 AD Anno Domini");
    check_format(at, "UTC", "M MMM MMMM MMMMM LL d D", "12 Dec December D 12 29 363");
    check_format(at, "UTC", "YYYY w ww W E EEEE e ee c", "2031 1 01 5 Sun Sunday 1 01 1");
    check_format(at, "UTC", "Q qq QQQ QQQQ", "4 04 Q4 4th quarter");
    check_format("-0001-01-01", "UTC", "uuuu yyyy G", "-0001 0002 BC");
    check_format("+12345-01-01", "UTC", "yyyy yyy", "+12345 12345");
}

static void time_letters_are_written(UNUSED void **state) {
    check_format("2031-04-05T00:07:08.096", "UTC", "H k K h a m ss", "0 24 0 12 AM 7 08");
    check_format("2031-04-05T13:00", "UTC", "HH kk KK hh a", "13 13 01 01 PM");
    check_format("2031-04-05T00:00:01.096", "UTC", "S SS SSSS n A N",
                 "0 09 0960 96000000 1096 1096000000");
}

static void zone_letters_are_written(UNUSED void **state) {
    const char *at = "2031-07-01";
    check_format(at, "Europe/Berlin", "H VV z zzzz",
                 "2 Europe/Berlin CEST Central European Summer Time");
    check_format(at, "Europe/Berlin", "X XX XXX Z ZZZZ ZZZZZ O",
                 "+02 +0200 +02:00 +0200 GMT+02:00 +02:00 GMT+2");
    check_format(at, "UTC", "X XXX x xx xxx Z ZZZZZ O z", "Z Z +00 +0000 +00:00 +0000 Z GMT UTC");
    check_format(at, "-03:30", "X O z VV", "-0330 GMT-3:30 -03:30 -03:30");
    check_format(at, "Asia/Singapore", "z", "SGT");
    check_format(at, "Asia/Kathmandu", "z", "GMT+05:45");
    check_format("1880-01-01", "Europe/Berlin", "XXX XXXX XXXXX", "+00:53 +005328 +00:53:28");
}

static void quotes_make_plain_text(UNUSED void **state) {
    check_format("2031-04-05", "UTC", "'day' d'' 'o''clock' '[#]' é[ M", "day 5' o'clock [#] é 4");
    check_format("2031-04-05", "UTC", "", "");
}

static void malformed_patterns_say_why(UNUSED void **state) {
    const char *const examples[][2] = {
        {"yyyy-MM-ddTHH", "unknown pattern letter T"},
        {"ddd", "3 of the letter d"},
        {"V", "1 of the letter V"},
        {"yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy", "40 of"},
        {"'open", "not closed"},
        {"d]", "has no ["},
        {"#", "reserved"},
        {"[[[[[[[[[[[[[[[[[", "nest"},
    };
    arena a = {0};
    for (size_t i = 0; i < LENGTH(examples); i++) {
        const date_pattern *pattern;
        oriel_error err;
        assert_int_equal(date_pattern_compile(&a, slice_of(examples[i][0]), &pattern, &err),
                         ORIEL_INVALID_SQL);
        assert_non_null(strstr(err.message, examples[i][1]));
    }
    arena_release(&a);
}

static void parsing_demands_widths_and_all_the_text(UNUSED void **state) {
    check_parse("yyyyMMddHHmmssSSS", "20310405060708090", "2031-04-05T06:07:08.090+01");
    check_parse("d MMM yy 'at' h a", "5 aPR 99 AT 12 am", "2099-04-05T00:00+01");
    check_parse("Hmm", "607", "1970-01-01T06:07+01");
    check_parse("yyyy-MM-dd", "2031-4-05", REFUSED);
    check_parse("yyyy-MM-dd", "2031-04-05 ", REFUSED);
    check_parse("yyyy", "12345", REFUSED);
    check_parse("u", "999999999", REFUSED);
    check_parse("u", "9999999999999999999", REFUSED);
}

static void fields_are_clamped_or_checked(UNUSED void **state) {
    check_parse("yyyy-MM-dd", "2032-02-31", "2032-02-29T00:00+01");
    check_parse("yyyy-MM-dd", "2031-01-32", REFUSED);
    check_parse("yyyy-DDD", "2032-366", "2032-12-31T00:00+01");
    check_parse("yyyy-DDD", "2031-366", REFUSED);
    check_parse("yyyy-MM-dd HH:mm", "2031-04-05 24:00", "2031-04-06T00:00+01");
    check_parse("yyyy-MM-dd HH:mm", "2031-04-05 24:01", REFUSED);
    check_parse("E yyyy-MM-dd", "Sat 2031-04-05", "2031-04-05T00:00+01");
    check_parse("E yyyy-MM-dd", "Sun 2031-04-05", REFUSED);
    check_parse("HH a", "13 AM", REFUSED);
    check_parse("YYYY-ww-e", "2031-01-1", "2030-12-29T00:00+01");
}

static void missing_fields_come_from_the_epoch(UNUSED void **state) {
    check_parse("MM", "04", "1970-04-01T00:00+01");
    check_parse("hh:mm", "12:30", "1970-01-01T00:30+01");
    check_parse("YYYY-MM-dd", "2031-04-05", "1970-04-05T00:00+01");
    check_parse("yyyy[-MM[-dd]][ HH]", "2031-04 06", "2031-04-01T06:00+01");
    check_parse("[dd/MM/yyyy][yyyy-MM-dd]", "2031-04-05", "2031-04-05T00:00+01");
}

static void a_zone_in_the_text_wins(UNUSED void **state) {
    check_parse("HHX", "06z", "1970-01-01T06:00Z");
    check_parse("HHX", "06-0130", "1970-01-01T06:00-01:30");
    check_parse("HHXXX", "06+0100", REFUSED);
    check_parse("HHXXX", "06+19:00", REFUSED);
    check_parse("HH O", "06 GMT+3", "1970-01-01T06:00+03");
    check_parse("VV-HH", "Asia/Tokyo-06", "1970-01-01T06:00+09");
    check_parse("HH z", "06 GMT+03:00", "1970-01-01T06:00+03");
    check_parse("yyyy-MM z", "2031-07 pdt", "2031-07-01T00:00-07");
    check_parse("HH zzzz", "06 Japan Standard Time", "1970-01-01T06:00+09");
    check_parse("HH z", "06 Nowhere", REFUSED);
}

static void what_is_written_is_read_back(UNUSED void **state) {
    const char *const patterns[] = {
        "uuuu-MM-dd'T'HH:mm:ss.SSSXXXXX'['VV']'",
        "G y D A OOOO",
        "Y/w/EEEE h:m:s.n a xxxx",
    };
    const time_zone *zone = time_zone_find(slice_of("America/St_Johns"));
    arena a = {0};
    uint64_t seed = 1;
    for (size_t i = 0; i < 6000; i++) {
        arena_reset(&a);
        const date_pattern *pattern = compile(&a, patterns[i % LENGTH(patterns)]);
        int64_t written = (int64_t)random_next(&seed) / (INT64_C(1) << i % 25), read = 0;
        buffer text = buffer_in(&a);
        date_pattern_format(pattern, written, zone, &text);
        assert_true(date_pattern_parse(pattern, buffer_slice(&text), time_zone_utc(), &read));
        assert_int_equal(read, written);
    }
    arena_release(&a);
}

static void a_date_or_a_time_alone_has_only_its_own_fields(UNUSED void **state) {
    arena a = {0};
    buffer text = buffer_in(&a);
    assert_true(date_pattern_format_date(compile(&a, "yyyy[ HH][ MM]"), -1, &text));
    assert_true(date_pattern_format_time(compile(&a, "[yyyy] HH[X]"), MS_PER_HOUR, &text));
    assert_false(date_pattern_format_date(compile(&a, "yyyy HH"), 0, &text));
    assert_false(date_pattern_format_time(compile(&a, "HH z"), 0, &text));
    assert_slice_equal(buffer_slice(&text), "1969 12 01");

    int64_t read;
    assert_false(date_pattern_parse_date(compile(&a, "yyyy-MM"), slice_of("2031-04"), &read));
    assert_false(date_pattern_parse_time(compile(&a, "dd HH"), slice_of("05 06"), &read));
    assert_false(date_pattern_parse_time(compile(&a, "hh:mm"), slice_of("06:07"), &read));
    arena_release(&a);
}

static void the_lenient_reader_rolls_over_and_stops_early(UNUSED void **state) {
    check_lenient("yyyy-MM-dd", "2031-4-5 and more", "2031-04-05");
    check_lenient("yyyy-MM-dd", "2030-14-30", "2031-03-02");
    check_lenient("yyyyMMdd", "20310400", "2031-03-31");
    check_lenient("EEE, d MMM yyyy", "monday, 5 APRIL 2031", "2031-04-05");
    check_lenient("yyyy-DDD'T'HH Z", "2031-032T01 +0100", "2031-02-01");
    check_lenient("YYYY-ww-u", "2031-01-7", "2030-12-29");
    check_lenient("yy-MM-dd", "50-07-01", "1950-07-01");
    check_lenient("yy-MM-dd", "50-06-01", "2050-06-01");
    check_lenient("yyyy-MM-dd", "2031", REFUSED);
    check_lenient("yyyy-MM-dd", "2031/04/05", REFUSED);
    check_lenient("yyyy", "99999999999", REFUSED);
    check_lenient("yyyy Q", "2031 1", REFUSED);
    check_lenient("yyyy'", "2031", REFUSED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(date_letters_are_written),
        cmocka_unit_test(time_letters_are_written),
        cmocka_unit_test(zone_letters_are_written),
        cmocka_unit_test(quotes_make_plain_text),
        cmocka_unit_test(malformed_patterns_say_why),
        cmocka_unit_test(parsing_demands_widths_and_all_the_text),
        cmocka_unit_test(fields_are_clamped_or_checked),
        cmocka_unit_test(missing_fields_come_from_the_epoch),
        cmocka_unit_test(a_zone_in_the_text_wins),
        cmocka_unit_test(what_is_written_is_read_back),
        cmocka_unit_test(a_date_or_a_time_alone_has_only_its_own_fields),
        cmocka_unit_test(the_lenient_reader_rolls_over_and_stops_early),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
