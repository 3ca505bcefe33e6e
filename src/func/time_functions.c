/* time_functions.c - Converting, formatting, parsing and shifting dates and times.
 *
 * Patterns and zones are ordinary arguments that may change from row to row, so a bad one fails
 * its row and not the query. A call site remembers the last that it saw, good or bad. */
#include "func/families.h"

#include <stdlib.h>

#include "base/calendar.h"
#include "base/date_pattern.h"
#include "base/lenient_date.h"
#include "base/text.h"

typedef struct cached_zone {
    char name[TIME_ZONE_MAX_NAME_BYTES];
    size_t name_size;
    const time_zone *zone; /* NULL if there is none of that name. */
} cached_zone;

typedef struct time_cache {
    arena arena;                 /* Holds the pattern and its text. */
    slice pattern_text;          /* `data` is NULL until there is one. */
    const date_pattern *pattern; /* NULL if it is malformed, and then `pattern_error` says how. */
    oriel_error pattern_error;
    cached_zone zones[2]; /* CONVERT_TZ has two. */
} time_cache;

static void release_time_cache(void *cache) {
    arena_release(&((time_cache *)cache)->arena);
    free(cache);
}

/* NULL when out of memory. */
static time_cache *cache_of(fn_call *call) {
    if (!call->cache) {
        call->cache = calloc(1, sizeof(time_cache));
        if (call->cache)
            call->release_cache = release_time_cache;
        else
            call->scratch->exhausted = true;
    }
    return call->cache;
}

static bool refuse(value *error, value why) {
    *error = why;
    return false;
}

static bool find_pattern(fn_call *call, slice text, const date_pattern **out, value *error) {
    time_cache *cache = cache_of(call);
    if (!cache) return refuse(error, VALUE_NO_MEMORY);
    if (!cache->pattern_text.data || !slice_equal(cache->pattern_text, text)) {
        arena_reset(&cache->arena);
        oriel_status status =
            date_pattern_compile(&cache->arena, text, &cache->pattern, &cache->pattern_error);
        const char *copy = status == ORIEL_NOMEM ? NULL : arena_text(&cache->arena, text);
        cache->pattern_text = (slice){copy, text.size};
        call->scratch->exhausted |= !copy;
    }
    *out = cache->pattern;
    return *out || refuse(error, value_errorf(call->scratch, "%s", cache->pattern_error.message));
}

static bool find_zone(fn_call *call, size_t slot, slice name, const time_zone **out, value *error) {
    time_cache *cache = cache_of(call);
    if (!cache) return refuse(error, VALUE_NO_MEMORY);
    cached_zone *last = &cache->zones[slot];
    *out = NULL;
    if (name.size > 0 && name.size <= sizeof last->name) {
        if (!slice_equal((slice){last->name, last->name_size}, name)) {
            memcpy(last->name, name.data, name.size);
            last->name_size = name.size;
            last->zone = time_zone_find(name);
        }
        *out = last->zone;
    }
    return *out || refuse(error, value_errorf(call->scratch, "unknown time zone \"%.*s\"",
                                              SLICE_ARGS(text_excerpt(name))));
}

/* What the arguments (subject, pattern, [zone]) come to. */
typedef struct notation {
    const date_pattern *pattern;
    const time_zone *zone;
    value error;
} notation;

static bool find_notation(fn_call *call, const value *args, notation *n) {
    if (!find_pattern(call, value_slice(args[1]), &n->pattern, &n->error)) return false;
    return call->binding->arg_count < 3 ||
           find_zone(call, 0, value_slice(args[2]), &n->zone, &n->error);
}

static value misfit(fn_call *call, const value *args, const char *wanted) {
    return value_errorf(call->scratch, "\"%.*s\" is not %s in the pattern \"%.*s\"",
                        SLICE_ARGS(text_excerpt(value_slice(args[0]))), wanted,
                        SLICE_ARGS(text_excerpt(value_slice(args[1]))));
}

static value of_result_type(const fn_call *call, int64_t integer) {
    return value_integer(call->binding->result->kind, integer);
}

/* A DATE, or an INT that stands for one. */
static value of_days(const fn_call *call, int64_t days) {
    if (days < INT32_MIN || days > INT32_MAX) return value_error("the date is out of range");
    return of_result_type(call, days);
}

static value same_count(fn_call *call, const value *args) {
    return of_result_type(call, args[0].integer);
}

static value now(fn_call *call, UNUSED const value *args) {
    return value_bigint(call->now_ms);
}

