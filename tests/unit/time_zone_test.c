/* time_zone_test.c - Zones and TZ rules against libc, names that must not be found, and zone
 * files that are damaged. */
#include "unit.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "base/buffer.h"
#include "base/bytes.h"
#include "base/calendar.h"
#include "base/time_zone.h"
#include "base/tzif.h"

#define SECONDS_PER_YEAR INT64_C(31556952)

static const char *const zone_ids[] = {
    "Europe/Berlin",    "Europe/Dublin",     "America/Los_Angeles", "America/Nuuk",
    "America/Santiago", "Asia/Kathmandu",    "Asia/Jerusalem",      "Australia/Lord_Howe",
    "Pacific/Apia",     "Africa/Casablanca", "Antarctica/Troll",    "Etc/GMT+5",
};

static const time_zone *find(const char *name) {
    const time_zone *zone = time_zone_find(slice_of(name));
    assert_non_null(zone);
    return zone;
}

static int64_t instant(const char *text) {
    int64_t epoch_ms = 0;
    assert_true(parse_iso_timestamp(slice_of(text), &epoch_ms));
    return epoch_ms;
}

static void use_in_libc(const char *setting) {
    assert_int_equal(setenv("TZ", setting, 1), 0);
    tzset();
}

static void check_with_libc(time_t seconds, int64_t offset_seconds, const char *abbreviation) {
    struct tm expected;
    assert_non_null(localtime_r(&seconds, &expected));
    assert_int_equal(offset_seconds, expected.tm_gmtoff);
    assert_string_equal(abbreviation, expected.tm_zone);
}

/* The last or the first second of a half hour, which is where clocks change. */
static int64_t random_edge(uint64_t *seed, int64_t first_year, int64_t year_count) {
    int64_t at =
        (first_year - 1970) * SECONDS_PER_YEAR + random_below(seed, year_count * SECONDS_PER_YEAR);
    return at / 1800 * 1800 - random_below(seed, 2);
}

static void zones_agree_with_libc(UNUSED void **state) {
    uint64_t seed = 1;
    for (size_t i = 0; i < LENGTH(zone_ids); i++) {
        const time_zone *zone = find(zone_ids[i]);
        use_in_libc(zone_ids[i]);
        for (int round = 0; round < 5000; round++) {
            int64_t seconds = random_edge(&seed, 1850, 350), ms = seconds * 1000 + 999;
            int64_t offset_ms = time_zone_offset_ms(zone, ms);
            check_with_libc(seconds, offset_ms / 1000, time_zone_abbreviation(zone, ms));

            int64_t back = time_zone_to_epoch_ms(zone, ms + offset_ms);
            assert_true(back <= ms);
            assert_int_equal(back + time_zone_offset_ms(zone, back), ms + offset_ms);
        }
    }
}

static void rules_agree_with_libc_through_a_leap_year(UNUSED void **state) {
    const char *const rules[] = {
        "CET-1CEST,M3.5.0,M10.5.0/3",
        "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0",
        "<-02>2<-01>,M3.5.0/-1,M10.5.0/0",
        "IST-2IDT,M3.4.4/26,M10.5.0",
        "AAA3BBB,J60/0:30,J59",
        "AAA3BBB,59,300",
        "<+0545>-5:45",
    };
    int64_t start = instant("2040-01-01") / 1000;
    for (size_t i = 0; i < LENGTH(rules); i++) {
        posix_tz rule;
        assert_true(posix_tz_parse(slice_of(rules[i]), &rule));
        use_in_libc(rules[i]);
        for (int64_t at = start; at < start + SECONDS_PER_YEAR; at += at % 2 ? 1 : 1799) {
            const local_time *time = posix_tz_at(&rule, at);
            check_with_libc(at, time->offset_seconds, time->abbreviation);
        }
    }
}

static void a_rule_can_keep_summer_time_all_year(UNUSED void **state) {
    posix_tz rule;
    assert_true(posix_tz_parse(slice_of("EST5EDT,0/0,J365/25"), &rule));
    for (int64_t at = -200000; at < 200000; at += 100)
        assert_string_equal(posix_tz_at(&rule, at)->abbreviation, "EDT");
}

