/* calendar.c - Day arithmetic, and ISO 8601 text in both directions.
 *
 * The arithmetic counts in cycles of 400 years, after which the calendar repeats, and starts each
 * year in March, so that the leap day comes last. No argument makes it overflow. */
#include "base/calendar.h"

#include "base/take.h"

enum {
    YEARS_PER_CYCLE = 400,
    DAYS_PER_CYCLE = 146097,
    DAYS_PER_CENTURY = 36524,
    DAYS_PER_FOUR_YEARS = 1461,
    DAYS_FROM_YEAR_0_TO_EPOCH = 719468, /* From 1 March. */
    EPOCH_WEEKDAY = 4,                  /* A Thursday. */
    MAX_YEAR_DIGITS = 9,
};

/* From March on, every five months hold 153 days. March is month 0. */
static uint32_t days_before_month(uint32_t month) {
    return (153 * month + 2) / 5;
}

static uint32_t days_before_year(uint32_t year_of_cycle) {
    return year_of_cycle * 365 + year_of_cycle / 4 - year_of_cycle / 100;
}

int64_t days_from_civil(civil_date date) {
    bool is_before_march = date.month < 3;
    uint64_t cycle = (uint64_t)floor_div(date.year, YEARS_PER_CYCLE);
    int64_t year = floor_mod(date.year, YEARS_PER_CYCLE) - is_before_march;
    if (year < 0) {
        year += YEARS_PER_CYCLE;
        cycle--;
    }
    uint32_t month = (uint32_t)(is_before_march ? date.month + 9 : date.month - 3);
    int64_t day = (int64_t)days_before_year((uint32_t)year) + days_before_month(month) + date.day;
    return (int64_t)(cycle * DAYS_PER_CYCLE + (uint64_t)(day - 1 - DAYS_FROM_YEAR_0_TO_EPOCH));
}

civil_date civil_from_days(int64_t days) {
    uint32_t shifted = (uint32_t)floor_mod(days, DAYS_PER_CYCLE) + DAYS_FROM_YEAR_0_TO_EPOCH;
    int64_t cycle = floor_div(days, DAYS_PER_CYCLE) + shifted / DAYS_PER_CYCLE;
    uint32_t day = shifted % DAYS_PER_CYCLE;
    uint32_t leap_days =
        day / (DAYS_PER_FOUR_YEARS - 1) - day / DAYS_PER_CENTURY + day / (DAYS_PER_CYCLE - 1);
    uint32_t year = (day - leap_days) / 365;
    uint32_t day_of_year = day - days_before_year(year);
    uint32_t month = (5 * day_of_year + 2) / 153;
    bool is_before_march = month >= 10;
    return (civil_date){
        .year = cycle * YEARS_PER_CYCLE + year + is_before_march,
        .month = (int)(is_before_march ? month - 9 : month + 3),
        .day = (int)(day_of_year - days_before_month(month) + 1),
    };
}

int days_in_month(int64_t year, int month) {
    static const uint8_t lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool has_leap_day = month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return lengths[month - 1] + has_leap_day;
}

int weekday_from_days(int64_t days) {
    return (int)((floor_mod(days, 7) + EPOCH_WEEKDAY) % 7);
}

bool epoch_ms_from_days(int64_t days, int64_t ms, int64_t *epoch_ms) {
    __int128 exact = (__int128)days * MS_PER_DAY + ms;
    if (exact < INT64_MIN || exact > INT64_MAX) return false;
    *epoch_ms = (int64_t)exact;
    return true;
}

static char *write_two_digits(char *out, uint32_t number) {
    out[0] = (char)('0' + number / 10);
    out[1] = (char)('0' + number % 10);
    return out + 2;
}

