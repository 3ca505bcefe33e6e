/* time_guess.c - Tries ISO 8601, each unit, and each common date with each common time of day. */
#include "base/time_guess.h"

#include <stdio.h>

#include "base/calendar.h"
#include "base/date_pattern.h"
#include "base/take.h"

enum { LONGEST_TIME_BYTES = 64 };

/* Where several can fit one text, they are in the order day, month, year. */
static const char *const dates[] = {
    "d/M/yyyy",   "M/d/yyyy",    "yyyy/M/d",        "d/M/yy",     "M/d/yy",      "yy/M/d",
    "d.M.yyyy",   "M.d.yyyy",    "yyyy.M.d",        "d.M.yy",     "M.d.yy",      "yy.M.d",
    "d-M-yyyy",   "M-d-yyyy",    "yyyy-M-d",        "d-M-yy",     "M-d-yy",      "yy-M-d",
    "d/MMM/yyyy", "d-MMM-yyyy",  "EEE, d MMM yyyy", "d MMM yyyy", "MMM d, yyyy", "MMM d yyyy",
    "yyyyMMdd",   "d MMMM yyyy", "MMMM d, yyyy",
};

/* The first that fits is taken, so the strict ones come first. */
static const char *const times_of_day[] = {
    "",
    " H:mm",
    " H:mm:ss",
    " H:mm:ss.SSS",
    " H:mm:ss.SSSSSS",
    " h:mm a",
    " h:mm:ss a",
    " H:mm:ss Z",
    " H:mm:ss z",
    ":HH:mm:ss Z",
    "'T'HH:mm:ss",
    "'T'HHmmssX",
    "HHmmss",
    "[ H:mm[:ss[.SSS]]]",
};

time_unit time_guess_unit(int64_t count) {
    for (time_unit unit = TIME_UNIT_SECONDS; unit <= TIME_UNIT_NANOSECONDS; unit++) {
        int64_t ms;
        if (time_unit_count_to_ms(unit, count, &ms) && ms >= USUAL_TIME_MIN_MS &&
            ms <= USUAL_TIME_MAX_MS)
            return unit;
    }
    return TIME_UNIT_NONE;
}

static time_unit unit_of_text(slice text) {
    int64_t whole;
    return time_unit_text_to_ms(TIME_UNIT_MILLISECONDS, text, &whole) ? time_guess_unit(whole)
                                                                      : TIME_UNIT_NONE;
}

static time_unit common_unit(const slice *samples, size_t count) {
    time_unit unit = unit_of_text(samples[0]);
    for (size_t i = 1; i < count && unit != TIME_UNIT_NONE; i++)
        if (unit_of_text(samples[i]) != unit) return TIME_UNIT_NONE;
    return unit;
}

static bool all_are_iso(const slice *samples, size_t count) {
    int64_t ms;
    for (size_t i = 0; i < count; i++)
        if (!parse_iso_timestamp(samples[i], &ms)) return false;
    return true;
}

/* Years are held to the usual ones, or any eight digits might pass for a date. */
static bool all_fit(const char *text, const slice *samples, size_t count, arena *scratch) {
    const int64_t year_1900_ms = -25567 * MS_PER_DAY;
    const date_pattern *pattern;
    oriel_error err;
    if (date_pattern_compile(scratch, slice_of(text), &pattern, &err) != ORIEL_OK) return false;
    int64_t ms;
    for (size_t i = 0; i < count; i++)
        if (!date_pattern_parse(pattern, samples[i], time_zone_utc(), &ms) || ms < year_1900_ms ||
            ms > USUAL_TIME_MAX_MS)
            return false;
    return true;
}

/* Takes what a run of one letter of a pattern could stand for. */
static bool take_field(slice *rest, char letter, size_t width) {
    int64_t number;
    if (letter == 'y') return take_digits(rest, width, width, &number);
    if (width <= 2) return take_digits(rest, width, 2, &number);
    size_t size = 0;
    while (size < rest->size && is_letter(rest->data[size])) size++;
    *rest = slice_skip(*rest, size);
    return size > 0;
}

