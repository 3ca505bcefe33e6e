/* error.h - The one way to fail: return a status and fill the caller's oriel_error. */
#pragma once

#include "base/macros.h"
#include "oriel.h"

/* A place in SQL text. Both count from 1; the column counts characters, not bytes. */
typedef struct sql_pos {
    int32_t line, column;
} sql_pos;

#define NO_POS ((sql_pos){0, 0})

void error_set(oriel_error *err, sql_pos at, const char *format, ...) PRINTF_LIKE(3);
/* Adds to the end of the message that `err` holds. */
void error_append(oriel_error *err, const char *format, ...) PRINTF_LIKE(2);
/* Puts "<text>: " before the message that `err` holds. */
void error_prefix(oriel_error *err, const char *format, ...) PRINTF_LIKE(2);

/* These are macros so that a reader, human or analyser, sees which status comes back. */
#define fail(err, status, ...) (error_set(err, NO_POS, __VA_ARGS__), (status))
#define fail_sql(err, at, ...) (error_set(err, at, __VA_ARGS__), ORIEL_INVALID_SQL)
#define fail_nomem(err) fail(err, ORIEL_NOMEM, "out of memory")

/* Gives a failure that has no place yet the place `at`. Returns `status`. */
static inline oriel_status error_locate(oriel_status status, oriel_error *err, sql_pos at) {
    if (status != ORIEL_OK && err->line == 0) {
        err->line = at.line;
        err->column = at.column;
    }
    return status;
}

/* The same, in place of any other: for a failure in text that SQL only quotes. */
static inline oriel_status error_place(oriel_status status, oriel_error *err, sql_pos at) {
    if (status != ORIEL_OK) err->line = 0;
    return error_locate(status, err, at);
}

#define TRY(call)                              \
    do {                                       \
        oriel_status tried_ = (call);          \
        if (tried_ != ORIEL_OK) return tried_; \
    } while (0)