/* Outside 0 to 9999 a year has a sign, and as many digits as it needs. */
static char *write_year(char *out, int64_t year) {
    uint64_t size = (uint64_t)(year < 0 ? -year : year);
    if (UNLIKELY(year < 0 || year > 9999)) {
        *out++ = year < 0 ? '-' : '+';
        uint64_t place = 1000;
        while (place * 10 <= size) place *= 10;
        for (; place > 1000; place /= 10) *out++ = (char)('0' + size / place % 10);
        size %= 10000;
    }
    out = write_two_digits(out, (uint32_t)size / 100);
    return write_two_digits(out, (uint32_t)size % 100);
}

char *write_iso_date(char *out, int64_t days) {
    civil_date date = civil_from_days(days);
    out = write_year(out, date.year);
    *out++ = '-';
    out = write_two_digits(out, (uint32_t)date.month);
    *out++ = '-';
    return write_two_digits(out, (uint32_t)date.day);
}

char *write_iso_time(char *out, int64_t ms_of_day) {
    uint32_t ms = (uint32_t)floor_mod(ms_of_day, MS_PER_DAY);
    uint32_t seconds = ms / 1000;
    out = write_two_digits(out, seconds / 3600);
    *out++ = ':';
    out = write_two_digits(out, seconds / 60 % 60);
    *out++ = ':';
    out = write_two_digits(out, seconds % 60);
    *out++ = '.';
    *out++ = (char)('0' + ms % 1000 / 100);
    return write_two_digits(out, ms % 100);
}

char *write_iso_timestamp(char *out, int64_t epoch_ms) {
    out = write_iso_date(out, floor_div(epoch_ms, MS_PER_DAY));
    *out++ = 'T';
    return write_iso_time(out, epoch_ms);
}

static bool take_year(slice *rest, int64_t *year) {
    int sign = take_sign(rest);
    if (LIKELY(sign == 0)) return take_digits(rest, 4, 4, year);
    if (!take_digits(rest, sign > 0 ? 5 : 4, MAX_YEAR_DIGITS, year)) return false;
    *year *= sign;
    return true;
}

