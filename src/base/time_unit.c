/* time_unit.c - Converts between units by moving the decimal point, so that nothing is rounded on
 * the way. */
#include "base/time_unit.h"

#include <inttypes.h>

#include "base/calendar.h"
#include "base/number.h"
#include "base/text.h"

static const struct {
    const char *name, *singular;
    int exponent; /* One of them is ten to this power of milliseconds. */
} units[] = {
    [TIME_UNIT_NONE] = {"none", "none", 0},
    [TIME_UNIT_SECONDS] = {"SECONDS", "SECOND", 3},
    [TIME_UNIT_MILLISECONDS] = {"MILLISECONDS", "MILLISECOND", 0},
    [TIME_UNIT_MICROSECONDS] = {"MICROSECONDS", "MICROSECOND", -3},
    [TIME_UNIT_NANOSECONDS] = {"NANOSECONDS", "NANOSECOND", -6},
};

const char *time_unit_name(time_unit unit) {
    return units[unit].name;
}

time_unit time_unit_find(slice name) {
    for (time_unit unit = TIME_UNIT_SECONDS; unit <= TIME_UNIT_NANOSECONDS; unit++)
        if (text_is(name, units[unit].name) || text_is(name, units[unit].singular)) return unit;
    return TIME_UNIT_NONE;
}

bool time_unit_count_to_ms(time_unit unit, int64_t count, int64_t *ms) {
    int exponent = units[unit].exponent;
    if (exponent >= 0) return !__builtin_mul_overflow(count, powers_of_ten[exponent], ms);
    *ms = floor_div(count, powers_of_ten[-exponent]);
    return true;
}

static int digit_at(const numeral *n, size_t place) {
    bool is_whole = place < n->whole.size;
    return (is_whole ? n->whole.data[place] : n->fraction.data[place - n->whole.size]) - '0';
}

static bool push_digit(int64_t *number, int digit) {
    return !__builtin_mul_overflow(*number, 10, number) &&
           !__builtin_add_overflow(*number, digit, number);
}

bool time_unit_text_to_ms(time_unit unit, slice text, int64_t *ms) {
    numeral n;
    if (!parse_numeral(text, &n)) return false;
    int64_t digit_count = (int64_t)(n.whole.size + n.fraction.size);
    int64_t point = (int64_t)n.whole.size + n.exponent + units[unit].exponent;
    int64_t magnitude = 0;
    bool has_remainder = false;
    for (int64_t place = 0; place < digit_count; place++) {
        int digit = digit_at(&n, (size_t)place);
        if (place >= point)
            has_remainder |= digit != 0;
        else if (!push_digit(&magnitude, digit))
            return false;
    }
    for (int64_t place = digit_count; place < point && magnitude != 0; place++)
        if (!push_digit(&magnitude, 0)) return false;
    *ms = n.is_negative ? -magnitude - has_remainder : magnitude;
    return true;
}

void time_unit_append(buffer *out, time_unit unit, int64_t ms) {
    if (unit != TIME_UNIT_SECONDS) {
        append_int64(out, ms);
        if (ms != 0) buffer_repeat(out, '0', (size_t)-units[unit].exponent);
        return;
    }
    uint64_t magnitude = int64_magnitude(ms), fraction = magnitude % MS_PER_SECOND;
    buffer_printf(out, "%s%" PRIu64, ms < 0 ? "-" : "", magnitude / MS_PER_SECOND);
    if (fraction) buffer_printf(out, ".%03" PRIu64, fraction);
}
