/* time_column.h - What the WITH clause says of a record's time. For use inside this folder. */
#pragma once

#include "plan/catalog.h"
#include "plan/properties.h"

/* Sets source->time from TIMESTAMP, TIMESTAMP_FORMAT and TIMESTAMP_UNIT, once the source has its
 * columns and formats. */
oriel_status time_column_read(source_def *source, const property *with, arena *a, oriel_error *err);

/* Whether the numbers in a time column are other than milliseconds. */
static inline bool time_column_is_scaled(const time_column *time) {
    return time->unit != TIME_UNIT_NONE && time->unit != TIME_UNIT_MILLISECONDS;
}
