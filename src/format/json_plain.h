/* json_plain.h - Reads a value that is as expected and needs no coercion, as nearly all are. */
#pragma once

#include "format/json_number.h"
#include "format/json_plan.h"
#include "format/lanes.h"

static ALWAYS_INLINE bool json_take_plain_number(const json_target *target,
                                                 json_expectation expected, json_cursor *c,
                                                 size_t row, cpu_features cpu) {
    json_number number;
    if (!json_take_number(c, cpu, &number)) return false;
    if (expected == EXPECT_UNWANTED) return target->passes_numbers;
    value *out = &target->column[row];
    if (expected == EXPECT_OTHER_NUMBER)
        return json_number_to_value(&number, target->number_type, out);
    return !number.has_exponent && json_number_to_integer(&number, target->number_type->kind, out);
}

/* The opening quote has been taken. */
static ALWAYS_INLINE bool json_take_plain_string(const json_target *target,
                                                 json_expectation expected, json_cursor *c,
                                                 size_t row, cpu_features cpu) {
    json_string string;
    if (UNLIKELY(!json_take_string(c, cpu, &string))) return false;
    if (expected == EXPECT_UNWANTED) return target->passes_anything;
    target->column[row] = value_string(string.raw);
    return !string.has_escapes;
}

/* Returns the end of the value that the lane stands at, or NULL if it is not plain. `expected` is
 * the target's, as a constant. */
static ALWAYS_INLINE const char *
json_read_plain(const json_target *target, json_expectation expected, lane l, cpu_features cpu) {
    json_cursor c = {.at = l.at};
    bool may_be_string = expected == EXPECT_STRING || expected == EXPECT_UNWANTED;
    if (may_be_string && *c.at == '"') {
        c.at++;
        return LIKELY(json_take_plain_string(target, expected, &c, l.row, cpu)) ? c.at : NULL;
    }
    if (expected == EXPECT_STRING) return NULL;
    return LIKELY(json_take_plain_number(target, expected, &c, l.row, cpu)) ? c.at : NULL;
}
