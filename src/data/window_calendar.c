/* window_calendar.c - Converts between instants and the positions of a window calendar. */
#include "data/window_calendar.h"

#include "base/calendar.h"
#include "base/macros.h"

enum { MONTHS_PER_YEAR = 12, FIRST_YEAR = 1970 };

static int64_t local_ms_at(const time_zone *zone, int64_t time_ms) {
    return zone ? time_ms + time_zone_offset_ms(zone, time_ms) : time_ms;
}

/* A time that the clocks skip is reached at the instant of their jump. */
static int64_t first_instant_of(const time_zone *zone, int64_t local_ms) {
    if (!zone) return local_ms;
    int64_t reached_ms = time_zone_to_epoch_ms(zone, local_ms);
    int64_t not_yet_ms = reached_ms - (local_ms_at(zone, reached_ms) - local_ms) - 1;
    while (reached_ms - not_yet_ms > 1) {
        int64_t middle_ms = not_yet_ms + (reached_ms - not_yet_ms) / 2;
        if (local_ms_at(zone, middle_ms) >= local_ms)
            reached_ms = middle_ms;
        else
            not_yet_ms = middle_ms;
    }
    return reached_ms;
}

static int64_t start_of_month_ms(int64_t months) {
    civil_date first = {FIRST_YEAR + floor_div(months, MONTHS_PER_YEAR),
                        (int)floor_mod(months, MONTHS_PER_YEAR) + 1, 1};
    return days_from_civil(first) * MS_PER_DAY;
}

static int64_t instant_at(const window_calendar *c, int64_t position) {
    int64_t local_ms = c->counts_months ? start_of_month_ms(position + c->origin_months) : position;
    return first_instant_of(c->zone, local_ms + c->origin_ms);
}

/* The position that the clocks show. In a repeated hour they have been further already. */
static int64_t position_shown(const window_calendar *c, int64_t time_ms) {
    int64_t local_ms = local_ms_at(c->zone, time_ms) - c->origin_ms;
    if (!c->counts_months) return local_ms;
    civil_date date = civil_from_days(floor_div(local_ms, MS_PER_DAY));
    return (date.year - FIRST_YEAR) * MONTHS_PER_YEAR + date.month - 1 - c->origin_months;
}

/* The last position reached by then that is `shift` past a multiple of the advance. */
static int64_t last_step(const window_calendar *c, int64_t time_ms, int64_t shift) {
    int64_t position = position_shown(c, time_ms);
    position -= floor_mod(position - shift, c->advance);
    while (instant_at(c, position + c->advance) <= time_ms) position += c->advance;
    return position;
}

int64_t calendar_first_start_ms(const window_calendar *c, int64_t time_ms) {
    return instant_at(c, last_step(c, time_ms, c->size) - c->size + c->advance);
}

int64_t calendar_last_start_ms(const window_calendar *c, int64_t time_ms) {
    return instant_at(c, last_step(c, time_ms, 0));
}

int64_t calendar_next_start_ms(const window_calendar *c, int64_t start_ms) {
    return instant_at(c, last_step(c, start_ms, 0) + c->advance);
}

int64_t calendar_end_ms(const window_calendar *c, int64_t start_ms) {
    return instant_at(c, last_step(c, start_ms, 0) + c->size);
}

window_bounds calendar_pane(const window_calendar *c, int64_t time_ms) {
    int64_t start = last_step(c, time_ms, 0), end = last_step(c, time_ms, c->size);
    return (window_bounds){instant_at(c, MAX(start, end)),
                           instant_at(c, MIN(start, end) + c->advance)};
}
