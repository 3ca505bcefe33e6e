/* date_fields.c - From a moment to its fields, and back by the rules of Java's "smart" resolver:
 * a day from 29 to 31 is clamped to its month, and 24:00 is the next midnight. */
#include "base/date_fields.h"

#define NS_PER_SECOND (MS_PER_SECOND * NS_PER_MS)
#define NS_PER_MINUTE (MS_PER_MINUTE * NS_PER_MS)
#define NS_PER_HOUR (MS_PER_HOUR * NS_PER_MS)
#define NS_PER_DAY (MS_PER_DAY * NS_PER_MS)
#define MAX_OFFSET_SECONDS (MAX_UTC_OFFSET_MS / MS_PER_SECOND)

enum { MAX_YEAR = 999999999, FIRST_MONDAY = -3 /* Of the epoch's week. */ };

static const struct {
    int64_t least, most;
} ranges[FIELD_COUNT] = {
    [FIELD_ERA] = {0, 1},
    [FIELD_YEAR_OF_ERA] = {1, MAX_YEAR},
    [FIELD_YEAR] = {-MAX_YEAR, MAX_YEAR},
    [FIELD_QUARTER] = {1, 4},
    [FIELD_MONTH] = {1, 12},
    [FIELD_DAY_OF_MONTH] = {1, 31},
    [FIELD_DAY_OF_YEAR] = {1, 366},
    [FIELD_WEEKDAY] = {1, 7},
    [FIELD_WEEK_YEAR] = {-MAX_YEAR, MAX_YEAR},
    [FIELD_WEEK_OF_YEAR] = {1, 53},
    [FIELD_WEEK_OF_MONTH] = {0, 6},
    [FIELD_HALF_DAY] = {0, 1},
    [FIELD_HOUR] = {0, 24},
    [FIELD_CLOCK_HOUR] = {0, 24},
    [FIELD_HOUR_OF_HALF_DAY] = {0, 11},
    [FIELD_CLOCK_HOUR_OF_HALF_DAY] = {0, 12},
    [FIELD_MINUTE] = {0, 59},
    [FIELD_SECOND] = {0, 59},
    [FIELD_NANOSECOND] = {0, NS_PER_SECOND - 1},
    [FIELD_MS_OF_DAY] = {0, MS_PER_DAY - 1},
    [FIELD_NS_OF_DAY] = {0, NS_PER_DAY - 1},
    [FIELD_OFFSET] = {-MAX_OFFSET_SECONDS, MAX_OFFSET_SECONDS},
};

static int64_t first_day_of(int64_t year, int64_t month) {
    return days_from_civil((civil_date){year, (int)month, 1});
}

int64_t day_in_week(int64_t first_day, int64_t week, int64_t weekday) {
    return first_day - weekday_from_days(first_day) + (week - 1) * 7 + weekday - 1;
}

static int64_t week_since(int64_t first_day, int64_t day) {
    return (day - first_day + weekday_from_days(first_day)) / 7 + 1;
}

/* A week belongs to the year in which it ends. */
static int64_t week_year(int64_t day) {
    return civil_from_days(day + 6 - weekday_from_days(day)).year;
}

int64_t date_field_value(const moment *m, date_field field) {
    int64_t year = m->date.year;
    int64_t hour = m->ns_of_day / NS_PER_HOUR;
    switch (field) {
    case FIELD_ERA: return year > 0;
    case FIELD_YEAR_OF_ERA: return year > 0 ? year : 1 - year;
    case FIELD_YEAR: return year;
    case FIELD_QUARTER: return (m->date.month + 2) / 3;
    case FIELD_MONTH: return m->date.month;
    case FIELD_DAY_OF_MONTH: return m->date.day;
    case FIELD_DAY_OF_YEAR: return m->days - first_day_of(year, 1) + 1;
    case FIELD_WEEKDAY: return weekday_from_days(m->days) + 1;
    case FIELD_WEEK_YEAR: return week_year(m->days);
    case FIELD_WEEK_OF_YEAR: return week_since(first_day_of(week_year(m->days), 1), m->days);
    case FIELD_WEEK_OF_MONTH: return week_since(first_day_of(year, m->date.month), m->days);
    case FIELD_HALF_DAY: return hour / 12;
    case FIELD_HOUR: return hour;
    case FIELD_CLOCK_HOUR: return hour == 0 ? 24 : hour;
    case FIELD_HOUR_OF_HALF_DAY: return hour % 12;
    case FIELD_CLOCK_HOUR_OF_HALF_DAY: return hour % 12 == 0 ? 12 : hour % 12;
    case FIELD_MINUTE: return m->ns_of_day / NS_PER_MINUTE % 60;
    case FIELD_SECOND: return m->ns_of_day / NS_PER_SECOND % 60;
    case FIELD_NANOSECOND: return m->ns_of_day % NS_PER_SECOND;
    case FIELD_MS_OF_DAY: return m->ns_of_day / NS_PER_MS;
    case FIELD_NS_OF_DAY: return m->ns_of_day;
    default: return m->offset_seconds;
    }
}

