/* date_pattern_format.c - Writes a moment by a compiled pattern. */
#include "base/date_pattern_steps.h"

#include <stdlib.h>

/* What is being written. */
typedef struct subject {
    moment at;
    field_set available;
    const time_zone *zone; /* With `epoch_ms`, only if FIELD_OFFSET is available. */
    int64_t epoch_ms;
} subject;

static void append_digits(buffer *out, int64_t number, digit_layout layout) {
    char digits[PATTERN_MAX_DIGITS];
    size_t count = 0;
    for (int64_t left = llabs(number); left > 0 || count < layout.least; left /= 10)
        digits[sizeof digits - ++count] = (char)('0' + left % 10);
    if (number < 0)
        buffer_append_char(out, '-');
    else if (layout.sign == SIGN_IF_WIDE && count > layout.least)
        buffer_append_char(out, '+');
    buffer_append(out, (slice){digits + sizeof digits - count, count});
}

static void append_fraction(buffer *out, int64_t nanosecond, digit_layout layout) {
    for (size_t i = layout.least; i < NANOSECOND_DIGITS; i++) nanosecond /= 10;
    append_digits(out, nanosecond, layout);
}

static void append_offset_part(buffer *out, char separator, int64_t number) {
    if (separator) buffer_append_char(out, separator);
    append_digits(out, number, (digit_layout){.least = 2});
}

static void append_signed_offset(buffer *out, int64_t offset_seconds, size_t hour_digits,
                                 offset_layout layout) {
    int64_t size = llabs(offset_seconds);
    buffer_append_char(out, offset_seconds < 0 ? '-' : '+');
    append_digits(out, size / 3600, (digit_layout){.least = hour_digits});
    if (layout.needs_minutes || size % 3600 != 0)
        append_offset_part(out, layout.separator, size / 60 % 60);
    if (size % 60 != 0) append_offset_part(out, layout.separator, size % 60);
}

static void append_offset(buffer *out, int64_t offset_seconds, offset_layout layout) {
    if (!layout.allows_seconds) offset_seconds -= offset_seconds % 60;
    if (offset_seconds == 0 && layout.is_zero_z)
        buffer_append_char(out, 'Z');
    else
        append_signed_offset(out, offset_seconds, 2, layout);
}

static void append_gmt_offset(buffer *out, int64_t offset_seconds, name_style style) {
    offset_layout layout = {.separator = ':', .needs_minutes = style == NAME_FULL};
    buffer_append_text(out, "GMT");
    if (offset_seconds != 0)
        append_signed_offset(out, offset_seconds, style == NAME_FULL ? 2 : 1, layout);
}

static void append_zone_name(buffer *out, const subject *s, name_style style) {
    const char *name = zone_name_at(s->zone, s->epoch_ms, style);
    if (name)
        buffer_append_text(out, name);
    else
        append_gmt_offset(out, s->at.offset_seconds, NAME_FULL);
}

static void append_field(buffer *out, const pattern_step *step, const subject *s) {
    int64_t number = date_field_value(&s->at, step->field);
    switch (step->kind) {
    case STEP_NUMBER: append_digits(out, number, step->digits); break;
    case STEP_SHORT_YEAR: append_digits(out, llabs(number) % 100, step->digits); break;
    case STEP_FRACTION: append_fraction(out, number, step->digits); break;
    case STEP_OFFSET: append_offset(out, number, step->offset); break;
    case STEP_GMT_OFFSET: append_gmt_offset(out, number, step->style); break;
    case STEP_ZONE_ID: buffer_append_text(out, time_zone_id(s->zone)); break;
    case STEP_ZONE_NAME: append_zone_name(out, s, step->style); break;
    default:
        buffer_append_text(out,
                           step->names->names[number - step->names->first].styles[step->style]);
    }
}

static bool append_steps(const date_pattern *pattern, const subject *s, buffer *out) {
    if (pattern->needs & ~s->available) return false;
    for (size_t i = 0; i < pattern->step_count; i++) {
        const pattern_step *step = &pattern->steps[i];
        switch (step->kind) {
        case STEP_LITERAL: buffer_append(out, step->literal); break;
        case STEP_OPEN:
            if (step->needs & ~s->available) i = step->close;
            break;
        case STEP_CLOSE: break;
        default: append_field(out, step, s);
        }
    }
    return true;
}

/* `ms` may reach outside the day. */
static moment moment_at(int64_t days, int64_t ms) {
    days += floor_div(ms, MS_PER_DAY);
    return (moment){.days = days,
                    .date = civil_from_days(days),
                    .ns_of_day = floor_mod(ms, MS_PER_DAY) * NS_PER_MS};
}

void date_pattern_format(const date_pattern *pattern, int64_t epoch_ms, const time_zone *zone,
                         buffer *out) {
    int64_t offset_ms = time_zone_offset_ms(zone, epoch_ms);
    subject s = {.available = ALL_FIELDS, .zone = zone, .epoch_ms = epoch_ms};
    s.at = moment_at(floor_div(epoch_ms, MS_PER_DAY), floor_mod(epoch_ms, MS_PER_DAY) + offset_ms);
    s.at.offset_seconds = offset_ms / MS_PER_SECOND;
    append_steps(pattern, &s, out);
}

bool date_pattern_format_date(const date_pattern *pattern, int64_t days, buffer *out) {
    return append_steps(pattern, &(subject){.at = moment_at(days, 0), .available = DATE_FIELDS},
                        out);
}

bool date_pattern_format_time(const date_pattern *pattern, int64_t ms_of_day, buffer *out) {
    subject s = {.at = moment_at(0, ms_of_day), .available = TIME_FIELDS};
    return append_steps(pattern, &s, out);
}
