/* unit_watch.c - Tells epoch seconds from small made-up times, and words the warning. */
#include "runtime/unit_watch.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/calendar.h"
#include "base/time_guess.h"

/* Made-up times start near 0, and may grow into the range of epoch seconds. Real seconds are there
 * at once: more than this many times as great as any small time before them. */
enum { LEAP_FACTOR = 10 };

/* This many days are 2052 if they count from 1970, and 1982 in a spreadsheet. */
enum { MOST_USUAL_DAYS = 30000 };

static time_unit likelier_unit(reader *r, int64_t time_ms) {
    if (time_ms > USUAL_TIME_MAX_MS) return time_guess_unit(time_ms);
    if (time_ms <= r->small_time_ms || time_ms >= USUAL_TIME_MIN_MS) return TIME_UNIT_NONE;
    if (time_ms > LEAP_FACTOR * r->small_time_ms && time_guess_unit(time_ms) == TIME_UNIT_SECONDS)
        return TIME_UNIT_SECONDS;
    r->small_time_ms = time_ms;
    return TIME_UNIT_NONE;
}

static void append_date(buffer *out, int64_t time_ms) {
    char text[TIME_TEXT_BYTES];
    buffer_append(out, slice_between(text, write_iso_date(text, time_ms / MS_PER_DAY)));
}

static void append_warning(buffer *out, const source_def *source, int64_t count, time_unit unit) {
    int64_t likelier_ms = 0;
    time_unit_count_to_ms(unit, count, &likelier_ms);
    buffer_printf(out, "the time column %s of %s is %" PRId64 ", which is read as milliseconds: ",
                  source->time.name, source->name, count);
    append_date(out, count);
    buffer_printf(out, ". With TIMESTAMP_UNIT='%s' it is ", time_unit_name(unit));
    append_date(out, likelier_ms);
    buffer_append_text(out, ". Add that to the WITH clause, or 'MILLISECONDS' if those are meant");
}

static bool has_unstated_unit(const source_def *source) {
    const time_column *time = &source->time;
    return time->index >= 0 && time->unit == TIME_UNIT_NONE && time->type->kind != TYPE_STRING;
}

oriel_status unit_watch_rows(engine *e, reader *r, const decoded *in, const round_origin *origin,
                             oriel_error *err) {
    if (!in->has_unusual_times || r->unit_warning || !has_unstated_unit(r->source)) return ORIEL_OK;
    FOR_EACH_ROW (&in->rows, row) {
        time_unit unit = likelier_unit(r, in->rows.times_ms[row]);
        if (unit == TIME_UNIT_NONE) continue;
        buffer text = buffer_in(&e->arena);
        buffer_printf(&text, "%s:%" PRIu64 ": ", origin->path, origin_number(origin, row));
        append_warning(&text, r->source, in->rows.times_ms[row], unit);
        r->unit_warning = buffer_text(&text);
        engine_notify(e, NOTICE_WARNING, NO_POS, "%s", r->unit_warning);
        return buffer_check(&text, err);
    }
    return ORIEL_OK;
}

static bool is_unusual(value v) {
    if (v.kind == TYPE_DATE) return v.integer > MOST_USUAL_DAYS;
    time_unit unit = time_guess_unit(v.integer);
    return unit != TIME_UNIT_NONE && unit != TIME_UNIT_MILLISECONDS;
}

/* A date that is spelt out is meant, however unusual. */
static bool is_spelt_as_count(value v, slice text) {
    char digits[sizeof "-9223372036854775808"];
    int size = snprintf(digits, sizeof digits, "%" PRId64, v.integer);
    return memmem(text.data, text.size, digits, (size_t)size) != NULL;
}

static void warn_of_count(engine *e, const char *name, value v, const char *path, uint64_t line) {
    bool is_date = v.kind == TYPE_DATE;
    char date[TIME_TEXT_BYTES];
    *write_iso_date(date, is_date ? v.integer : v.integer / MS_PER_DAY) = '\0';
    engine_notify(e, NOTICE_WARNING, NO_POS,
                  "%s:%" PRIu64 ": column %s is %" PRId64 ", which is read as %s since 1970: %s. "
                  "If that is not meant, declare it BIGINT, and convert it with %s",
                  path, line, name, v.integer, is_date ? "days" : "milliseconds", date,
                  is_date ? "FROM_DAYS or PARSE_DATE" : "FROM_UNIXTIME");
}

static value first_value(const batch *rows, size_t index, size_t *place) {
    FOR_EACH_ROW (rows, row) {
        *place = row;
        if (!value_is_null(rows->columns[index][row])) return rows->columns[index][row];
    }
    return VALUE_NULL;
}

void unit_watch_other_columns(engine *e, const reader *r, const batch *rows, const slice *texts,
                              const round_origin *origin) {
    const schema *s = &r->source->format.schema;
    for (size_t i = 0; i < s->column_count; i++) {
        type_kind kind = s->columns[i].type->kind;
        if (kind != TYPE_TIMESTAMP && kind != TYPE_DATE) continue;
        if (!rows->columns[i] || (ptrdiff_t)i == r->source->time.index) continue;
        size_t row = 0;
        value v = first_value(rows, i, &row);
        if (!value_is_null(v) && is_unusual(v) && is_spelt_as_count(v, texts[row]))
            warn_of_count(e, s->columns[i].name, v, origin->path, origin_number(origin, row));
    }
}

const char *engine_unit_warning(const engine *e, size_t number) {
    for (size_t t = 0; t < e->topic_count; t++)
        for (size_t i = 0; i < e->topics[t]->reader_count; i++) {
            const char *warning = e->topics[t]->readers[i]->unit_warning;
            if (warning && number-- == 0) return warning;
        }
    return NULL;
}
