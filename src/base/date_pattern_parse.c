/* date_pattern_parse.c - Reads text by a compiled pattern. The steps only collect fields; what
 * those mean together is for date_fields.c. A step never goes back to try another reading. */
#include "base/date_pattern_steps.h"

#include "base/take.h"

typedef struct reading {
    slice rest;
    date_fields fields;
    const time_zone *zone; /* If the text named one. */
} reading;

static bool sign_fits(int sign, int64_t number, size_t count, digit_layout layout) {
    if (sign < 0) return layout.sign != SIGN_NEVER && number != 0;
    bool needs_plus = layout.sign == SIGN_IF_WIDE && count > layout.least;
    return (sign > 0) == needs_plus;
}

static bool take_number(slice *rest, digit_layout layout, int64_t *number) {
    int sign = take_sign(rest);
    size_t count = count_leading_digits(*rest, layout.most + layout.reserved);
    count = count > layout.least + layout.reserved ? count - layout.reserved : layout.least;
    if (!take_digits(rest, count, count, number) || !sign_fits(sign, *number, count, layout))
        return false;
    if (sign < 0) *number = -*number;
    return true;
}

/* A sign and hours, then minutes and seconds as the layout has them. */
static bool take_signed_offset(slice *rest, size_t hour_digits, offset_layout layout,
                               int64_t *offset_seconds) {
    int64_t hours;
    int64_t minutes = 0;
    int64_t seconds = 0;
    int sign = take_sign(rest);
    if (sign == 0 || !take_digits(rest, hour_digits, 2, &hours)) return false;
    bool has_minutes = take_two_digits_after(rest, layout.separator, &minutes);
    if (has_minutes && layout.allows_seconds)
        take_two_digits_after(rest, layout.separator, &seconds);
    *offset_seconds = sign * (hours * 3600 + minutes * 60 + seconds);
    return (has_minutes || !layout.needs_minutes) && minutes < 60 && seconds < 60;
}

static bool take_offset(slice *rest, offset_layout layout, int64_t *offset_seconds) {
    *offset_seconds = 0;
    if (layout.is_zero_z && take_word(rest, slice_of("Z"))) return true;
    return take_signed_offset(rest, 2, layout, offset_seconds);
}

static bool take_gmt_offset(slice *rest, name_style style, int64_t *offset_seconds) {
    bool is_full = style == NAME_FULL;
    offset_layout layout = {.separator = ':', .needs_minutes = is_full, .allows_seconds = true};
    *offset_seconds = 0;
    if (!take_word(rest, slice_of("GMT"))) return false;
    if (!slice_starts_with(*rest, "+") && !slice_starts_with(*rest, "-")) return true;
    return take_signed_offset(rest, is_full ? 2 : 1, layout, offset_seconds);
}

static bool is_zone_id_char(char c) {
    return is_letter(c) || is_digit(c) || (c != '\0' && strchr("/_+-:", c));
}

/* The longest id that does not end in the middle of a word or a number. */
static const time_zone *take_zone_id(slice *rest) {
    const char *text = rest->data;
    size_t size = 0;
    while (size < MIN(rest->size, TIME_ZONE_MAX_NAME_BYTES) && is_zone_id_char(text[size])) size++;
    for (; size > 0; size--) {
        char last = text[size - 1];
        char next = (char)(size < rest->size ? text[size] : '\0');
        if ((is_letter(last) && is_letter(next)) || (is_digit(last) && is_digit(next))) continue;
        const time_zone *zone = time_zone_find((slice){text, size});
        if (!zone) continue;
        *rest = slice_skip(*rest, size);
        return zone;
    }
    return NULL;
}

/* A name such as PST stands for a zone and not an offset, as in Java 17. An id is taken too. */
static const time_zone *take_zone_name(slice *rest) {
    slice after_name = *rest;
    const zone_name *name = zone_name_take(&after_name);
    if (!name || (after_name.size > 0 && is_zone_id_char(after_name.data[0]))) {
        const time_zone *zone = take_zone_id(rest);
        if (!name || rest->size < after_name.size) return zone;
    }
    *rest = after_name;
    return time_zone_find(slice_of(name->zone_id));
}

