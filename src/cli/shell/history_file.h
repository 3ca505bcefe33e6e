/* history_file.h - The statements of earlier shells, in $XDG_STATE_HOME/oriel/history. */
#pragma once

#include "base/buffer.h"

enum { HISTORY_ENTRIES = 1000 };

/* Makes the directory, and gives the path in `a`; or NULL if the user has no home. */
oriel_status history_file_prepare(arena *a, const char **path, oriel_error *err);

/* Hands over the entries, oldest first. A file that has grown long loses its oldest. */
oriel_status history_file_load(const char *path, void (*take)(void *context, const char *entry),
                               void *context, oriel_error *err);
/* Leaves out an entry that holds a secret. */
oriel_status history_file_append(const char *path, slice entry, oriel_error *err);
