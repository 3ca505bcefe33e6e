/* date_pattern.c - The input is a date pattern and a text. The text also goes to the readers of
 * times that take no pattern. */
#include "base/date_pattern.h"

#include "base/calendar.h"
#include "base/lenient_date.h"
#include "base/time_guess.h"
#include "fuzz.h"

#define SOME_TIME_MS INT64_C(1711846800123)

static void parse_every_way(const date_pattern *pattern, slice text, const time_zone *zone) {
    int64_t number;
    date_pattern_parse(pattern, text, zone, &number);
    date_pattern_parse_date(pattern, text, &number);
    if (date_pattern_parse_time(pattern, text, &number))
        REQUIRE(number >= 0 && number < MS_PER_DAY);
}

/* What a pattern writes gets further into its parser than other text does. */
static void format_and_parse(const date_pattern *pattern, int64_t epoch_ms, const time_zone *zone,
                             arena *a) {
    buffer text = buffer_in(a);
    date_pattern_format(pattern, epoch_ms, zone, &text);
    parse_every_way(pattern, buffer_slice(&text), zone);
    date_pattern_format_date(pattern, floor_div(epoch_ms, MS_PER_DAY), &text);
    date_pattern_format_time(pattern, floor_mod(epoch_ms, MS_PER_DAY), &text);
}

static void use_pattern(slice source, slice text, arena *a) {
    static const int64_t instants_ms[] = {INT64_MIN, -1, SOME_TIME_MS, INT64_MAX};
    const time_zone *zone = time_zone_find(slice_of("Europe/Berlin"));
    const date_pattern *pattern;
    oriel_error err;
    REQUIRE(zone);
    if (!ACCEPTS(date_pattern_compile(a, source, &pattern, &err), ORIEL_INVALID_SQL)) return;
    parse_every_way(pattern, text, zone);
    for (size_t i = 0; i < LENGTH(instants_ms); i++)
        format_and_parse(pattern, instants_ms[i], zone, a);
}

static void check_reads_back(int64_t epoch_ms) {
    char text[TIME_TEXT_BYTES];
    int64_t again_ms;
    slice written = slice_between(text, write_iso_timestamp(text, epoch_ms));
    if (written.data[0] == '+' || written.data[0] == '-') return; /* The year is not 4 digits. */
    REQUIRE(parse_iso_timestamp(written, &again_ms) && again_ms == epoch_ms);
}

static void check_guess(slice text, arena *a) {
    time_guess guess = time_guess_of(&text, 1, a);
    for (size_t i = 0; i < guess.pattern_count; i++) {
        const date_pattern *pattern;
        oriel_error err;
        int64_t epoch_ms;
        REQUIRE_OK(date_pattern_compile(a, slice_of(guess.patterns[i]), &pattern, &err));
        REQUIRE(date_pattern_parse(pattern, text, time_zone_utc(), &epoch_ms));
    }
}

static void run(slice input, arena *a) {
    slice pattern = take_part(&input, a), text = take_part(&input, a);
    oriel_error err;
    int64_t number;
    use_pattern(pattern, text, a);
    REQUIRE(lenient_date_parse(pattern, text, SOME_TIME_MS, &number, &err) != ORIEL_NOMEM);
    parse_sql_date(text, &number);
    parse_sql_time(text, &number);
    if (parse_sql_timestamp(text, &number)) check_reads_back(number);
    if (parse_iso_timestamp(text, &number)) check_reads_back(number);
    check_guess(text, a);
}

static void make_seeds(UNUSED arena *a) {
    static const char *const seeds[] = {
        "yyyy-MM-dd'T'HH:mm:ss.SSSXXX" PART_BREAK "2024-03-31T02:30:00.250+01:00",
        "EEE, d MMM yy h:mm a z" PART_BREAK "Sun, 31 Mar 24 2:30 PM CET",
        "dd/MMMM/uuuu[ kk:mm[:ss]] VV" PART_BREAK "31/March/2024 24:00 Asia/Seoul",
        "G YYYY-ww-e DDD QQ n Z O ''" PART_BREAK "AD 2024-14-1 091 01 5 +0100 GMT+1 '",
        "M/d/y H:m" PART_BREAK "3/4/2024 9:05",
        "yyyyMMddHHmmss" PART_BREAK "20240331023000",
    };
    for (size_t i = 0; i < LENGTH(seeds); i++) add_seed(slice_of(seeds[i]));
}

const fuzz_target date_pattern_target = {"date_pattern", run, make_seeds};
