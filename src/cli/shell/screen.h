/* screen.h - Where the shell writes: results on standard output, remarks on standard error. */
#pragma once

#include <termios.h>

#include "cli/cli.h"
#include "cli/shell/signal_watch.h"
#include "format/row_writer.h"

typedef struct screen {
    signal_watch *signals;
    row_writer_options style; /* Less the width, which can change. */
    bool is_terminal;
    bool is_abandoned; /* Nobody reads any more, as after `| head`. That is no failure. */
} screen;

/* How rows are to be written just now. */
row_writer_options screen_style(const screen *s);
/* In lines; 0 if it is not known. */
size_t screen_height(void);

/* Writes all of `text` to standard output, and empties it. */
oriel_status screen_write(screen *s, buffer *text, oriel_error *err);

/* Prints a line, which may hold any bytes, to standard error. */
void screen_remark(text_style style, slice line);

/* Appends lines of any bytes, each made printable and put after `indent` spaces. */
void append_printable_lines(buffer *out, size_t indent, slice text);

/* A terminal that does not show what is typed. */
typedef struct muted_terminal {
    int fd;
    bool is_muted;
    struct termios before;
} muted_terminal;

muted_terminal terminal_mute(int fd);
void terminal_unmute(const muted_terminal *t);

/* Asks on the terminal, even if the standard streams lead elsewhere. */
oriel_status ask_password(signal_watch *signals, const char *user, buffer *password,
                          oriel_error *err);
