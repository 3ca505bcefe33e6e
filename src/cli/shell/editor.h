/* editor.h - The prompt: reads standard input and draws on standard error, both a terminal. */
#pragma once

#include "cli/shell/shell.h"

typedef struct editor editor;

/* Makes the C library read UTF-8, for all threads; so call it before any starts. */
void editor_choose_locale(void);

/* Free it whatever the status. */
oriel_status editor_new(shell *sh, editor **out, oriel_error *err);
void editor_free(editor *e); /* Accepts NULL. */

/* Reads whole statements, and adds them to the history. After Ctrl-C the text is empty, and at the
 * end of input its `data` is NULL. It lasts until the next call. */
oriel_status editor_read(editor *e, slice *text, oriel_error *err);
