/* date_pattern_steps.h - A compiled date pattern, for the files that make and run one. */
#pragma once

#include "base/date_fields.h"
#include "base/date_names.h"
#include "base/date_pattern.h"

enum {
    PATTERN_MAX_DEPTH = 16, /* Of brackets. */
    PATTERN_MAX_DIGITS = 19,
    SHORT_YEAR_BASE = 2000,
};

typedef enum step_kind {
    STEP_LITERAL,
    STEP_NUMBER,
    STEP_SHORT_YEAR, /* The last two digits. */
    STEP_FRACTION,   /* The leading digits of the nanosecond. */
    STEP_NAME,
    STEP_OFFSET,     /* +01:00 */
    STEP_GMT_OFFSET, /* GMT+1, or in NAME_FULL GMT+01:00 */
    STEP_ZONE_ID,
    STEP_ZONE_NAME,
    STEP_OPEN, /* The steps up to the matching STEP_CLOSE are optional. */
    STEP_CLOSE,
} step_kind;

typedef enum sign_style {
    SIGN_NEVER,
    SIGN_IF_NEGATIVE,
    SIGN_IF_WIDE, /* Also a + on a number with more digits than the least. */
} sign_style;

typedef struct digit_layout {
    size_t least, most;
    size_t reserved; /* For the numbers of fixed width that follow directly, as in yyyyMMdd. */
    sign_style sign;
} digit_layout;

typedef struct offset_layout {
    char separator; /* NUL for none. */
    bool needs_minutes, allows_seconds, is_zero_z;
} offset_layout;

typedef struct pattern_step {
    step_kind kind;
    date_field field;
    union {
        slice literal;
        digit_layout digits;
        offset_layout offset;
        struct {
            const name_list *names;
            name_style style;
        };
        struct {
            size_t close;    /* The index of the matching step. */
            field_set needs; /* What the steps between show, leaving out inner brackets. */
        };
    };
} pattern_step;

struct date_pattern {
    pattern_step *steps;
    size_t step_count;
    field_set needs; /* What the steps outside brackets show. A zone counts as FIELD_OFFSET. */
};
