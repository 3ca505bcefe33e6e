/* calendar_test.c - Day arithmetic against libc, and ISO text at its edges. */
#include "unit.h"

#include <time.h>

#include "base/calendar.h"

#define REFUSED INT64_C(-123456789)
#define APRIL_5_2031 INT64_C(22374)
#define MIDNIGHT_MS (APRIL_5_2031 * MS_PER_DAY)

typedef struct example {
    const char *text;
    int64_t expected;
} example;

static void check_examples(bool (*parse)(slice, int64_t *), const example *examples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int64_t actual;
        if (!parse(slice_of(examples[i].text), &actual)) actual = REFUSED;
        if (actual != examples[i].expected) print_error("reading \"%s\"\n", examples[i].text);
        assert_int_equal(actual, examples[i].expected);
    }
}

static void days_agree_with_libc(UNUSED void **state) {
    for (int64_t days = -800000; days < 200000; days += days < 0 ? 7 : 1) {
        time_t seconds = days * 86400;
        struct tm expected;
        assert_non_null(gmtime_r(&seconds, &expected));
        civil_date date = civil_from_days(days);
        assert_int_equal(date.year, expected.tm_year + 1900);
        assert_int_equal(date.month, expected.tm_mon + 1);
        assert_int_equal(date.day, expected.tm_mday);
        assert_int_equal(weekday_from_days(days), expected.tm_wday);
        assert_int_equal(days_from_civil(date), days);
        assert_int_equal(date.day == days_in_month(date.year, date.month),
                         civil_from_days(days + 1).day == 1);
    }
}

static void every_count_survives_a_round_trip(UNUSED void **state) {
    const int64_t edges[] = {INT64_MIN, INT64_MIN + 1, -1, 0, INT64_MAX};
    uint64_t seed = 1;
    for (size_t i = 0; i < 20000; i++) {
        int64_t count =
            i < LENGTH(edges) ? edges[i] : (int64_t)random_next(&seed) / (INT64_C(1) << i % 40);
        assert_int_equal(days_from_civil(civil_from_days(count)), count);

        char text[TIME_TEXT_BYTES];
        int64_t read;
        assert_true(write_iso_date(text, count) <= text + sizeof text);
        assert_true(
            parse_iso_timestamp(slice_between(text, write_iso_timestamp(text, count)), &read));
        assert_int_equal(read, count);
    }
}

static void timestamps_are_written_as_in_java(UNUSED void **state) {
    const example examples[] = {
        {"2031-04-05T06:07:08.090", MIDNIGHT_MS + 22028090},
        {"1969-12-31T23:59:59.999", -1},
        {"+10000-01-01T00:00:00.000", 253402300800000},
        {"-0001-12-31T23:59:59.999", -62167219200001},
        {"+292278994-08-17T07:12:55.807", INT64_MAX},
        {"-292275055-05-16T16:47:04.192", INT64_MIN},
    };
    for (size_t i = 0; i < LENGTH(examples); i++) {
        char text[TIME_TEXT_BYTES];
        char *end = write_iso_timestamp(text, examples[i].expected);
        assert_slice_equal(slice_between(text, end), examples[i].text);
    }
}

static void a_cast_date_may_be_partial(UNUSED void **state) {
    const example examples[] = {
        {"2031-04-05", APRIL_5_2031},
        {"2031-04", APRIL_5_2031 - 4},
        {"1970", 0},
        {"", REFUSED},
        {"70", REFUSED},
        {"2031-4-5", REFUSED},
        {"2031-", REFUSED},
        {"2031-02-29", REFUSED},
        {"2031-13", REFUSED},
        {"2031-04-05T", REFUSED},
    };
    check_examples(parse_sql_date, examples, LENGTH(examples));
}

static void a_cast_time_needs_its_minutes(UNUSED void **state) {
    const example examples[] = {
        {"00:01", 60000},
        {"00:00:02.5", 2500},
        {"23:59:59.999999999", MS_PER_DAY - 1},
        {"24:00", REFUSED},
        {"10", REFUSED},
        {"1:00", REFUSED},
        {"00:60", REFUSED},
        {"00:00:60", REFUSED},
        {"00:00Z", REFUSED},
        {"00:00:00.1234567890", REFUSED},
    };
    check_examples(parse_sql_time, examples, LENGTH(examples));
}

static void a_cast_timestamp_may_be_any_prefix(UNUSED void **state) {
    const example examples[] = {
        {"1970", 0},
        {"2031-04-05T", MIDNIGHT_MS},
        {"2031-04-05T1", MIDNIGHT_MS + 10 * MS_PER_HOUR},
        {"2031-04-05T00:00:01.5Z", MIDNIGHT_MS + 1500},
        {"2031-04-05T02+02:00", MIDNIGHT_MS},
        {"2031-04-04T23:30:00-0030", MIDNIGHT_MS},
        {"1970-02-31", 58 * MS_PER_DAY},
        {"2031-04T00", REFUSED},
        {"2031-04-05 00:00", REFUSED},
        {"2031-04-05Z", REFUSED},
        {"2031-04-05T3", REFUSED},
        {"2031-04-05T00:00:00.0000", REFUSED},
    };
    check_examples(parse_sql_timestamp, examples, LENGTH(examples));
}

static void a_timestamp_in_a_file_needs_a_whole_date(UNUSED void **state) {
    const example examples[] = {
        {"2031-04-05", MIDNIGHT_MS},
        {"2031-04-05 00:01", MIDNIGHT_MS + 60000},
        {"2031-04-05t00:00:00.123999999999z", MIDNIGHT_MS + 123},
        {"2031-04-05T05:45:00+05:45", MIDNIGHT_MS},
        {"2031-04-04T24:00:00", MIDNIGHT_MS},
        {"2031-04-05 00:00:00,25", MIDNIGHT_MS + 250},
        {"2031-04-05 01:00:00 +0100", MIDNIGHT_MS},
        {"2031-04-05 00:00:00.5 UTC", MIDNIGHT_MS + 500},
        {"2031-04-05 00:00,5", REFUSED},
        {"2031-04-05 00:00:00 PST", REFUSED},
        {"2031", REFUSED},
        {"2031-04-31", REFUSED},
        {"2031-04-05T", REFUSED},
        {"2031-04-05T00:00:00Zx", REFUSED},
        {"+292278994-08-17T07:12:55.808", REFUSED},
    };
    check_examples(parse_iso_timestamp, examples, LENGTH(examples));
}

static void offsets_reach_eighteen_hours(UNUSED void **state) {
    const example examples[] = {
        {"Z", 0},
        {"+1", MS_PER_HOUR},
        {"-18", -MAX_UTC_OFFSET_MS},
        {"+0001", 60000},
        {"-00:00:01", -1000},
        {"+000001", 1000},
        {"", REFUSED},
        {"+", REFUSED},
        {"+1:00", REFUSED},
        {"+18:01", REFUSED},
        {"+01:0000", REFUSED},
        {"0100", REFUSED},
    };
    check_examples(parse_utc_offset, examples, LENGTH(examples));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(days_agree_with_libc),
        cmocka_unit_test(every_count_survives_a_round_trip),
        cmocka_unit_test(timestamps_are_written_as_in_java),
        cmocka_unit_test(a_cast_date_may_be_partial),
        cmocka_unit_test(a_cast_time_needs_its_minutes),
        cmocka_unit_test(a_cast_timestamp_may_be_any_prefix),
        cmocka_unit_test(a_timestamp_in_a_file_needs_a_whole_date),
        cmocka_unit_test(offsets_reach_eighteen_hours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
