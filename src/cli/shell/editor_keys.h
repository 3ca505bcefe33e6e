/* editor_keys.h - What the editor's two files share. */
#pragma once

#include <histedit.h>

#include "cli/shell/editor.h"

#define KEY_CANCEL L'\003'

struct editor {
    shell *shell;
    FILE *terminal;
    EditLine *line;
    History *history;
    const char *history_path; /* NULL if there is no file. */
    bool is_cancelled;
    buffer choices;   /* That Tab is about to list. */
    int tab_distance; /* From the cursor to the end of the text, at that Tab. */
    arena scratch;
};

static inline editor *editor_of(EditLine *line) {
    void *e;
    el_wget(line, EL_CLIENTDATA, &e);
    return e;
}

/* As UTF-8, in the scratch arena. */
slice editor_text_between(editor *e, const wchar_t *start, const wchar_t *end);
/* Gives Ctrl-C as KEY_CANCEL. False at the end of input. */
bool editor_read_byte(editor *e, char *byte);

void editor_bind_keys(EditLine *line);
