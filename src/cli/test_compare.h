/* test_compare.h - Holds the records that were written against those that were expected. */
#pragma once

#include "base/json.h"
#include "cli/test_difference.h"

/* Both are arrays of records that each have a topic. Order counts only within a topic. The first
 * difference is ORIEL_FAILED: `err` says where it is and `d` gets the two records. A topic that
 * `expected` never names gets a warning instead, unless no record at all is expected. */
oriel_status compare_records(const json *expected, const json *actual, arena *scratch,
                             difference *d, oriel_error *err);
