/* event_time.c - Reads and checks each row's event time. */
#include "exec/event_time.h"

#include <inttypes.h>

#include "base/calendar.h"
#include "base/number.h"
#include "base/text.h"
#include "base/time_guess.h"
#include "base/time_zone.h"
#include "base/wording.h"
#include "data/decimal.h"

static const char *or_no_memory(const char *problem) {
    return problem ? problem : "out of memory";
}

/* Says why the text was not read, and what would read it. */
static const char *describe_unread(const time_column *time, slice text, arena *a) {
    buffer out = buffer_in(a);
    buffer_printf(&out, "the time column %s is '%.*s', which ", time->name,
                  SLICE_ARGS(text_excerpt(text)));
    if (time->pattern)
        buffer_printf(&out, "does not fit '%s'", time->pattern_text);
    else if (time->unit != TIME_UNIT_NONE)
        buffer_printf(&out, "is no time in %s", time_unit_name(time->unit));
    else
        buffer_append_text(&out, "is not ISO 8601");
    time_guess guess = time_guess_of(&text, 1, a);
    if (guess.is_iso) buffer_append_text(&out, "; it is ISO 8601, which needs no TIMESTAMP_FORMAT");
    if (guess.unit != TIME_UNIT_NONE || guess.pattern_count > 0)
        buffer_append_text(&out, "; read it with ");
    time_guess_append_property(&out, &guess);
    return out.exhausted ? or_no_memory(NULL) : buffer_text(&out);
}

static bool parse_time(const time_column *time, slice text, int64_t *time_ms) {
    if (time->pattern) return date_pattern_parse(time->pattern, text, time->zone, time_ms);
    if (time->unit != TIME_UNIT_NONE && time_unit_text_to_ms(time->unit, text, time_ms))
        return true;
    return parse_iso_timestamp(text, time_ms);
}

/* A DOUBLE stands for its shortest digits: the one nearest to 0.3 is a little less than that. */
static slice spelling_of(value v, arena *a) {
    if (v.kind == TYPE_STRING) return value_slice(v);
    buffer text = buffer_in(a);
    if (v.kind == TYPE_DOUBLE)
        append_double(&text, v.real);
    else if (v.kind == TYPE_DECIMAL)
        decimal_append(&text, v);
    else
        append_int64(&text, v.integer);
    return buffer_slice(&text);
}

static const char *read_time(const time_column *time, value v, int64_t *time_ms, arena *a) {
    for (size_t i = 0; i < time->step_count && !value_is_null(v); i++) v = v.items[time->steps[i]];
    if (value_is_null(v))
        return or_no_memory(arena_printf(a, "the time column %s is missing or null", time->name));
    if (v.kind == TYPE_TIMESTAMP) {
        *time_ms = v.integer;
        return NULL;
    }
    if (kind_is_integer(v.kind) && time_unit_count_to_ms(time->unit, v.integer, time_ms))
        return NULL;
    slice text = spelling_of(v, a);
    return parse_time(time, text, time_ms) ? NULL : describe_unread(time, text, a);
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

/* The column that times are read from, or NULL. A TIMESTAMP has lost nothing of its text. */
static const value *time_values(const source_def *source, const decoded *in) {
    int index = source->time.index;
    if (index < 0) return NULL;
    bool is_timestamp = source->time.type->kind == TYPE_TIMESTAMP;
    return in->time_texts && !is_timestamp ? in->time_texts : in->rows.columns[index];
}

/* One test of each time's range serves both to refuse it and to notice that it is unusual. */
void event_time_assign(const source_def *source, int64_t now_ms, decoded *in, arena *a) {
    if (source->time.extract) extract_times(&source->time, &in->rows);
    int64_t greatest_ms = source->max_ahead_ms ? now_ms + source->max_ahead_ms : EVENT_TIME_MAX_MS;
    int64_t greatest_usual_ms = MIN(greatest_ms, USUAL_TIME_MAX_MS);
    batch own = in->rows, *rows = &own; /* A copy, which the stores below cannot change. */
    const value *column = time_values(source, in);
    type_kind kind_in_ms = source->time.unit == TIME_UNIT_NONE ? TYPE_BIGINT : TYPE_TIMESTAMP;
    size_t kept = 0;
    FOR_EACH_ROW (rows, row) {
        const char *problem = NULL;
        int64_t *time_ms = &rows->times_ms[row];
        if (column && LIKELY(column[row].kind == kind_in_ms || column[row].kind == TYPE_TIMESTAMP))
            *time_ms = column[row].integer;
        else if (column && !(value_is_null(column[row]) && (rows->flags[row] & ROW_DELETED)))
            problem = read_time(&source->time, column[row], time_ms, a);
        if (!problem && UNLIKELY(*time_ms < USUAL_TIME_MIN_MS || *time_ms > greatest_usual_ms)) {
            in->has_unusual_times = true;
            if (*time_ms < 0 || *time_ms > greatest_ms)
                problem = describe_out_of_range(*time_ms, now_ms, a);
        }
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
