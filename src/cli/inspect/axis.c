/* axis.c - Tries ever longer steps until the labels fit. Ticks lie where tumbling windows of the
 * step would start, so they follow the local clock and calendar. */
#include "cli/inspect/axis.h"

#include "cli/inspect/spans.h"

#define WEEK_MS DAYS(7)
#define FIRST_MONDAY_MS DAYS(4)
#define MONTH_MS DAYS(30)
#define YEAR_MS (12 * MONTH_MS)
#define LONGEST_STEP_MS (100000000 * YEAR_MS)

enum { LABEL_GAP_COLUMNS = 2 };

/* Between a second and a year. Beyond those, steps are 1, 2 or 5 times a power of ten. */
static const int64_t clock_steps_ms[] = {
    SECONDS(2),   SECONDS(5),   SECONDS(10),  SECONDS(15), SECONDS(30), MINUTES(1), MINUTES(2),
    MINUTES(5),   MINUTES(10),  MINUTES(15),  MINUTES(30), HOURS(1),    HOURS(2),   HOURS(3),
    HOURS(6),     HOURS(12),    DAYS(1),      DAYS(2),     DAYS(7),     DAYS(14),   MONTH_MS,
    2 * MONTH_MS, 3 * MONTH_MS, 6 * MONTH_MS, YEAR_MS,
};

static int64_t next_decimal_step(int64_t step) {
    int64_t power = 1;
    while (step / power >= 10) power *= 10;
    return step / power == 2 ? 5 * power : 2 * step;
}

static int64_t next_step_ms(const time_labels *labels, int64_t step_ms) {
    if (labels->are_numbers || step_ms < MS_PER_SECOND) return next_decimal_step(step_ms);
    for (size_t i = 0; i < LENGTH(clock_steps_ms); i++)
        if (clock_steps_ms[i] > step_ms) return clock_steps_ms[i];
    return next_decimal_step(step_ms / YEAR_MS) * YEAR_MS;
}

static window_calendar calendar_of(const axis *x, const time_labels *labels) {
    window_calendar c = {.counts_months = !labels->are_numbers && x->step_ms >= MONTH_MS};
    c.size = c.advance = c.counts_months ? x->step_ms / MONTH_MS : x->step_ms;
    if (x->step_ms > MS_PER_HOUR)
        c.zone = labels->zone;
    else
        c.origin_ms = -time_zone_offset_ms(labels->zone, x->range.start_ms);
    if (!c.counts_months && x->step_ms % WEEK_MS == 0) c.origin_ms = FIRST_MONDAY_MS;
    return c;
}

/* Returns the columns of the longest label. */
static size_t place_ticks(axis *x, const time_labels *labels, arena *a) {
    window_calendar c = calendar_of(x, labels);
    size_t widest = 0;
    int64_t time_ms = calendar_next_start_ms(&c, x->range.start_ms - 1);
    for (x->tick_count = 0; time_ms <= x->range.end_ms && x->tick_count < MOST_TICKS;) {
        buffer label = buffer_in(a);
        append_tick_label(&label, labels, time_ms, time_precision_ms(x->step_ms));
        widest = MAX(widest, label.size);
        x->ticks[x->tick_count++] = (tick){time_ms, buffer_text(&label)};
        time_ms = calendar_next_start_ms(&c, time_ms);
    }
    return widest;
}

static bool fits_grid(int64_t step_ms, int64_t grid_ms) {
    return step_ms % grid_ms == 0 || grid_ms % step_ms == 0;
}

static bool is_outdone(const axis *x, const time_labels *labels, int64_t grid_ms) {
    int64_t next_ms = next_step_ms(labels, x->step_ms);
    return grid_ms && !fits_grid(x->step_ms, grid_ms) && fits_grid(next_ms, grid_ms) &&
           next_ms <= (x->range.end_ms - x->range.start_ms) / 2;
}

axis axis_over(window_bounds range, const time_labels *labels, int64_t grid_ms, size_t columns,
               arena *a) {
    axis x = {.range = range, .step_ms = 1};
    int64_t span_ms = range.end_ms - range.start_ms;
    for (; x.step_ms < LONGEST_STEP_MS; x.step_ms = next_step_ms(labels, x.step_ms)) {
        if (span_ms / x.step_ms >= MOST_TICKS || is_outdone(&x, labels, grid_ms)) continue;
        double step_columns = (double)columns * (double)x.step_ms / (double)span_ms;
        size_t widest = place_ticks(&x, labels, a);
        if (x.tick_count <= 1 || step_columns >= (double)(widest + LABEL_GAP_COLUMNS)) break;
    }
    return x;
}