static date_field lowest_field(field_set set) {
    return (date_field)__builtin_ctz(set);
}

static bool all_in_range(const date_fields *fields) {
    for (field_set left = fields->known; left; left &= left - 1) {
        date_field field = lowest_field(left);
        int64_t number = fields->values[field];
        if (number < ranges[field].least || number > ranges[field].most) return false;
    }
    return true;
}

/* Whether those of `which` that are known have the values that `m` gives them. */
static bool all_agree(const date_fields *fields, field_set which, const moment *m) {
    for (field_set left = fields->known & which; left; left &= left - 1) {
        date_field field = lowest_field(left);
        if (fields->values[field] != date_field_value(m, field)) return false;
    }
    return true;
}

static bool has_all(const date_fields *fields, field_set wanted) {
    return (fields->known & wanted) == wanted;
}

static void set_day(moment *m, int64_t days) {
    m->days = days;
    m->date = civil_from_days(days);
}

static void set_date_clamped(moment *m, civil_date date) {
    date.day = MIN(date.day, days_in_month(date.year, date.month));
    m->days = days_from_civil(date);
    m->date = date;
}

static bool derive_year(date_fields *fields) {
    if (!date_fields_has(fields, FIELD_YEAR_OF_ERA)) return true;
    int64_t year = fields->values[FIELD_YEAR_OF_ERA];
    bool is_ad = date_fields_get(fields, FIELD_ERA, date_fields_get(fields, FIELD_YEAR, 1) > 0);
    return date_fields_set(fields, FIELD_YEAR, is_ad ? year : 1 - year);
}

/* Sets the date from the first group of fields that names a day. Returns that group's fields that
 * need no further check, and never the empty set unless there is no such group. */
static field_set find_whole_date(const date_fields *fields, moment *m) {
    const field_set year = FIELD_BIT(FIELD_YEAR);
    const field_set month = FIELD_BIT(FIELD_MONTH);
    const field_set weekday = FIELD_BIT(FIELD_WEEKDAY);
    const field_set by_month = year | month | FIELD_BIT(FIELD_DAY_OF_MONTH);
    const int64_t *v = fields->values;

    if (has_all(fields, by_month)) {
        set_date_clamped(
            m, (civil_date){v[FIELD_YEAR], (int)v[FIELD_MONTH], (int)v[FIELD_DAY_OF_MONTH]});
        return by_month | FIELD_BIT(FIELD_YEAR_OF_ERA);
    }
    if (has_all(fields, year | FIELD_BIT(FIELD_DAY_OF_YEAR))) {
        set_day(m, first_day_of(v[FIELD_YEAR], 1) + v[FIELD_DAY_OF_YEAR] - 1);
        return FIELD_BIT(FIELD_DAY_OF_YEAR);
    }
    if (has_all(fields, FIELD_BIT(FIELD_WEEK_YEAR) | FIELD_BIT(FIELD_WEEK_OF_YEAR) | weekday)) {
        int64_t first = first_day_of(v[FIELD_WEEK_YEAR], 1);
        int64_t day = day_in_week(first, v[FIELD_WEEK_OF_YEAR], v[FIELD_WEEKDAY]);
        set_day(m, week_year(day) == v[FIELD_WEEK_YEAR] ? day : day - 7);
        return FIELD_BIT(FIELD_WEEK_OF_YEAR);
    }
    if (has_all(fields, year | month | FIELD_BIT(FIELD_WEEK_OF_MONTH) | weekday)) {
        int64_t first = first_day_of(v[FIELD_YEAR], v[FIELD_MONTH]);
        set_day(m, day_in_week(first, v[FIELD_WEEK_OF_MONTH], v[FIELD_WEEKDAY]));
        return DATE_FIELDS;
    }
    return 0;
}