/* The day is at most 31, but may be past the end of its month. */
static bool take_date(slice *rest, bool may_be_partial, civil_date *date) {
    int64_t month = 1;
    int64_t day = 1;
    if (!take_year(rest, &date->year)) return false;
    bool is_whole =
        take_two_digits_after(rest, '-', &month) && take_two_digits_after(rest, '-', &day);
    date->month = (int)month;
    date->day = (int)day;
    return (is_whole || may_be_partial) && month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

static bool date_exists(civil_date date) {
    return date.day <= days_in_month(date.year, date.month);
}

/* Takes the digits after a point, and gives the milliseconds that they start with. */
static int64_t take_fraction_ms(slice *rest, size_t most_digits) {
    size_t count = count_leading_digits(*rest, most_digits);
    int64_t ms = 0;
    for (size_t i = 0; i < 3; i++) ms = ms * 10 + (i < count ? rest->data[i] - '0' : 0);
    *rest = slice_skip(*rest, count);
    return ms;
}

/* HH:mm[:ss[.f]], up to 24:00. */
static bool take_time(slice *rest, size_t most_fraction_digits, int64_t *ms_of_day) {
    int64_t hour;
    int64_t minute;
    int64_t second = 0;
    int64_t ms = 0;
    if (!take_digits(rest, 2, 2, &hour) || !take_two_digits_after(rest, ':', &minute)) return false;
    if (take_two_digits_after(rest, ':', &second) && take_char(rest, '.'))
        ms = take_fraction_ms(rest, most_fraction_digits);
    *ms_of_day = hour * MS_PER_HOUR + minute * MS_PER_MINUTE + second * MS_PER_SECOND + ms;
    return minute < 60 && second < 60 && *ms_of_day <= MS_PER_DAY;
}

bool parse_utc_offset(slice text, int64_t *offset_ms) {
    *offset_ms = 0;
    if (text.size == 1) return to_upper(text.data[0]) == 'Z';
    int sign = take_sign(&text);
    int64_t hours;
    int64_t minutes = 0;
    int64_t seconds = 0;
    if (sign == 0 || !take_digits(&text, text.size == 1 ? 1 : 2, 2, &hours)) return false;
    char separator = slice_starts_with(text, ":") ? ':' : '\0';
    if (take_two_digits_after(&text, separator, &minutes))
        take_two_digits_after(&text, separator, &seconds);
    int64_t size_ms = hours * MS_PER_HOUR + minutes * MS_PER_MINUTE + seconds * MS_PER_SECOND;
    *offset_ms = sign * size_ms;
    return text.size == 0 && minutes < 60 && seconds < 60 && size_ms <= MAX_UTC_OFFSET_MS;
}

/* `offset` is what follows the time: nothing for UTC. */
static bool to_instant(civil_date date, int64_t ms_of_day, slice offset, int64_t *epoch_ms) {
    int64_t offset_ms = 0;
    if (offset.size > 0 && !parse_utc_offset(offset, &offset_ms)) return false;
    return epoch_ms_from_days(days_from_civil(date), ms_of_day - offset_ms, epoch_ms);
}

bool parse_sql_date(slice text, int64_t *days) {
    civil_date date;
    if (!take_date(&text, true, &date) || text.size > 0 || !date_exists(date)) return false;
    *days = days_from_civil(date);
    return true;
}

bool parse_sql_time(slice text, int64_t *ms_of_day) {
    return take_time(&text, NANOSECOND_DIGITS, ms_of_day) && text.size == 0 &&
           *ms_of_day < MS_PER_DAY;
}

/* Any prefix of HH:mm:ss.SSS. Zeros complete it, so that 1 is ten o'clock. */
static bool take_time_prefix(slice *rest, int64_t *ms_of_day) {
    char completed[] = "00:00:00.000";
    slice whole = {completed, sizeof completed - 1};
    for (size_t i = 0; i < whole.size && rest->size > 0; i++) {
        char next = rest->data[0];
        if (is_digit(completed[i]) ? !is_digit(next) : next != completed[i]) break;
        completed[i] = next;
        *rest = slice_skip(*rest, 1);
    }
    return take_time(&whole, 3, ms_of_day);
}

bool parse_sql_timestamp(slice text, int64_t *epoch_ms) {
    civil_date date;
    int64_t ms_of_day = 0;
    bool has_time = text.size > 0 && memchr(text.data, 'T', text.size);
    if (!take_date(&text, !has_time, &date)) return false;
    if (text.size > 0 && !(take_char(&text, 'T') && take_time_prefix(&text, &ms_of_day)))
        return false;
    /* ksqlDB reads 30 February as the last day of February here, though not in a DATE. */
    date.day = MIN(date.day, days_in_month(date.year, date.month));
    return to_instant(date, ms_of_day, text, epoch_ms);
}

/* A comma may stand for the point after the seconds. A space may come before the zone. */
static bool take_iso_time(slice *rest, int64_t *ms_of_day) {
    size_t size = rest->size;
    if (!take_time(rest, SIZE_MAX, ms_of_day)) return false;
    if (size - rest->size == strlen("HH:mm:ss") && take_char(rest, ','))
        *ms_of_day += take_fraction_ms(rest, SIZE_MAX);
    if (rest->size > 1) take_char(rest, ' ');
    if (UNLIKELY(rest->size == strlen("UTC")) && (text_is(*rest, "UTC") || text_is(*rest, "GMT")))
        rest->size = 0;
    return *ms_of_day <= MS_PER_DAY;
}

bool parse_iso_timestamp(slice text, int64_t *epoch_ms) {
    civil_date date;
    int64_t ms_of_day = 0;
    if (!take_date(&text, false, &date) || !date_exists(date)) return false;
    if (text.size > 0) {
        bool has_time = take_char(&text, 'T') || take_char(&text, ' ') || take_char(&text, 't');
        if (!has_time || !take_iso_time(&text, &ms_of_day)) return false;
    }
    return to_instant(date, ms_of_day, text, epoch_ms);
}