static bool take_field(slice *rest, const pattern_step *step, int64_t *number) {
    switch (step->kind) {
    case STEP_NAME: return date_name_take(rest, step->names, step->style, number);
    case STEP_OFFSET: return take_offset(rest, step->offset, number);
    case STEP_GMT_OFFSET: return take_gmt_offset(rest, step->style, number);
    default: break;
    }
    if (!take_number(rest, step->digits, number)) return false;
    if (step->kind == STEP_SHORT_YEAR) *number += SHORT_YEAR_BASE;
    if (step->kind == STEP_FRACTION)
        for (size_t i = step->digits.least; i < NANOSECOND_DIGITS; i++) *number *= 10;
    return true;
}

static bool read_step(reading *r, const pattern_step *step) {
    if (step->kind == STEP_LITERAL) return take_word(&r->rest, step->literal);
    if (step->kind == STEP_ZONE_ID || step->kind == STEP_ZONE_NAME) {
        r->zone = step->kind == STEP_ZONE_ID ? take_zone_id(&r->rest) : take_zone_name(&r->rest);
        return r->zone != NULL;
    }
    int64_t number;
    return take_field(&r->rest, step, &number) && date_fields_set(&r->fields, step->field, number);
}

/* Where to carry on if an optional section does not fit. Fields are only ever added, so the set
 * of known ones is enough to take them back. */
typedef struct fallback {
    size_t close;
    slice rest;
    field_set known;
    const time_zone *zone;
} fallback;

static bool read_steps(reading *r, const date_pattern *pattern) {
    fallback fallbacks[PATTERN_MAX_DEPTH];
    size_t depth = 0;
    for (size_t i = 0; i < pattern->step_count; i++) {
        const pattern_step *step = &pattern->steps[i];
        if (step->kind == STEP_OPEN) {
            fallbacks[depth++] = (fallback){step->close, r->rest, r->fields.known, r->zone};
        } else if (step->kind == STEP_CLOSE && depth > 0) {
            depth--;
        } else if (!read_step(r, step)) {
            if (depth == 0) return false;
            const fallback *back = &fallbacks[--depth];
            i = back->close;
            r->rest = back->rest;
            r->fields.known = back->known;
            r->zone = back->zone;
        }
    }
    return r->rest.size == 0;
}

static bool read_text(const date_pattern *pattern, slice text, reading *r, resolved_fields *out) {
    *r = (reading){.rest = text.size > 0 ? text : slice_of("")};
    return read_steps(r, pattern) && date_fields_resolve(&r->fields, out);
}

bool date_pattern_parse(const date_pattern *pattern, slice text, const time_zone *zone,
                        int64_t *epoch_ms) {
    reading r;
    resolved_fields resolved;
    if (!read_text(pattern, text, &r, &resolved)) return false;
    const moment *at = &resolved.at;
    int64_t ms = at->ns_of_day / NS_PER_MS - at->offset_seconds * MS_PER_SECOND;
    if (!epoch_ms_from_days(at->days, ms, epoch_ms)) return false;
    if (!date_fields_has(&r.fields, FIELD_OFFSET))
        *epoch_ms = time_zone_to_epoch_ms(r.zone ? r.zone : zone, *epoch_ms);
    return true;
}

bool date_pattern_parse_date(const date_pattern *pattern, slice text, int64_t *days) {
    reading r;
    resolved_fields resolved;
    if (!read_text(pattern, text, &r, &resolved)) return false;
    *days = resolved.at.days;
    return resolved.has_whole_date;
}

bool date_pattern_parse_time(const date_pattern *pattern, slice text, int64_t *ms_of_day) {
    reading r;
    resolved_fields resolved;
    if (!read_text(pattern, text, &r, &resolved)) return false;
    *ms_of_day = resolved.at.ns_of_day / NS_PER_MS;
    return resolved.has_whole_time && !(r.fields.known & DATE_FIELDS);
}