static value today(fn_call *call, UNUSED const value *args) {
    int64_t local_ms = call->now_ms + time_zone_offset_ms(time_zone_local(), call->now_ms);
    return of_days(call, floor_div(local_ms, MS_PER_DAY));
}

static value format_instant(fn_call *call, const value *args, const time_zone *default_zone) {
    notation n = {.zone = default_zone};
    if (!find_notation(call, args, &n)) return n.error;
    buffer text = buffer_in(call->scratch);
    date_pattern_format(n.pattern, args[0].integer, n.zone, &text);
    return value_from_buffer(TYPE_STRING, &text);
}

static value parse_instant(fn_call *call, const value *args, const time_zone *default_zone) {
    notation n = {.zone = default_zone};
    if (!find_notation(call, args, &n)) return n.error;
    int64_t epoch_ms;
    if (!date_pattern_parse(n.pattern, value_slice(args[0]), n.zone, &epoch_ms))
        return misfit(call, args, "a timestamp");
    return of_result_type(call, epoch_ms);
}

static value format_timestamp(fn_call *call, const value *args) {
    return format_instant(call, args, time_zone_gmt());
}

static value parse_timestamp(fn_call *call, const value *args) {
    return parse_instant(call, args, time_zone_gmt());
}

static value timestamp_to_string(fn_call *call, const value *args) {
    return format_instant(call, args, time_zone_local());
}

static value string_to_timestamp(fn_call *call, const value *args) {
    return parse_instant(call, args, time_zone_local());
}

static value format_date(fn_call *call, const value *args) {
    notation n;
    if (!find_notation(call, args, &n)) return n.error;
    buffer text = buffer_in(call->scratch);
    if (!date_pattern_format_date(n.pattern, args[0].integer, &text))
        return value_error("the pattern asks for a time or a zone, which a date does not have");
    return value_from_buffer(TYPE_STRING, &text);
}

static value parse_date(fn_call *call, const value *args) {
    oriel_error err;
    int64_t epoch_ms;
    if (lenient_date_parse(value_slice(args[1]), value_slice(args[0]), call->now_ms, &epoch_ms,
                           &err) != ORIEL_OK)
        return value_errorf(call->scratch, "%s", err.message);
    if (epoch_ms % MS_PER_DAY != 0) return misfit(call, args, "a date at midnight UTC");
    return of_days(call, epoch_ms / MS_PER_DAY);
}

static value string_to_date(fn_call *call, const value *args) {
    notation n;
    if (!find_notation(call, args, &n)) return n.error;
    int64_t days;
    if (!date_pattern_parse_date(n.pattern, value_slice(args[0]), &days))
        return misfit(call, args, "a whole date");
    return of_days(call, days);
}

static value format_time(fn_call *call, const value *args) {
    notation n;
    if (!find_notation(call, args, &n)) return n.error;
    buffer text = buffer_in(call->scratch);
    if (!date_pattern_format_time(n.pattern, args[0].integer, &text))
        return value_error("the pattern asks for a date or a zone, which a time does not have");
    return value_from_buffer(TYPE_STRING, &text);
}

static value parse_time(fn_call *call, const value *args) {
    notation n;
    if (!find_notation(call, args, &n)) return n.error;
    int64_t ms_of_day;
    if (!date_pattern_parse_time(n.pattern, value_slice(args[0]), &ms_of_day))
        return misfit(call, args, "a time of day alone");
    return value_integer(TYPE_TIME, ms_of_day);
}

/* A TIMESTAMP wraps as Java's long does, and a DATE is cut towards the epoch. */
static value shift(const fn_call *call, value start, int64_t by_ms) {
    switch (start.kind) {
    case TYPE_DATE: return of_days(call, (start.integer * MS_PER_DAY + by_ms) / MS_PER_DAY);
    case TYPE_TIME: return value_integer(TYPE_TIME, floor_mod(start.integer + by_ms, MS_PER_DAY));
    default: return value_wrapped(TYPE_TIMESTAMP, (uint64_t)start.integer + (uint64_t)by_ms);
    }
}

/* The unit is at most a day and the count an INT, so their product is far from overflow. */
static value add_units(fn_call *call, const value *args) {
    return shift(call, args[2], args[0].integer * args[1].integer);
}

static value subtract_units(fn_call *call, const value *args) {
    return shift(call, args[2], -args[0].integer * args[1].integer);
}

static value convert_tz(fn_call *call, const value *args) {
    const time_zone *from, *to;
    value error;
    if (!find_zone(call, 0, value_slice(args[1]), &from, &error) ||
        !find_zone(call, 1, value_slice(args[2]), &to, &error))
        return error;
    int64_t at_ms = args[0].integer;
    return shift(call, args[0], time_zone_offset_ms(to, at_ms) - time_zone_offset_ms(from, at_ms));
}

