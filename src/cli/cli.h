/* cli.h - What every command shares: exit codes, reading a file, and speaking on standard error. */
#pragma once

#include "base/buffer.h"

enum {
    EXIT_CODE_OK = 0,
    EXIT_CODE_FAILED = 1,
    EXIT_CODE_USAGE = 2, /* Invalid SQL as well. */
    EXIT_CODE_BAD_DATA = 3,
};

int exit_code_of(oriel_status status);

/* Whether a path is "-", which stands for standard input or standard output. */
static inline bool is_standard_stream(const char *path) {
    return strcmp(path, "-") == 0;
}

/* Fills the empty `out` with all of a file, less a UTF-8 byte order mark. "-" is standard
 * input. */
oriel_status read_whole_file(const char *path, buffer *out, oriel_error *err);

/* Prints a command's whole answer, such as its help, to standard output. Returns the exit code. */
int print_answer(const char *text);

/* Whether `fd` is a terminal that can move its cursor. */
bool is_smart_terminal(int fd);
/* Whether it is, and NO_COLOR does not object. */
bool wants_colour(int fd);
/* In columns; 0 if it is not known. */
size_t terminal_width(int fd);

typedef enum text_style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_RED,
    STYLE_GREEN,
    STYLE_YELLOW,
    STYLE_BLUE
} text_style;

/* Appends `text` as it is, in that style if `colour` is set. */
void append_styled(buffer *out, bool colour, text_style style, const char *text);

/* Appends any bytes so that they cannot steer a terminal or break the line: control characters
 * and invalid UTF-8 become escapes such as \n and \x1b. Returns how many columns they fill. */
size_t append_printable(buffer *out, slice text);

/* Writes `text` to standard error in one piece, and releases it. */
void print_and_release(buffer *text);

/* SQL that a message can point into. */
typedef struct sql_file {
    const char *name; /* NULL for what was typed at a prompt. */
    slice text;
} sql_file;

typedef enum severity { SEVERITY_ERROR, SEVERITY_WARNING } severity;

/* Prints a message, which may hold any bytes, to standard error. Given a file and a place in it,
 * shows them too, with the line and a caret. `file` may be NULL. */
void print_diagnostic(severity level, const sql_file *file, sql_pos at, const char *message);

/* Prints `err` as an error unless `status` is ORIEL_OK. Returns the exit code either way. */
int report_status(oriel_status status, const sql_file *file, const oriel_error *err);
