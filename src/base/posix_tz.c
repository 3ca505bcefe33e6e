/* posix_tz.c - Reads and applies TZ rules, with the extensions of RFC 8536. */
#include "base/posix_tz.h"

#include "base/calendar.h"
#include "base/take.h"

enum {
    SECONDS_PER_HOUR = 60 * 60,
    SECONDS_PER_DAY = 24 * SECONDS_PER_HOUR,
    MAX_OFFSET_HOURS = 24,
    MAX_CHANGE_HOURS = 167,
    DEFAULT_CHANGE_SECONDS = 2 * SECONDS_PER_HOUR,
    JULIAN_DAY_OF_MARCH_1 = 60,
};

static bool take_in_range(slice *rest, int least, int most, int *out) {
    int64_t number;
    if (!take_digits(rest, 1, 3, &number) || number < least || number > most) return false;
    *out = (int)number;
    return true;
}

/* Three or more letters; between < and > also digits and signs. */
static bool take_abbreviation(slice *rest, local_time *time) {
    bool is_quoted = take_char(rest, '<');
    size_t size = 0;
    for (; size < rest->size; size++) {
        char c = rest->data[size];
        if (!is_letter(c) && !(is_quoted && (is_digit(c) || c == '+' || c == '-'))) break;
    }
    if (size < 3 || size >= sizeof time->abbreviation) return false;
    memcpy(time->abbreviation, rest->data, size);
    time->abbreviation[size] = '\0';
    *rest = slice_skip(*rest, size);
    return !is_quoted || take_char(rest, '>');
}

/* [+-]h[:m[:s]] */
static bool take_duration(slice *rest, int most_hours, int32_t *out_seconds) {
    int sign = take_sign(rest) < 0 ? -1 : 1;
    int hours;
    int minutes = 0;
    int seconds = 0;
    if (!take_in_range(rest, 0, most_hours, &hours)) return false;
    if (take_char(rest, ':') && !take_in_range(rest, 0, 59, &minutes)) return false;
    if (take_char(rest, ':') && !take_in_range(rest, 0, 59, &seconds)) return false;
    *out_seconds = sign * (hours * SECONDS_PER_HOUR + minutes * 60 + seconds);
    return true;
}

static bool take_offset(slice *rest, local_time *time) {
    int32_t seconds_west;
    if (!take_duration(rest, MAX_OFFSET_HOURS, &seconds_west)) return false;
    time->offset_seconds = -seconds_west;
    return true;
}

static bool take_change_day(slice *rest, clock_change *change) {
    if (take_char(rest, 'M')) {
        change->kind = CHANGE_ON_WEEKDAY;
        return take_in_range(rest, 1, 12, &change->month) && take_char(rest, '.') &&
               take_in_range(rest, 1, 5, &change->week) && take_char(rest, '.') &&
               take_in_range(rest, 0, 6, &change->day);
    }
    bool is_julian = take_char(rest, 'J');
    change->kind = is_julian ? CHANGE_ON_JULIAN_DAY : CHANGE_ON_YEAR_DAY;
    return take_in_range(rest, is_julian ? 1 : 0, 365, &change->day);
}

static bool take_change(slice *rest, clock_change *change) {
    if (!take_char(rest, ',') || !take_change_day(rest, change)) return false;
    change->seconds = DEFAULT_CHANGE_SECONDS;
    return !take_char(rest, '/') || take_duration(rest, MAX_CHANGE_HOURS, &change->seconds);
}

bool posix_tz_parse(slice text, posix_tz *out) {
    *out = (posix_tz){0};
    if (!take_abbreviation(&text, &out->standard) || !take_offset(&text, &out->standard))
        return false;
    if (text.size == 0) return true;

    out->has_summer = true;
    out->summer.offset_seconds = out->standard.offset_seconds + SECONDS_PER_HOUR;
    if (!take_abbreviation(&text, &out->summer)) return false;
    if (!slice_starts_with(text, ",") && !take_offset(&text, &out->summer)) return false;
    return take_change(&text, &out->summer_start) && take_change(&text, &out->summer_end) &&
           text.size == 0;
}

static int64_t day_of_change(const clock_change *change, int64_t year) {
    if (change->kind == CHANGE_ON_YEAR_DAY)
        return days_from_civil((civil_date){year, 1, 1}) + change->day;
    if (change->kind == CHANGE_ON_JULIAN_DAY) {
        if (change->day < JULIAN_DAY_OF_MARCH_1)
            return days_from_civil((civil_date){year, 1, change->day});
        return days_from_civil((civil_date){year, 3, 1}) + change->day - JULIAN_DAY_OF_MARCH_1;
    }
    int64_t first = days_from_civil((civil_date){year, change->month, 1});
    int later = (change->day - weekday_from_days(first) + 7) % 7 + (change->week - 1) * 7;
    return first + (later < days_in_month(year, change->month) ? later : later - 7);
}

/* When the change last happened, at or before `epoch_seconds`. */
static int64_t latest_change(const clock_change *change, const local_time *before,
                             int64_t epoch_seconds) {
    /* Shifting the instant, not the change, keeps each change at the start of a day of its year. */
    int64_t shift = (int64_t)change->seconds - before->offset_seconds;
    int64_t today = floor_div(epoch_seconds - shift, SECONDS_PER_DAY);
    int64_t year = civil_from_days(today).year;
    int64_t day = day_of_change(change, year);
    if (day > today) day = day_of_change(change, year - 1);
    return day * SECONDS_PER_DAY + shift;
}

const local_time *posix_tz_at(const posix_tz *rule, int64_t epoch_seconds) {
    if (!rule->has_summer) return &rule->standard;
    int64_t start = latest_change(&rule->summer_start, &rule->standard, epoch_seconds);
    int64_t end = latest_change(&rule->summer_end, &rule->summer, epoch_seconds);
    /* A summer that starts just as the last one ends is how a rule says "all year". */
    return start >= end ? &rule->summer : &rule->standard;
}