static void malformed_rules_are_refused(UNUSED void **state) {
    const char *const rules[] = {
        "",
        "UTC",
        "AB1",
        "<+01-1",
        "AAA25",
        "AAA1:60",
        "AAA1BBB",
        "AAA1BBB,M13.1.0,M1.1.0",
        "AAA1BBB,J0,J1",
        "AAA1BBB,1/168,2",
        "AAA1BBB,1,2,",
        "ABCDEFGHIJKLMNOP1",
    };
    posix_tz rule;
    for (size_t i = 0; i < LENGTH(rules); i++)
        assert_false(posix_tz_parse(slice_of(rules[i]), &rule));
}

static void skipped_and_repeated_times_resolve_as_in_java(UNUSED void **state) {
    const char *const examples[][3] = {
        {"Europe/Berlin", "2031-03-30T01:59", "2031-03-30T00:59Z"},
        {"Europe/Berlin", "2031-03-30T02:30", "2031-03-30T01:30Z"},
        {"Europe/Berlin", "2031-03-30T03:00", "2031-03-30T01:00Z"},
        {"Europe/Berlin", "2031-10-26T02:30", "2031-10-26T00:30Z"},
        {"Europe/Berlin", "2031-10-26T03:00", "2031-10-26T02:00Z"},
        {"Pacific/Apia", "2011-12-30T12:00", "2011-12-30T22:00Z"},
    };
    for (size_t i = 0; i < LENGTH(examples); i++)
        assert_int_equal(time_zone_to_epoch_ms(find(examples[i][0]), instant(examples[i][1])),
                         instant(examples[i][2]));
}

static void the_ends_of_time_have_an_offset(UNUSED void **state) {
    const time_zone *zone = find("Europe/Berlin");
    assert_string_equal(time_zone_abbreviation(zone, INT64_MIN), "LMT");
    assert_int_equal(time_zone_to_epoch_ms(zone, INT64_MAX), INT64_MAX - 2 * MS_PER_HOUR);
}

static void an_offset_has_one_id_however_it_is_spelled(UNUSED void **state) {
    assert_ptr_equal(find("+1"), find("+01:00:00"));
    assert_ptr_equal(find("UTC"), time_zone_utc());
    assert_string_equal(time_zone_id(find("-0330")), "-03:30");
    assert_string_equal(time_zone_id(find("GMT+2")), "GMT+02:00");
    assert_string_equal(time_zone_id(find("-00:00")), "Z");
    assert_int_equal(time_zone_offset_ms(find("UTC-2"), 0), -2 * MS_PER_HOUR);
}

static void only_iana_ids_reach_the_file_system(UNUSED void **state) {
    const char *const names[] = {
        "",
        "Europe",
        "Europe/",
        "Europe//Berlin",
        "Europe/Nowhere",
        "Europe/../UTC",
        "../zoneinfo/UTC",
        "/usr/share/zoneinfo/UTC",
        "localtime",
        "posix/UTC",
        "zone.tab",
        "+19",
        "+01:00:30",
        "Europe/Berlin ",
        "Aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
    };
    for (size_t i = 0; i < LENGTH(names); i++) assert_null(time_zone_find(slice_of(names[i])));
    assert_null(time_zone_find((slice){"Japan\0x", 7}));
}

static void the_local_zone_follows_tz(UNUSED void **state) {
    use_in_libc(":Asia/Tokyo");
    assert_ptr_equal(time_zone_local(), find("Asia/Tokyo"));
}

static void *find_lisbon(UNUSED void *unused) {
    return (void *)time_zone_find(slice_of("Europe/Lisbon"));
}

static void threads_share_one_copy(UNUSED void **state) {
    pthread_t threads[4];
    for (size_t i = 0; i < LENGTH(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, find_lisbon, NULL), 0);
    for (size_t i = 0; i < LENGTH(threads); i++) {
        void *zone;
        assert_int_equal(pthread_join(threads[i], &zone), 0);
        assert_ptr_equal(zone, find("Europe/Lisbon"));
    }
}

