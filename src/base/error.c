/* error.c - Fills an oriel_error without allocating. A long message is cut between characters. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

static void append(oriel_error *err, const char *format, va_list args) {
    size_t used = strlen(err->message);
    size_t room = sizeof err->message - used;
    if ((size_t)vsnprintf(err->message + used, room, format, args) >= room)
        err->message[utf8_cut(slice_of(err->message), sizeof err->message - 2).size] = '\0';
}

void error_set(oriel_error *err, sql_pos at, const char *format, ...) {
    err->line = at.line;
    err->column = at.column;
    err->message[0] = '\0';
    va_list args;
    va_start(args, format);
    append(err, format, args);
    va_end(args);
}

void error_append(oriel_error *err, const char *format, ...) {
    va_list args;
    va_start(args, format);
    append(err, format, args);
    va_end(args);
}

void error_prefix(oriel_error *err, const char *format, ...) {
    oriel_error cause = *err;
    err->message[0] = '\0';
    va_list args;
    va_start(args, format);
    append(err, format, args);
    va_end(args);
    error_append(err, ": %s", cause.message);
}
