/* date_fields.h - The numbers that a date pattern's letters stand for: how each follows from a
 * moment, and how a moment follows from those that a text gave. */
#pragma once

#include "base/calendar.h"

/* Weeks start on Sunday, and week 1 holds the first day of its month or year. */
typedef enum date_field {
    FIELD_ERA,
    FIELD_YEAR_OF_ERA,
    FIELD_YEAR,
    FIELD_QUARTER,
    FIELD_MONTH,
    FIELD_DAY_OF_MONTH,
    FIELD_DAY_OF_YEAR,
    FIELD_WEEKDAY, /* Sunday is 1. */
    FIELD_WEEK_YEAR,
    FIELD_WEEK_OF_YEAR,
    FIELD_WEEK_OF_MONTH,

    FIELD_HALF_DAY,
    FIELD_HOUR,                   /* 0 to 23 */
    FIELD_CLOCK_HOUR,             /* 1 to 24 */
    FIELD_HOUR_OF_HALF_DAY,       /* 0 to 11 */
    FIELD_CLOCK_HOUR_OF_HALF_DAY, /* 1 to 12 */
    FIELD_MINUTE,
    FIELD_SECOND,
    FIELD_NANOSECOND,
    FIELD_MS_OF_DAY,
    FIELD_NS_OF_DAY,

    FIELD_OFFSET, /* In seconds. */
    FIELD_COUNT,
} date_field;

/* Bit n stands for field n. */
typedef uint32_t field_set;

#define FIELD_BIT(field) ((field_set)1 << (field))
#define DATE_FIELDS (FIELD_BIT(FIELD_HALF_DAY) - 1)
#define TIME_FIELDS (FIELD_BIT(FIELD_OFFSET) - FIELD_BIT(FIELD_HALF_DAY))
#define ALL_FIELDS (FIELD_BIT(FIELD_COUNT) - 1)

#define NS_PER_MS INT64_C(1000000)

/* A local date and time. */
typedef struct moment {
    int64_t days;
    civil_date date; /* The same day. */
    int64_t ns_of_day;
    int64_t offset_seconds;
} moment;

int64_t date_field_value(const moment *m, date_field field);

/* The day of a weekday in the nth week from the one that holds `first_day`. */
int64_t day_in_week(int64_t first_day, int64_t week, int64_t weekday);

/* What a text said. */
typedef struct date_fields {
    field_set known;
    int64_t values[FIELD_COUNT];
} date_fields;

static inline bool date_fields_has(const date_fields *fields, date_field field) {
    return fields->known & FIELD_BIT(field);
}

static inline int64_t date_fields_get(const date_fields *fields, date_field field,
                                      int64_t otherwise) {
    return date_fields_has(fields, field) ? fields->values[field] : otherwise;
}

/* False if the field already has another value. */
static inline bool date_fields_set(date_fields *fields, date_field field, int64_t number) {
    if (date_fields_has(fields, field)) return fields->values[field] == number;
    fields->known |= FIELD_BIT(field);
    fields->values[field] = number;
    return true;
}

typedef struct resolved_fields {
    moment at; /* What the text left out is as in 1970-01-01 00:00. */
    bool has_whole_date, has_whole_time;
} resolved_fields;

/* False if a field is out of range or contradicts another. Changes `fields` as it works. */
bool date_fields_resolve(date_fields *fields, resolved_fields *out);
