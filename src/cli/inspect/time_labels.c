/* time_labels.c - Leaves out of a time whatever the picture's heading has said, and zeros. */
#include "cli/inspect/time_labels.h"

#include "base/calendar.h"
#include "base/date_names.h"
#include "base/number.h"

#define LONGEST_CLOCK_CHANGE_MS (2 * MS_PER_HOUR)

static int64_t local_ms(const time_labels *labels, int64_t time_ms) {
    return time_ms + time_zone_offset_ms(labels->zone, time_ms);
}

static int64_t local_day(const time_labels *labels, int64_t time_ms) {
    return floor_div(local_ms(labels, time_ms), MS_PER_DAY);
}

time_labels time_labels_for(int64_t earliest_ms, int64_t latest_ms, const time_zone *zone) {
    time_labels labels = {.are_numbers = !zone && latest_ms < MS_PER_DAY,
                          .zone = zone ? zone : time_zone_utc()};
    labels.home_day = local_day(&labels, earliest_ms);
    labels.spans_days = local_day(&labels, latest_ms) != labels.home_day;
    return labels;
}

static void append_iso_date(buffer *out, int64_t day) {
    char text[TIME_TEXT_BYTES];
    buffer_append(out, slice_between(text, write_iso_date(text, day)));
}

void append_time_convention(buffer *out, const time_labels *labels) {
    if (labels->are_numbers) {
        buffer_append_text(out, "Times are in milliseconds.");
        return;
    }
    buffer_printf(out, "Times are in %s, %s ", time_zone_id(labels->zone),
                  labels->spans_days ? "from" : "on");
    append_iso_date(out, labels->home_day);
    buffer_append_char(out, '.');
}

int64_t time_precision_ms(int64_t time_ms) {
    if (time_ms % MS_PER_MINUTE == 0) return MS_PER_MINUTE;
    return time_ms % MS_PER_SECOND == 0 ? MS_PER_SECOND : 1;
}

static void append_date(buffer *out, const time_labels *labels, int64_t day) {
    civil_date date = civil_from_days(day);
    const char *month = month_names.names[date.month - month_names.first].styles[NAME_SHORT];
    if (date.year == civil_from_days(labels->home_day).year)
        buffer_printf(out, "%s %d", month, date.day);
    else
        append_iso_date(out, day);
}

static void append_digits(buffer *out, int64_t local_time_ms, int64_t precision_ms) {
    char text[TIME_TEXT_BYTES];
    slice shown = slice_between(text, write_iso_time(text, local_time_ms));
    precision_ms = MIN(precision_ms, time_precision_ms(local_time_ms));
    if (precision_ms >= MS_PER_SECOND) shown.size -= strlen(".000");
    if (precision_ms >= MS_PER_MINUTE) shown.size -= strlen(":00");
    buffer_append(out, shown);
}

static bool is_near_repeated_hour(const time_labels *labels, int64_t time_ms) {
    return time_zone_offset_ms(labels->zone, time_ms - LONGEST_CLOCK_CHANGE_MS) >
           time_zone_offset_ms(labels->zone, time_ms + LONGEST_CLOCK_CHANGE_MS);
}

/* Where clocks go back, only the name of the zone's time tells two instants apart. */
static void append_clock(buffer *out, const time_labels *labels, int64_t time_ms,
                         int64_t precision_ms) {
    append_digits(out, local_ms(labels, time_ms), precision_ms);
    if (is_near_repeated_hour(labels, time_ms))
        buffer_printf(out, " %s", time_zone_abbreviation(labels->zone, time_ms));
}

static bool needs_date(const time_labels *labels, int64_t time_ms) {
    return labels->spans_days || local_day(labels, time_ms) != labels->home_day;
}

void append_time_to(buffer *out, const time_labels *labels, int64_t time_ms, int64_t precision_ms) {
    if (labels->are_numbers) {
        append_int64(out, time_ms);
        return;
    }
    if (needs_date(labels, time_ms)) {
        append_date(out, labels, local_day(labels, time_ms));
        buffer_append_char(out, ' ');
    }
    append_clock(out, labels, time_ms, precision_ms);
}

void append_time(buffer *out, const time_labels *labels, int64_t time_ms) {
    append_time_to(out, labels, time_ms, MS_PER_MINUTE);
}

void append_bounds(buffer *out, const time_labels *labels, window_bounds bounds) {
    bool is_one_day = local_day(labels, bounds.start_ms) == local_day(labels, bounds.end_ms);
    time_labels dated = *labels;
    dated.spans_days |= !is_one_day;
    append_time(out, &dated, bounds.start_ms);
    if (labels->are_numbers) {
        buffer_append_text(out, bounds.start_ms < 0 ? " to " : "-");
        append_int64(out, bounds.end_ms);
    } else if (is_one_day) {
        buffer_append_char(out, '-');
        append_clock(out, labels, bounds.end_ms, MS_PER_MINUTE);
    } else {
        buffer_append_text(out, " to ");
        append_time(out, &dated, bounds.end_ms);
    }
}

void append_tick_label(buffer *out, const time_labels *labels, int64_t time_ms,
                       int64_t precision_ms) {
    int64_t day = local_day(labels, time_ms);
    if (labels->are_numbers)
        append_int64(out, time_ms);
    else if (day != local_day(labels, time_ms - 1))
        append_date(out, labels, day);
    else
        append_digits(out, local_ms(labels, time_ms), precision_ms);
}

static bool has_offset(const char *iso_text) {
    const char *time_of_day = strpbrk(iso_text, "Tt ");
    return time_of_day && strpbrk(time_of_day, "Zz+-");
}

bool parse_time_option(const char *text, const time_zone *zone, int64_t *time_ms) {
    if (parse_int64(slice_of(text), time_ms)) return true;
    if (!parse_iso_timestamp(slice_of(text), time_ms)) return false;
    if (int64_magnitude(*time_ms) > CALENDAR_MAX_MS) return false;
    if (zone && !has_offset(text)) *time_ms = time_zone_to_epoch_ms(zone, *time_ms);
    return true;
}

void append_time_option(buffer *out, const time_labels *labels, int64_t time_ms) {
    bool is_repeat = time_zone_to_epoch_ms(labels->zone, local_ms(labels, time_ms)) != time_ms;
    if (labels->are_numbers || is_repeat) {
        append_int64(out, time_ms);
        return;
    }
    append_iso_date(out, local_day(labels, time_ms));
    buffer_append_char(out, 'T');
    append_digits(out, local_ms(labels, time_ms), MS_PER_MINUTE);
}