const fn_def time_functions[] = {
    {"UNIX_TIMESTAMP() -> BIGINT", "The present time, in milliseconds since 1970.", .body = now,
     .flags = FN_VOLATILE},
    {"UNIX_TIMESTAMP(timestamp TIMESTAMP) -> BIGINT", "A timestamp as milliseconds since 1970.",
     .body = same_count},
    {"FROM_UNIXTIME(milliseconds BIGINT) -> TIMESTAMP",
     "The timestamp that many milliseconds, not seconds, after the start of 1970.",
     .body = same_count},
    {"UNIX_DATE() -> INT", "Today in the system's time zone, in days since 1970.", .body = today,
     .flags = FN_VOLATILE},
    {"UNIX_DATE(date DATE) -> INT", "A date as days since 1970.", .body = same_count},
    {"FROM_DAYS(days INT) -> DATE", "The date that many days after 1 January 1970.",
     .body = same_count},
    {"FORMAT_TIMESTAMP(timestamp TIMESTAMP, pattern STRING, [zone STRING]) -> STRING",
     "Writes a timestamp by a date pattern. The zone is GMT unless given.",
     .body = format_timestamp},
    {"PARSE_TIMESTAMP(text STRING, pattern STRING, [zone STRING]) -> TIMESTAMP",
     "Reads a timestamp by a date pattern. A zone in the text beats the one given, which is GMT "
     "if left out.",
     .body = parse_timestamp},
    {"TIMESTAMPTOSTRING(milliseconds BIGINT, pattern STRING, [zone STRING]) -> STRING",
     "FORMAT_TIMESTAMP for milliseconds since 1970. The zone is the system's unless given.",
     .body = timestamp_to_string},
    {"STRINGTOTIMESTAMP(text STRING, pattern STRING, [zone STRING]) -> BIGINT",
     "PARSE_TIMESTAMP giving milliseconds since 1970. The zone is the system's unless given.",
     .body = string_to_timestamp},
    {"FORMAT_DATE(date DATE, pattern STRING) -> STRING",
     "Writes a date by a pattern that has no time or zone.", .body = format_date},
    {"PARSE_DATE(text STRING, pattern STRING) -> DATE",
     "Reads a date leniently: fields out of range roll over, text at the end is ignored, and yy "
     "is from 80 years ago to 20 ahead. A time other than midnight is an error.",
     .body = parse_date, .flags = FN_VOLATILE},
    {"DATETOSTRING(days INT, pattern STRING) -> STRING", "FORMAT_DATE for days since 1970.",
     .body = format_date},
    {"STRINGTODATE(text STRING, pattern STRING) -> INT",
     "Reads a whole date by a date pattern, as days since 1970.", .body = string_to_date},
    {"FORMAT_TIME(time TIME, pattern STRING) -> STRING",
     "Writes a time of day by a pattern that has no date or zone.", .body = format_time},
    {"PARSE_TIME(text STRING, pattern STRING) -> TIME",
     "Reads a time of day by a pattern that has no date.", .body = parse_time},
    {"TIMESTAMPADD(unit UNIT, count INT, timestamp TIMESTAMP) -> TIMESTAMP",
     "Moves a timestamp forward by a number of units, from MILLISECONDS to DAYS.",
     .body = add_units},
    {"TIMESTAMPSUB(unit UNIT, count INT, timestamp TIMESTAMP) -> TIMESTAMP",
     "Moves a timestamp back by a number of units, from MILLISECONDS to DAYS.",
     .body = subtract_units},
    {"DATEADD(unit UNIT, count INT, date DATE) -> DATE",
     "Moves a date forward by a number of units. Part of a day is cut off towards 1970.",
     .body = add_units},
    {"DATESUB(unit UNIT, count INT, date DATE) -> DATE",
     "Moves a date back by a number of units. Part of a day is cut off towards 1970.",
     .body = subtract_units},
    {"TIMEADD(unit UNIT, count INT, time TIME) -> TIME",
     "Moves a time of day forward by a number of units, wrapping at midnight.", .body = add_units},
    {"TIMESUB(unit UNIT, count INT, time TIME) -> TIME",
     "Moves a time of day back by a number of units, wrapping at midnight.",
     .body = subtract_units},
    {"CONVERT_TZ(timestamp TIMESTAMP, from STRING, to STRING) -> TIMESTAMP",
     "Adds the difference between two zones' offsets, each taken at the timestamp read as UTC.",
     .body = convert_tz},
    {0},
};
