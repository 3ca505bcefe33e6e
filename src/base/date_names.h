/* date_names.h - The English names of months, weekdays, time zones and the like. */
#pragma once

#include "base/buffer.h"
#include "base/time_zone.h"

typedef enum name_style { NAME_SHORT, NAME_FULL, NAME_NARROW } name_style;

typedef struct date_name {
    const char *styles[3]; /* By name_style. */
} date_name;

/* Names for the numbers from `first` on. */
typedef struct name_list {
    const date_name *names;
    int first, count;
} name_list;

extern const name_list era_names;      /* BC is 0. */
extern const name_list quarter_names;  /* From 1. */
extern const name_list month_names;    /* From 1. */
extern const name_list weekday_names;  /* Sunday is 1. */
extern const name_list half_day_names; /* AM is 0. */

/* Takes a name in any letter case off the front of `rest`. NAME_FULL takes a short name too. */
bool date_name_take(slice *rest, const name_list *list, name_style style, int64_t *number);

/* What a zone's time is called at an instant: CET, Central European Standard Time. NULL if it
 * has no name but its offset. */
const char *zone_name_at(const time_zone *zone, int64_t epoch_ms, name_style style);

/* A well-known name for a zone's time. */
typedef struct zone_name {
    const char *abbreviation, *full;
    int offset_minutes;
    const char *zone_id; /* A zone that uses the name. */
} zone_name;

/* Takes the longest such name, short or full, off the front of `rest`. NULL if there is none. */
const zone_name *zone_name_take(slice *rest);
