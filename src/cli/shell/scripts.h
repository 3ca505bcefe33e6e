/* scripts.h - Runs statements one by one, up to the first that fails. These print their own errors,
 * and their status only gives the exit code. */
#pragma once

#include "cli/shell/shell.h"

/* `name` is for messages; NULL for what was typed at the prompt. */
oriel_status shell_run_text(shell *sh, const char *name, slice text);
/* "-" is standard input. Each statement runs as soon as it has come. */
oriel_status shell_run_file(shell *sh, const char *path);
