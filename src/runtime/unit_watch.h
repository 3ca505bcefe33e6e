/* unit_watch.h - Warns of a file whose times are read as milliseconds but look like another unit.
 *
 * It never stops a run, since a time in 1970 or in the year 9999 may be meant. */
#pragma once

#include "runtime/topology.h"

/* Looks at the rows that a reader has decoded from a file. It warns once for each reader, and
 * keeps the warning for engine_unit_warning. */
oriel_status unit_watch_rows(engine *e, reader *r, const decoded *in, const round_origin *origin,
                             oriel_error *err);

/* Looks at the first value of each other TIMESTAMP or DATE column, given the rows' `texts`. */
void unit_watch_other_columns(engine *e, const reader *r, const batch *rows, const slice *texts,
                              const round_origin *origin);
