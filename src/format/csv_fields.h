/* csv_fields.h - Cuts one CSV record into its fields, as Apache Commons CSV does for ksqlDB.
 *
 * A quote is special only at the start of a field. There it runs to the next quote that is not
 * doubled, and only white space may follow. Outside quotes, a line break ends the record. */
#pragma once

#include "base/buffer.h"

typedef struct csv_cursor {
    slice rest; /* Once the record has ended: its line break and whatever follows. */
    char delimiter;
    bool is_padded; /* Spaces around a field are no part of it. */
    bool has_ended;
    arena *arena; /* For fields that hold doubled quotes. */
} csv_cursor;

typedef struct csv_field {
    slice text;
    bool is_quoted;
} csv_field;

/* Takes the next field of a record that has not ended. Returns what is wrong with it, or NULL. */
const char *csv_take_field(csv_cursor *c, csv_field *out);
