/* lenient_date.h - Reading a date as Java's older SimpleDateFormat does, which PARSE_DATE uses. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/slice.h"

/* Fields out of range roll over, widths are free, and text after the last field is ignored. The
 * zone is UTC unless the text has one. A year of two digits is the one from 80 years before
 * `now_ms` to 20 after. A malformed pattern is ORIEL_INVALID_SQL, and text that does not fit it
 * ORIEL_BAD_DATA. */
oriel_status lenient_date_parse(slice pattern, slice text, int64_t now_ms, int64_t *epoch_ms,
                                oriel_error *err);
