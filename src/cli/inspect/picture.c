/* picture.c - Puts a trace's records and windows in one order, and chooses the stretch to show. */
#include "cli/inspect/picture.h"

#include "base/calendar.h"

symbol symbol_of(const traced_record *r) {
    if (r->is_late) return SYMBOL_LATE;
    bool is_behind = r->arrival.time_ms < r->arrival.stream_time_ms;
    if (r->side == SIDE_RIGHT) return is_behind ? SYMBOL_RIGHT_BEHIND : SYMBOL_RIGHT_RECORD;
    return is_behind ? SYMBOL_BEHIND : SYMBOL_RECORD;
}

static bar bar_of(const subject *s, window_bounds bounds, int64_t closing_ms) {
    int64_t gap_start_ms = bounds.end_ms + !window_has_grid(s->kind);
    return (bar){bounds.start_ms, gap_start_ms, closing_ms - s->grace_ms, closing_ms};
}

static bool has_own_bar(const subject *s, const traced_record *r) {
    bool is_in_grace =
        window_has_grid(s->kind) && r->arrival.stream_time_ms >= r->last_chance.end_ms;
    return r->is_late || is_in_grace || !s->window;
}

static picture_row record_row(const picture *p, const traced_record *r, int64_t precision_ms) {
    const subject *s = p->trace->inspection->subject;
    buffer time = buffer_in(p->arena), note = buffer_in(p->arena);
    append_time_to(&time, &p->labels, r->arrival.time_ms, precision_ms);
    append_record_note(&note, p, r);
    return (picture_row){.record = r,
                         .name = keep_end(p->arena, r->arrival.name, LONGEST_NAME_COLUMNS),
                         .key = keep_start(p->arena, r->arrival.key, LONGEST_KEY_COLUMNS),
                         .time = buffer_text(&time),
                         .note = printable(p->arena, buffer_slice(&note)),
                         .has_bar = has_own_bar(s, r),
                         .bar = bar_of(s, r->last_chance, r->closing_ms),
                         .has_clock = r->arrival.stream_time_ms != INT64_MAX,
                         .stream_time_ms = r->arrival.stream_time_ms};
}

static picture_row window_row(const picture *p, const traced_window *w) {
    const subject *s = p->trace->inspection->subject;
    buffer bounds = buffer_in(p->arena), note = buffer_in(p->arena);
    append_bounds(&bounds, &p->labels, w->bounds);
    append_window_note(&note, p, w);
    return (picture_row){.window = w,
                         .name = s->kind == WINDOW_SESSION ? "session" : "window",
                         .key = keep_start(p->arena, w->first->arrival.key, LONGEST_KEY_COLUMNS),
                         .time = buffer_text(&bounds),
                         .note = printable(p->arena, buffer_slice(&note)),
                         .has_bar = true,
                         .bar = bar_of(s, w->bounds, w->closing_ms),
                         .has_clock = w->is_closed && w->closer.stream_time_ms != INT64_MAX,
                         .stream_time_ms = w->closer.stream_time_ms};
}

/* For what closed a window without being a traced record. */
static picture_row closer_row(const picture *p, const moment *closer) {
    buffer time = buffer_in(p->arena), note = buffer_in(p->arena);
    if (closer->key) append_time(&time, &p->labels, closer->time_ms);
    buffer_append_text(&note, "moves stream time to ");
    append_time(&note, &p->labels, closer->stream_time_ms);
    return (picture_row){.name = keep_end(p->arena, closer->name, LONGEST_NAME_COLUMNS),
                         .key = closer->key ? keep_start(p->arena, closer->key, LONGEST_KEY_COLUMNS)
                                            : "",
                         .time = buffer_text(&time),
                         .note = buffer_text(&note),
                         .has_clock = true,
                         .stream_time_ms = closer->stream_time_ms};
}

static void add_window_rows(picture *p, size_t index) {
    traced_window *const *windows = p->trace->windows;
    const moment *closer = &windows[index]->closer;
    picture_row row = window_row(p, windows[index]);
    bool is_closers_first = index == 0 || windows[index - 1]->closer.number != closer->number;
    if (row.has_clock && is_closers_first && !closer->is_traced)
        p->rows[p->row_count++] = closer_row(p, closer);
    p->rows[p->row_count++] = row;
}

static bool closed_before(const traced_window *w, const traced_record *r) {
    return w->is_closed && w->closer.number < r->arrival.number;
}

static void fill_rows(picture *p) {
    const trace *t = p->trace;
    int64_t precision_ms = MS_PER_MINUTE;
    for (size_t i = 0; i < t->record_count; i++)
        precision_ms = MIN(precision_ms, time_precision_ms(t->records[i]->arrival.time_ms));
    size_t next = 0;
    for (size_t i = 0; i < t->record_count; i++) {
        while (next < t->window_count && closed_before(t->windows[next], t->records[i]))
            add_window_rows(p, next++);
        p->rows[p->row_count++] = record_row(p, t->records[i], precision_ms);
    }
    while (next < t->window_count) add_window_rows(p, next++);
}

static void widen(window_bounds *range, int64_t time_ms) {
    range->start_ms = MIN(range->start_ms, time_ms);
    range->end_ms = MAX(range->end_ms, time_ms);
}

/* Of the traced records, or of all if there are none. */
static window_bounds range_of_records(const trace *t) {
    if (t->counts.records == 0) return (window_bounds){0, 0};
    if (t->record_count == 0) return (window_bounds){t->counts.earliest_ms, t->counts.latest_ms};
    window_bounds range = {INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < t->record_count; i++) widen(&range, t->records[i]->arrival.time_ms);
    return range;
}

static void widen_to_windows(picture *p) {
    for (const picture_row *row = p->rows; row < p->rows + p->row_count; row++) {
        if (!row->has_bar) continue;
        widen(&p->range, row->bar.start_ms);
        widen(&p->range, row->bar.grace_start_ms);
    }
    widen(&p->range, p->range.start_ms + 1);
}

/* A day's grace after a minute's records would leave the records no room. So the range may at most
 * be trebled, and gets a margin to show that something runs on. */
static void widen_to_closings(picture *p) {
    window_bounds core = p->range;
    int64_t span_ms = core.end_ms - core.start_ms;
    for (const picture_row *row = p->rows; row < p->rows + p->row_count; row++) {
        int64_t ends_ms[] = {row->has_bar ? row->bar.end_ms : core.end_ms,
                             row->has_clock ? row->stream_time_ms : core.end_ms};
        for (size_t i = 0; i < LENGTH(ends_ms); i++) {
            bool is_near = (ends_ms[i] - core.end_ms) / 2 <= span_ms;
            widen(&p->range, is_near ? ends_ms[i] : core.end_ms + span_ms / 5);
        }
    }
}

oriel_status picture_compose(const trace *t, picture *out, oriel_error *err) {
    window_bounds range = range_of_records(t);
    *out = (picture){
        .trace = t,
        .arena = &t->inspection->run->arena,
        .labels = time_labels_for(range.start_ms, range.end_ms, t->inspection->subject->zone),
        .range = range};
    TRY(ALLOCATE(out->arena, out->rows, t->record_count + 2 * t->window_count, err));
    fill_rows(out);
    widen_to_windows(out);
    widen_to_closings(out);
    picture_add_captions(out);
    return arena_check(out->arena, err);
}

axis picture_axis(const picture *p, size_t columns) {
    const subject *s = p->trace->inspection->subject;
    int64_t grid_ms = window_has_grid(s->kind) ? s->window->advance_ms : 0;
    return axis_over(p->range, &p->labels, grid_ms, columns, p->arena);
}
