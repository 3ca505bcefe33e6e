/* unit_watch.h - Warns of a file whose times are read as milliseconds but look like another unit.
 *
 * It never stops a run, since a time in 1970 or in the year 9999 may be meant. */
#pragma once

#include "runtime/topology.h"

/* Looks at the rows that a reader has decoded from a file. It warns once for each reader, and
 * keeps the warning for engine_unit_warning. */
oriel_status unit_watch_rows(engine *e, reader *r, const decoded *in, const round_origin *origin,
                             oriel_error *err);
