/* completion.h - What the word before the cursor could become. */
#pragma once

#include "cli/shell/shell.h"

typedef struct completions {
    slice typed;        /* The start of the word, which a choice replaces. */
    const char **words; /* In order, each once, and printable. */
    size_t count;
    slice shared; /* What they all start with. */
} completions;

/* `cursor` counts bytes of `text`. Names come from the server; if it does not answer, there are
 * just fewer choices. The result lives in `a`. */
oriel_status complete(shell *sh, slice text, size_t cursor, arena *a, completions *out,
                      oriel_error *err);

/* The choices in columns, for a screen of that width. */
void append_completions(buffer *out, const completions *found, size_t width);
