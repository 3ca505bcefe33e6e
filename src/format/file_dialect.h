/* file_dialect.h - How one file writes its records, whatever columns they are read into. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* How text is cut into records. */
typedef enum file_framing {
    FRAME_LINES,
    FRAME_CSV,         /* Lines, but a quoted field may hold line breaks. */
    FRAME_JSON_VALUES, /* One after another, on any lines. */
    FRAME_JSON_ARRAY,  /* The same, between brackets. */
} file_framing;

/* What a file shows of the mark between a number's whole part and its fraction. */
typedef enum decimal_mark {
    MARK_LIKELY_POINT, /* Nothing. 1.234 is taken to have a fraction, and 1,234 is in doubt. */
    MARK_UNKNOWN,      /* Nothing, and semicolons hint at a comma. Both are in doubt. */
    MARK_POINT,
    MARK_COMMA,
} decimal_mark;

static inline bool mark_is_point(decimal_mark mark) {
    return mark == MARK_POINT || mark == MARK_LIKELY_POINT;
}

/* What the user says of a CSV file's header, which is otherwise looked for. */
typedef struct stated_header {
    bool is_stated;
    size_t line; /* From 1, or 0 if there is none. */
} stated_header;

/* All but `framing` and `mark` is for CSV. A zeroed dialect is one of plain lines. */
typedef struct file_dialect {
    file_framing framing;
    char delimiter;
    bool has_header;
    bool is_padded;     /* Spaces around a field are no part of it. */
    bool quotes_all;    /* So quotes do not tell text from NULL. */
    size_t field_count; /* Of a record, without any of the next. */
    size_t spare_count; /* Of the empty fields that may trail a record. */
    decimal_mark mark;
} file_dialect;

/* Whether `count` fields, all empty after `used_count`, make a record of `expected`. */
static inline bool dialect_takes_fields(const file_dialect *d, size_t expected, size_t count,
                                        size_t used_count) {
    return count >= expected && count <= expected + d->spare_count && used_count <= expected;
}
