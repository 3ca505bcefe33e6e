/* date_pattern.h - Java's date patterns, such as yyyy-MM-dd'T'HH:mm:ssX. */
#pragma once

#include "base/buffer.h"
#include "base/time_zone.h"

/* Immutable once compiled, so threads may share it. */
typedef struct date_pattern date_pattern;

/* The pattern lives in `a`. A malformed one is ORIEL_INVALID_SQL. */
oriel_status date_pattern_compile(arena *a, slice text, const date_pattern **out, oriel_error *err);

void date_pattern_format(const date_pattern *pattern, int64_t epoch_ms, const time_zone *zone,
                         buffer *out);

/* False unless all of `text` fits. A zone in the text beats `zone`. */
bool date_pattern_parse(const date_pattern *pattern, slice text, const time_zone *zone,
                        int64_t *epoch_ms);

/* For a date or a time alone. False if the pattern, outside brackets, asks for anything more. */
bool date_pattern_format_date(const date_pattern *pattern, int64_t days, buffer *out);
bool date_pattern_format_time(const date_pattern *pattern, int64_t ms_of_day, buffer *out);

/* False unless all of `text` fits and gives a whole date. */
bool date_pattern_parse_date(const date_pattern *pattern, slice text, int64_t *days);
/* False unless all of `text` fits, and gives the hour of the day and no part of a date. */
bool date_pattern_parse_time(const date_pattern *pattern, slice text, int64_t *ms_of_day);