static void append_be32(buffer *out, uint32_t number) {
    char bytes[sizeof number];
    store_be32(bytes, number);
    buffer_append(out, (slice){bytes, sizeof bytes});
}

/* ONE at +01:00, then TWO at +02:00 from second 1000. */
static void append_block(buffer *out, char version, size_t time_bytes) {
    const uint32_t counts[] = {0, 0, 0, 1, 2, 8};
    buffer_append_text(out, "TZif");
    buffer_append_char(out, version);
    buffer_repeat(out, '\0', 15);
    for (size_t i = 0; i < LENGTH(counts); i++) append_be32(out, counts[i]);
    buffer_repeat(out, '\0', time_bytes - 4);
    append_be32(out, 1000);
    buffer_append_char(out, 1);
    for (uint32_t type = 0; type < 2; type++) {
        append_be32(out, 3600 * (type + 1));
        buffer_append_char(out, '\0');
        buffer_append_char(out, (char)(4 * type));
    }
    buffer_append(out, (slice){"ONE\0TWO", 8});
}

static buffer make_file(char version) {
    buffer file = {0};
    append_block(&file, version, 4);
    if (version == '\0') return file;
    append_block(&file, version, 8);
    buffer_append_text(&file, "\nTWO-2SUM,M3.5.0,M10.5.0\n");
    return file;
}

static void every_version_is_read(UNUSED void **state) {
    const char versions[] = {'\0', '2', '3', '4'};
    for (size_t i = 0; i < LENGTH(versions); i++) {
        buffer file = make_file(versions[i]);
        zone_rules rules;
        oriel_error err;
        assert_ok(tzif_parse(buffer_slice(&file), &rules, &err));
        buffer_release(&file);
        assert_int_equal(zone_rules_at(&rules, 999)->offset_seconds, 3600);
        assert_int_equal(zone_rules_at(&rules, 1000)->offset_seconds, 7200);
        assert_string_equal(zone_rules_at(&rules, SECONDS_PER_YEAR / 2)->abbreviation,
                            versions[i] ? "SUM" : "TWO");
        zone_rules_release(&rules);
    }
}

static void a_file_cut_short_is_refused(UNUSED void **state) {
    buffer file = make_file('2');
    zone_rules rules;
    oriel_error err;
    for (size_t size = 0; size < file.size; size++)
        assert_int_equal(tzif_parse((slice){file.data, size}, &rules, &err), ORIEL_BAD_DATA);
    buffer_release(&file);
}

static void a_damaged_file_is_refused_or_usable(UNUSED void **state) {
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        buffer file = make_file(round % 2 ? '2' : '\0');
        for (int i = 0; i < 2; i++)
            file.data[random_below(&seed, (int64_t)file.size)] = (char)random_next(&seed);
        zone_rules rules;
        oriel_error err;
        if (tzif_parse(buffer_slice(&file), &rules, &err) == ORIEL_OK) {
            const local_time *time = zone_rules_at(&rules, (int64_t)random_next(&seed) / 1000);
            assert_true(abs(time->offset_seconds) <= LOCAL_TIME_MAX_OFFSET_SECONDS);
            assert_true(strlen(time->abbreviation) < LOCAL_TIME_NAME_BYTES);
            zone_rules_release(&rules);
        }
        buffer_release(&file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zones_agree_with_libc),
        cmocka_unit_test(rules_agree_with_libc_through_a_leap_year),
        cmocka_unit_test(a_rule_can_keep_summer_time_all_year),
        cmocka_unit_test(malformed_rules_are_refused),
        cmocka_unit_test(skipped_and_repeated_times_resolve_as_in_java),
        cmocka_unit_test(the_ends_of_time_have_an_offset),
        cmocka_unit_test(an_offset_has_one_id_however_it_is_spelled),
        cmocka_unit_test(only_iana_ids_reach_the_file_system),
        cmocka_unit_test(the_local_zone_follows_tz),
        cmocka_unit_test(threads_share_one_copy),
        cmocka_unit_test(every_version_is_read),
        cmocka_unit_test(a_file_cut_short_is_refused),
        cmocka_unit_test(a_damaged_file_is_refused_or_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
