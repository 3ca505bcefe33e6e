/* event_time.c - Reads and checks each row's event time. */
#include "exec/event_time.h"

#include <inttypes.h>

#include "base/calendar.h"
#include "base/text.h"
#include "base/time_zone.h"
#include "base/wording.h"

static const char *or_no_memory(const char *problem) {
    return problem ? problem : "out of memory";
}

static const char *read_time(const source_def *source, value v, int64_t *time_ms, arena *a) {
    const time_column *time = &source->time;
    const char *name = time->name;
    for (size_t i = 0; i < time->step_count && !value_is_null(v); i++) v = v.items[time->steps[i]];
    if (value_is_null(v))
        return or_no_memory(arena_printf(a, "the time column %s is missing or null", name));
    if (v.kind != TYPE_STRING)
        *time_ms = v.integer;
    else if (!date_pattern_parse(time->pattern, value_slice(v), time->zone, time_ms))
        return or_no_memory(arena_printf(a, "the time column %s is '%.*s', which does not fit '%s'",
                                         name, SLICE_ARGS(text_excerpt(value_slice(v))),
                                         time->pattern_text));
    return NULL;
}

static const char *describe_out_of_range(int64_t time_ms, int64_t now_ms, arena *a) {
    if (time_ms < 0 || time_ms > EVENT_TIME_MAX_MS)
        return or_no_memory(arena_printf(a, "the timestamp %" PRId64 " is %s", time_ms,
                                         time_ms < 0 ? "before 1970" : "too large"));
    char stamp[TIME_TEXT_BYTES];
    buffer text = buffer_in(a);
    buffer_append_text(&text, "the time ");
    buffer_append(&text, slice_between(stamp, write_iso_timestamp(stamp, time_ms)));
    buffer_append_text(&text, "Z is ahead of the clock by ");
    append_span(&text, (time_ms - now_ms + MS_PER_SECOND - 1) / MS_PER_SECOND * MS_PER_SECOND);
    buffer_append_text(&text, AHEAD_PROBLEM_END);
    return buffer_text(&text);
}

static void extract_times(const time_column *time, batch *rows) {
    FOR_EACH_ROW (rows, row)
        rows->times_ms[row] = time->extract(
            time->context, value_slice_or_none(rows->columns[PLAIN_KEY][row]),
            value_slice_or_none(rows->columns[PLAIN_VALUE][row]), rows->times_ms[row]);
}

void event_time_assign(const source_def *source, int64_t now_ms, decoded *in, arena *a) {
    if (source->time.extract) extract_times(&source->time, &in->rows);
    int64_t greatest_ms = source->max_ahead_ms ? now_ms + source->max_ahead_ms : EVENT_TIME_MAX_MS;
    batch own = in->rows, *rows = &own; /* A copy, which the stores below cannot change. */
    const value *column = source->time.index < 0 ? NULL : rows->columns[source->time.index];
    size_t kept = 0;
    FOR_EACH_ROW (rows, row) {
        const char *problem = NULL;
        if (column && LIKELY(column[row].kind == TYPE_BIGINT || column[row].kind == TYPE_TIMESTAMP))
            rows->times_ms[row] = column[row].integer;
        else if (column && !(value_is_null(column[row]) && (rows->flags[row] & ROW_DELETED)))
            problem = read_time(source, column[row], &rows->times_ms[row], a);
        if (!problem && UNLIKELY(rows->times_ms[row] < 0 || rows->times_ms[row] > greatest_ms))
            problem = describe_out_of_range(rows->times_ms[row], now_ms, a);
        if (problem)
            in->problems[row] = problem;
        else
            rows->rows[kept++] = (uint32_t)row;
    }
    in->rows.row_count = kept;
    if (source->time.pattern) a->exhausted |= time_zone_lacked_memory();
}

oriel_status event_time_reassign(const source_def *sink, const batch *in, arena *a, decoded *out,
                                 oriel_error *err) {
    *out = (decoded){.rows = *in, .problems = ARENA_ARRAY(a, const char *, in->size)};
    out->rows.rows = ARENA_ARRAY(a, uint32_t, in->row_count);
    out->rows.times_ms = ARENA_ARRAY(a, int64_t, in->size);
    TRY(arena_check(a, err));
    memcpy(out->rows.rows, in->rows, in->row_count * sizeof *in->rows);
    FOR_EACH_ROW (in, row) {
        out->rows.times_ms[row] = in->times_ms[row];
        out->problems[row] = NULL;
    }
    event_time_assign(sink, 0, out, a); /* Only a declared source has a TIMESTAMP_MAX_AHEAD. */
    return arena_check(a, err);
}
