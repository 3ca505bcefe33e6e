/* queries.h - The statements that go to /query, whose replies come a line at a time. Ctrl-C is the
 * normal end of a push query and of PRINT. */
#pragma once

#include "cli/shell/shell.h"

oriel_status run_select(turn *t, oriel_error *err);
oriel_status run_print(turn *t, oriel_error *err);
