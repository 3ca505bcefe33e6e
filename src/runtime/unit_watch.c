/* unit_watch.c - Tells epoch seconds from small made-up times, and words the warning. */
#include "runtime/unit_watch.h"

#include <inttypes.h>

#include "base/calendar.h"
#include "base/time_guess.h"

/* Made-up times start near 0, and may grow into the range of epoch seconds. Real seconds are there
 * at once: more than this many times as great as any small time before them. */
enum { LEAP_FACTOR = 10 };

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

const char *engine_unit_warning(const engine *e, size_t number) {
    for (size_t t = 0; t < e->topic_count; t++)
        for (size_t i = 0; i < e->topics[t]->reader_count; i++) {
            const char *warning = e->topics[t]->readers[i]->unit_warning;
            if (warning && number-- == 0) return warning;
        }
    return NULL;
}