/* ksqlDB lays the known fields over 1970-01-01 one by one, in this order. It ignores weeks. */
static bool fill_partial_date(const date_fields *fields, moment *m) {
    int64_t weekday = date_fields_get(fields, FIELD_WEEKDAY, weekday_from_days(0) + 1);
    civil_date date = civil_from_days(FIRST_MONDAY + (weekday + 5) % 7);
    date.day = (int)date_fields_get(fields, FIELD_DAY_OF_MONTH, date.day);
    if (date_fields_has(fields, FIELD_DAY_OF_YEAR)) {
        if (fields->values[FIELD_DAY_OF_YEAR] == 366) return false;
        date = civil_from_days(first_day_of(date.year, 1) + fields->values[FIELD_DAY_OF_YEAR] - 1);
    }
    date.month = (int)date_fields_get(fields, FIELD_MONTH, date.month);
    date.year = date_fields_get(fields, FIELD_YEAR, date.year);
    set_date_clamped(m, date);
    return true;
}

static bool resolve_date(date_fields *fields, resolved_fields *out) {
    if (!derive_year(fields)) return false;
    field_set settled = find_whole_date(fields, &out->at);
    out->has_whole_date = settled != 0;
    if (!out->has_whole_date) return fill_partial_date(fields, &out->at);
    return all_agree(fields, DATE_FIELDS & ~settled, &out->at);
}

/* Sets `to` to `from` modulo `period`, if `from` is known. */
static bool derive_hour(date_fields *fields, date_field from, int64_t period, date_field to) {
    return !date_fields_has(fields, from) ||
           date_fields_set(fields, to, fields->values[from] % period);
}

/* Sets the hour and the smaller fields from a count since midnight. */
static bool derive_from_count(date_fields *fields, date_field from, int64_t unit_ns) {
    if (!date_fields_has(fields, from)) return true;
    moment m = {.ns_of_day = fields->values[from] * unit_ns};
    const date_field parts[] = {FIELD_HOUR, FIELD_MINUTE, FIELD_SECOND};
    for (size_t i = 0; i < LENGTH(parts); i++)
        if (!date_fields_set(fields, parts[i], date_field_value(&m, parts[i]))) return false;
    if (!date_fields_has(fields, FIELD_NANOSECOND))
        date_fields_set(fields, FIELD_NANOSECOND, date_field_value(&m, FIELD_NANOSECOND));
    return true;
}

static bool resolve_time(date_fields *fields, resolved_fields *out) {
    const field_set half_day = FIELD_BIT(FIELD_HALF_DAY) | FIELD_BIT(FIELD_HOUR_OF_HALF_DAY);
    if (!derive_hour(fields, FIELD_CLOCK_HOUR, 24, FIELD_HOUR) ||
        !derive_hour(fields, FIELD_CLOCK_HOUR_OF_HALF_DAY, 12, FIELD_HOUR_OF_HALF_DAY) ||
        !derive_from_count(fields, FIELD_NS_OF_DAY, 1) ||
        !derive_from_count(fields, FIELD_MS_OF_DAY, NS_PER_MS))
        return false;
    /* AM or PM with no hour is the middle of that half of the day. */
    int64_t default_hour = date_fields_has(fields, FIELD_HALF_DAY) ? 6 : 0;
    int64_t hour = date_fields_get(fields, FIELD_HALF_DAY, 0) * 12 +
                   date_fields_get(fields, FIELD_HOUR_OF_HALF_DAY, default_hour);
    if (has_all(fields, half_day) && !date_fields_set(fields, FIELD_HOUR, hour)) return false;

    int64_t ns = date_fields_get(fields, FIELD_HOUR, hour) * NS_PER_HOUR +
                 date_fields_get(fields, FIELD_MINUTE, 0) * NS_PER_MINUTE +
                 date_fields_get(fields, FIELD_SECOND, 0) * NS_PER_SECOND +
                 date_fields_get(fields, FIELD_NANOSECOND, 0);
    if (ns > NS_PER_DAY) return false;
    if (ns == NS_PER_DAY && out->has_whole_date) set_day(&out->at, out->at.days + 1);
    out->at.ns_of_day = ns % NS_PER_DAY;

    bool has_gap =
        (date_fields_has(fields, FIELD_SECOND) && !date_fields_has(fields, FIELD_MINUTE)) ||
        (date_fields_has(fields, FIELD_NANOSECOND) && !date_fields_has(fields, FIELD_SECOND));
    out->has_whole_time = date_fields_has(fields, FIELD_HOUR) && !has_gap;
    return all_agree(fields, half_day | FIELD_BIT(FIELD_MS_OF_DAY) | FIELD_BIT(FIELD_NS_OF_DAY),
                     &out->at);
}

bool date_fields_resolve(date_fields *fields, resolved_fields *out) {
    *out = (resolved_fields){.at.offset_seconds = date_fields_get(fields, FIELD_OFFSET, 0)};
    return all_in_range(fields) && resolve_date(fields, out) && resolve_time(fields, out);
}
