/* mask_functions.c - Functions that hide the characters of a text but keep its shape.
 *
 * ksqlDB masks UTF-16 units, so a character above U+FFFF counts as two of the class "other". */
#include <utf8proc.h>

#include "base/utf8.h"
#include "func/families.h"
#include "func/text_units.h"

/* In the order of the arguments. */
typedef enum mask_class {
    MASK_UPPER,
    MASK_LOWER,
    MASK_DIGIT,
    MASK_OTHER,
    MASK_CLASS_COUNT
} mask_class;

enum { NO_MASK = LAST_CODE_POINT + 1 };

/* What each class becomes in the units from `start` up to `end`, which may lie outside the text. */
typedef struct masking {
    uint32_t masks[MASK_CLASS_COUNT];
    int64_t start, end;
} masking;

static mask_class class_of(uint32_t code_point) {
    switch (utf8proc_category((int32_t)code_point)) {
    case UTF8PROC_CATEGORY_LU: return MASK_UPPER;
    case UTF8PROC_CATEGORY_LL: return MASK_LOWER;
    case UTF8PROC_CATEGORY_ND: return MASK_DIGIT;
    default: return MASK_OTHER;
    }
}

/* What the unit at `index` becomes, or else `unmasked`. */
static uint32_t mask_or(const masking *m, mask_class class, int64_t index, uint32_t unmasked) {
    bool is_masked = index >= m->start && index < m->end && m->masks[class] != NO_MASK;
    return is_masked ? m->masks[class] : unmasked;
}

static void append_pair(buffer *out, const masking *m, int64_t index, uint32_t code_point) {
    uint32_t high = mask_or(m, MASK_OTHER, index, NO_MASK);
    uint32_t low = mask_or(m, MASK_OTHER, index + 1, NO_MASK);
    if (high == NO_MASK && low == NO_MASK) {
        utf8_append(out, code_point);
        return;
    }
    utf8_append(out, high == NO_MASK ? HALF_A_PAIR : high);
    utf8_append(out, low == NO_MASK ? HALF_A_PAIR : low);
}

static bool read_masks(const value *given, masking *m) {
    for (size_t i = 0; i < MASK_CLASS_COUNT; i++) {
        m->masks[i] = NO_MASK;
        if (value_is_null(given[i])) continue;
        if (units_length(given[i]) != 1) return false;
        slice text = value_slice(given[i]);
        m->masks[i] = take_code_point(&text);
    }
    return true;
}

/* The masks, if the call has any, are its last arguments. */
static value mask_range(fn_call *call, const value *args, int64_t start, int64_t end) {
    masking m = {{'X', 'x', 'n', '-'}, start, end};
    size_t arg_count = call->binding->arg_count;
    if (arg_count > MASK_CLASS_COUNT && !read_masks(args + arg_count - MASK_CLASS_COUNT, &m))
        return value_error("a mask must be one character, or NULL");
    slice rest = value_slice(args[0]);
    buffer out = buffer_in(call->scratch);
    buffer_reserve(&out, rest.size);
    for (int64_t index = 0; rest.size && out.size <= VALUE_MAX_BYTES; index++) {
        uint32_t code_point = take_code_point(&rest);
        if (code_point > LAST_SINGLE_UNIT)
            append_pair(&out, &m, index++, code_point);
        else
            utf8_append(&out, mask_or(&m, class_of(code_point), index, code_point));
    }
    return value_from_buffer(TYPE_STRING, &out);
}

static value mask(fn_call *call, const value *args) {
    return value_is_null(args[0]) ? VALUE_NULL : mask_range(call, args, 0, INT64_MAX);
}

typedef enum side { LEFT, RIGHT } side;

/* Cuts the text where the count from the side `counted` ends, and masks the side `masked`. */
static value mask_side(fn_call *call, const value *args, side counted, side masked) {
    if (value_is_null(args[0]) || value_is_null(args[1])) return VALUE_NULL;
    int64_t count = args[1].integer;
    if (count < 0) return value_error("the count cannot be negative");
    int64_t cut = counted == LEFT ? count : (int64_t)units_length(args[0]) - count;
    return masked == LEFT ? mask_range(call, args, 0, cut) : mask_range(call, args, cut, INT64_MAX);
}

static value mask_left(fn_call *call, const value *args) {
    return mask_side(call, args, LEFT, LEFT);
}

static value mask_right(fn_call *call, const value *args) {
    return mask_side(call, args, RIGHT, RIGHT);
}

static value mask_keep_left(fn_call *call, const value *args) {
    return mask_side(call, args, LEFT, RIGHT);
}

static value mask_keep_right(fn_call *call, const value *args) {
    return mask_side(call, args, RIGHT, LEFT);
}

#define MASKS "[upper STRING, lower STRING, digit STRING, other STRING]"

const fn_def mask_functions[] = {
    {"MASK(text STRING, " MASKS ") -> STRING",
     "The text with X for each upper-case letter, x for each lower-case one, n for each digit and "
     "- for the rest, or with the masks given. A NULL mask leaves its class alone.",
     .body = mask, .flags = FN_SEES_NULL},
    {"MASK_LEFT(text STRING, count INT, " MASKS ") -> STRING",
     "As MASK, but only the first so many characters.", .body = mask_left, .flags = FN_SEES_NULL},
    {"MASK_RIGHT(text STRING, count INT, " MASKS ") -> STRING",
     "As MASK, but only the last so many characters.", .body = mask_right, .flags = FN_SEES_NULL},
    {"MASK_KEEP_LEFT(text STRING, count INT, " MASKS ") -> STRING",
     "As MASK, but keeps the first so many characters.", .body = mask_keep_left,
     .flags = FN_SEES_NULL},
    {"MASK_KEEP_RIGHT(text STRING, count INT, " MASKS ") -> STRING",
     "As MASK, but keeps the last so many characters.", .body = mask_keep_right,
     .flags = FN_SEES_NULL},
    {0},
};