/* Spares most compilations, since this runs for every record of a file that is misdeclared. */
static bool may_start_with(slice sample, const char *date) {
    bool is_compact = strstr(date, "MMdd") != NULL;
    for (size_t width; *date; date += width) {
        width = strspn(date, (char[]){*date, '\0'});
        if (!(is_letter(*date) ? take_field(&sample, *date, width) : take_char(&sample, *date)))
            return false;
    }
    return is_compact || count_leading_digits(sample, 1) == 0;
}

static void try_date(time_guess *guess, const char *date, const slice *samples, size_t count,
                     arena *scratch) {
    uint64_t words[512];
    arena patterns = arena_over(words, LENGTH(words));
    char text[TIME_GUESS_PATTERN_BYTES];
    for (size_t i = 0; i < LENGTH(times_of_day); i++) {
        snprintf(text, sizeof text, "%s%s", date, times_of_day[i]);
        if (!all_fit(text, samples, count, &patterns)) continue;
        memcpy(guess->patterns[guess->pattern_count++], text, strlen(text) + 1);
        break;
    }
    scratch->exhausted |= patterns.exhausted;
    arena_release(&patterns);
}

/* A month's name leaves no doubt, though May fits both its short and its long form. */
static bool is_settled(const time_guess *guess) {
    return guess->pattern_count == TIME_GUESS_MAX_PATTERNS || strstr(guess->patterns[0], "MMM");
}

time_guess time_guess_of(const slice *samples, size_t count, arena *scratch) {
    time_guess guess = {0};
    if (count == 0 || samples[0].size > LONGEST_TIME_BYTES) return guess;
    guess.is_iso = all_are_iso(samples, count);
    if (guess.is_iso) return guess;
    guess.unit = common_unit(samples, count);
    if (guess.unit != TIME_UNIT_NONE) return guess;
    for (size_t i = 0; i < LENGTH(dates) && !is_settled(&guess); i++)
        if (may_start_with(samples[0], dates[i]))
            try_date(&guess, dates[i], samples, count, scratch);
    return guess;
}

const char *time_guess_compact_pattern(const slice *samples, size_t count, arena *scratch) {
    static const char *const patterns[] = {"yyyyMMddHH", "yyyyMMddHHmm"};
    for (size_t i = 0; i < LENGTH(patterns) && count > 0; i++)
        if (samples[0].size == strlen(patterns[i]) && all_fit(patterns[i], samples, count, scratch))
            return patterns[i];
    return NULL;
}

static void append_quoted(buffer *out, const char *text) {
    buffer_append_char(out, '\'');
    for (; *text; text++) buffer_repeat(out, *text, *text == '\'' ? 2 : 1);
    buffer_append_char(out, '\'');
}

static const char *first_field(const char *pattern) {
    if (pattern[0] == 'y') return "year";
    return pattern[0] == 'M' ? "month" : "day";
}

void time_guess_append_patterns(buffer *out, const time_guess *guess) {
    for (size_t i = 0; i < guess->pattern_count; i++) {
        if (i > 0) buffer_append_text(out, ", or ");
        append_quoted(out, guess->patterns[i]);
        if (guess->pattern_count > 1)
            buffer_printf(out, " if the %s %s", first_field(guess->patterns[i]),
                          i == 0 ? "comes first" : "does");
    }
}

void time_guess_append_property(buffer *out, const time_guess *guess) {
    if (guess->unit != TIME_UNIT_NONE)
        buffer_printf(out, "TIMESTAMP_UNIT='%s'", time_unit_name(guess->unit));
    if (guess->pattern_count > 0) buffer_append_text(out, "TIMESTAMP_FORMAT=");
    time_guess_append_patterns(out, guess);
}
