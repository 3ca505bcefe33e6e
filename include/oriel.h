/* oriel.h - The public interface of Oriel. It can grow but never shrink. */
#ifndef ORIEL_H
#define ORIEL_H

#include <stdint.h>

#define ORIEL_VERSION "0.1.0"

typedef enum oriel_status {
    ORIEL_OK = 0,
    ORIEL_NOMEM = 1,       /* An allocation failed. */
    ORIEL_INVALID_SQL = 2, /* A statement was refused. */
    ORIEL_MISUSE = 3,      /* A wrong argument, option or order of calls. */
    ORIEL_BAD_DATA = 4,    /* Input that cannot be read. */
    ORIEL_IO = 5,          /* The system failed a read or a write. */
    ORIEL_FAILED = 6,      /* A query cannot go on, as when a DECIMAL sum overflows. */
    ORIEL_UNAVAILABLE = 7  /* A broker could not do it for now. */
} oriel_status;

/* Why a call failed. `line` and `column` count from 1 in the SQL text; line 0 means no place. */
typedef struct oriel_error {
    int32_t line, column;
    char message[504];
} oriel_error;

#endif
