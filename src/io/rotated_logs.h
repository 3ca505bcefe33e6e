/* rotated_logs.h - The files that a log has been rotated into. */
#pragma once

#include "base/arena.h"

/* Lists, oldest first, the files that are named as `path` with a number, a date or ".old" after it,
 * and perhaps then .gz or .zst. The list lives in `a`. */
oriel_status rotated_logs_list(const char *path, arena *a, const char ***paths, size_t *count,
                               oriel_error *err);
