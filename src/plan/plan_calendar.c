/* plan_calendar.c - Checks a window's TIME ZONE, OFFSET and units, and lays out its calendar. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/calendar.h"
#include "plan/planner.h"
#include "sql/keywords.h"

#define FIRST_MONDAY_MS (4 * MS_PER_DAY)
#define SHORTEST_MONTH_MS (28 * MS_PER_DAY)

static const ast_span *advance_of(const ast_window *syntax) {
    return syntax->kind == WINDOW_HOPPING ? &syntax->advance : &syntax->size;
}

static oriel_status check_spans(const ast_window *syntax, oriel_error *err) {
    const ast_span *advance = advance_of(syntax), *offset = &syntax->offset;
    if (!syntax->size.months != !advance->months)
        return fail_sql(err, advance->pos,
                        "SIZE and ADVANCE BY must both be in MONTHS or YEARS, or neither");
    if (offset->months && !advance->months)
        return fail_sql(err, offset->pos, "an OFFSET in months needs a SIZE in MONTHS or YEARS");
    bool is_short = advance->months && !offset->months
                        ? llabs(offset->ms) < advance->months * SHORTEST_MONTH_MS
                        : llabs(offset->ms) < advance->ms;
    if (is_short) return ORIEL_OK;
    return fail_sql(err, offset->pos,
                    "OFFSET must be less than the time between two windows' starts");
}

/* The lesser of a winter's and a summer's, in a fixed year so that it is the same in every run. */
static int64_t standard_offset_ms(const time_zone *zone) {
    int64_t january_ms = days_from_civil((civil_date){2030, 1, 1}) * MS_PER_DAY;
    int64_t july_ms = days_from_civil((civil_date){2030, 7, 1}) * MS_PER_DAY;
    return MIN(time_zone_offset_ms(zone, january_ms), time_zone_offset_ms(zone, july_ms));
}

/* Clocks change by whole hours, so steps that divide an hour stay even. That gives the repeated
 * hour windows of its own, where local time would stretch one window over it. */
static oriel_status place_in_zone(const ast_window *syntax, const time_zone *zone,
                                  window_calendar *c, oriel_error *err) {
    const ast_span *advance = advance_of(syntax);
    if (advance->ms > MS_PER_HOUR)
        c->zone = zone;
    else if (MS_PER_HOUR % advance->ms == 0)
        c->origin_ms -= standard_offset_ms(zone);
    else
        return fail_sql(err, advance->pos,
                        "with a TIME ZONE, this must divide an hour or be longer than one");
    return ORIEL_OK;
}

static void append_clause(buffer *out, const char *words, const ast_span *span) {
    buffer_append_text(out, words);
    if (span->months)
        buffer_printf(out, "%" PRId64 " MONTH%s", span->months, span->months == 1 ? "" : "S");
    else if (span->is_in_weeks)
        buffer_printf(out, "%" PRId64 " WEEK%s", span->ms / (7 * MS_PER_DAY),
                      span->ms == 7 * MS_PER_DAY ? "" : "S");
    else
        append_sql_span(out, span->ms);
}

/* The words are stored among a plan's terms. */
static const char *describe(arena *a, const ast_window *syntax, const time_zone *zone) {
    buffer text = buffer_in(a);
    append_clause(&text, "SIZE ", &syntax->size);
    if (syntax->kind == WINDOW_HOPPING) append_clause(&text, ", ADVANCE BY ", &syntax->advance);
    if (zone) buffer_printf(&text, ", TIME ZONE '%s'", time_zone_id(zone));
    if (syntax->offset.ms) append_clause(&text, ", OFFSET ", &syntax->offset);
    return buffer_text(&text);
}

static oriel_status find_zone(ast_name name, const time_zone **out, oriel_error *err) {
    *out = name.text ? time_zone_find(slice_of(name.text)) : NULL;
    if (*out || !name.text) return ORIEL_OK;
    return fail_sql(err, name.pos,
                    "there is no time zone '%s'; give a name such as 'America/New_York', or an "
                    "offset such as '+09:00'",
                    name.text);
}

oriel_status plan_calendar(planner *p, const window_calendar **out) {
    binder *b = &p->binder;
    const ast_window *syntax = &p->query->window;
    const ast_span *size = &syntax->size, *advance = advance_of(syntax), *offset = &syntax->offset;
    bool has_weeks = size->is_in_weeks || advance->is_in_weeks;
    *out = NULL;
    if (!has_weeks && !size->months && !advance->months && !offset->ms && !syntax->zone.text)
        return ORIEL_OK;

    const time_zone *zone;
    window_calendar *c;
    TRY(find_zone(syntax->zone, &zone, b->err));
    TRY(check_spans(syntax, b->err));
    TRY(ALLOCATE(b->arena, c, 1, b->err));
    *c = (window_calendar){
        .counts_months = size->months > 0,
        .size = size->months ? size->months : size->ms,
        .advance = size->months ? advance->months : advance->ms,
        .origin_months = offset->months,
        .origin_ms = (offset->months ? 0 : offset->ms) + (has_weeks ? FIRST_MONDAY_MS : 0),
        .text = describe(b->arena, syntax, zone),
    };
    *out = c;
    return zone ? place_in_zone(syntax, zone, c, b->err) : ORIEL_OK;
}
