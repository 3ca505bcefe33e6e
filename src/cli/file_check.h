/* file_check.h - Looks at every file of a run before any of them is opened. */
#pragma once

#include "cli/bindings.h"

/* Fails with ORIEL_IO if an input cannot be read or an output cannot be written, and with
 * ORIEL_MISUSE if an output is also an input, a script, the settings or another output, or if
 * --data-dir could not go back in an input. Changes nothing. */
oriel_status check_files(const script *s, const bindings *b, oriel_error *err);
