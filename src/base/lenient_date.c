/* lenient_date.c - Walks a pattern and a text side by side; there is too little to compile.
 *
 * The letters are those of date_pattern.h, with the older meanings: S counts milliseconds, u is
 * the weekday from Monday, and brackets are plain text. Every number read fits in 32 bits, so that
 * sums of them cannot overflow. */
#include "base/lenient_date.h"

#include "base/date_fields.h"
#include "base/date_names.h"
#include "base/take.h"

enum { EPOCH_YEAR = 1970, YEARS_BACK = 80, SUNDAY = 1 };

typedef enum letter_form { FORM_NUMBER, FORM_NAME, FORM_NUMBER_OR_NAME, FORM_ZONE } letter_form;

typedef struct letter_def {
    char letter;
    date_field field;
    letter_form form;
    const name_list *names;
} letter_def;

static const letter_def letters[] = {
    {'y', FIELD_YEAR_OF_ERA, FORM_NUMBER, NULL},
    {'M', FIELD_MONTH, FORM_NUMBER_OR_NAME, &month_names},
    {'d', FIELD_DAY_OF_MONTH, FORM_NUMBER, NULL},
    {'G', FIELD_ERA, FORM_NAME, &era_names},
    {'Y', FIELD_WEEK_YEAR, FORM_NUMBER, NULL},
    {'L', FIELD_MONTH, FORM_NUMBER_OR_NAME, &month_names},
    {'w', FIELD_WEEK_OF_YEAR, FORM_NUMBER, NULL},
    {'W', FIELD_WEEK_OF_MONTH, FORM_NUMBER, NULL},
    {'D', FIELD_DAY_OF_YEAR, FORM_NUMBER, NULL},
    {'E', FIELD_WEEKDAY, FORM_NAME, &weekday_names},
    {'u', FIELD_WEEKDAY, FORM_NUMBER, NULL},
    {'a', FIELD_HALF_DAY, FORM_NAME, &half_day_names},
    {'H', FIELD_HOUR, FORM_NUMBER, NULL},
    {'k', FIELD_HOUR, FORM_NUMBER, NULL},
    {'K', FIELD_HOUR_OF_HALF_DAY, FORM_NUMBER, NULL},
    {'h', FIELD_HOUR_OF_HALF_DAY, FORM_NUMBER, NULL},
    {'m', FIELD_MINUTE, FORM_NUMBER, NULL},
    {'s', FIELD_SECOND, FORM_NUMBER, NULL},
    {'S', FIELD_NANOSECOND, FORM_NUMBER, NULL},
    {'z', FIELD_OFFSET, FORM_ZONE, NULL},
    {'Z', FIELD_OFFSET, FORM_ZONE, NULL},
    {'X', FIELD_OFFSET, FORM_ZONE, NULL},
};

/* A run of one letter. */
typedef struct run {
    const letter_def *def; /* NULL if the pattern goes on with something else. */
    size_t count;
} run;

typedef struct reader {
    slice pattern, text; /* What is left of each. */
    date_fields fields;
    bool has_short_year;
} reader;

static run peek_run(slice pattern) {
    run next = {0};
    for (size_t i = 0; i < LENGTH(letters) && !next.def; i++) {
        while (take_char(&pattern, letters[i].letter)) next.count++;
        if (next.count > 0) next.def = &letters[i];
    }
    return next;
}

static bool is_number(run r) {
    return r.def &&
           (r.def->form == FORM_NUMBER || (r.def->form == FORM_NUMBER_OR_NAME && r.count < 3));
}

/* A number keeps to its letters' width only if another follows directly. Blanks before it are
 * part of that width. */
static bool read_number(reader *r, run current, size_t blank_count, int64_t *number) {
    size_t most = is_number(peek_run(r->pattern)) ? current.count : SIZE_MAX;
    if (blank_count >= most) return false;
    most -= blank_count;
    size_t size_before = r->text.size;
    bool is_negative = take_char(&r->text, '-');
    if (!take_digits(&r->text, 1, most - is_negative, number) || *number > INT32_MAX) return false;
    bool is_short = !is_negative && current.count <= 2 && size_before - r->text.size == 2;
    if (is_negative) *number = -*number;

    switch (current.def->letter) {
    case 'y':
    case 'Y': r->has_short_year = is_short; break;
    case 'u': *number = floor_mod(*number, 7) + SUNDAY; break;
    case 'k': *number = *number == 24 ? 0 : *number; break;
    case 'h': *number = *number == 12 ? 0 : *number; break;
    case 'S': *number *= NS_PER_MS; break;
    default: break;
    }
    return true;
}

/* A name, an offset, or both as in GMT+01:00. */
static bool read_zone(slice *text, int64_t *offset_seconds) {
    const zone_name *name = zone_name_take(text);
    *offset_seconds = name ? name->offset_minutes * 60 : 0;
    if (*offset_seconds != 0) return true;
    for (size_t size = MIN(text->size, sizeof "+00:00" - 1); size > 0; size--) {
        int64_t offset_ms;
        if (!parse_utc_offset((slice){text->data, size}, &offset_ms)) continue;
        *offset_seconds = offset_ms / MS_PER_SECOND;
        *text = slice_skip(*text, size);
        return true;
    }
    return name != NULL;
}

static bool read_field(reader *r, run current) {
    size_t blank_count = 0;
    while (take_char(&r->text, ' ') || take_char(&r->text, '\t')) blank_count++;
    const letter_def *def = current.def;
    int64_t *number = &r->fields.values[def->field];
    r->fields.known |= FIELD_BIT(def->field);
    if (is_number(current)) return read_number(r, current, blank_count, number);
    if (def->form == FORM_ZONE) return read_zone(&r->text, number);
    return date_name_take(&r->text, def->names, NAME_FULL, number);
}

/* Goes on to the end of the pattern after a misfit, so that a malformed one is always refused. */
static oriel_status read_all(reader *r, bool *fits, oriel_error *err) {
    bool is_quoted = false;
    *fits = true;
    while (r->pattern.size > 0) {
        char next = r->pattern.data[0];
        if (is_letter(next) && !is_quoted) {
            run current = peek_run(r->pattern);
            if (!current.def)
                return fail(err, ORIEL_INVALID_SQL,
                            "unknown pattern letter %c; put plain text in single quotes", next);
            r->pattern = slice_skip(r->pattern, current.count);
            *fits = *fits && read_field(r, current);
            continue;
        }
        r->pattern = slice_skip(r->pattern, 1);
        if (next == '\'' && !take_char(&r->pattern, '\''))
            is_quoted = !is_quoted;
        else
            *fits = *fits && take_char(&r->text, next);
    }
    return is_quoted ? fail(err, ORIEL_INVALID_SQL, "a quote is not closed") : ORIEL_OK;
}

static int64_t day_in_year(const date_fields *f, int64_t year) {
    int64_t weekday = date_fields_get(f, FIELD_WEEKDAY, SUNDAY);
    int64_t new_year = days_from_civil((civil_date){year, 1, 1});
    int64_t months = date_fields_get(f, FIELD_MONTH, 1) - 1;
    int64_t first = days_from_civil(
        (civil_date){year + floor_div(months, 12), (int)floor_mod(months, 12) + 1, 1});
    int64_t week_of_year = date_fields_get(f, FIELD_WEEK_OF_YEAR, 1);

    if (date_fields_has(f, FIELD_WEEK_YEAR)) return day_in_week(new_year, week_of_year, weekday);
    if (date_fields_has(f, FIELD_DAY_OF_YEAR)) return new_year + f->values[FIELD_DAY_OF_YEAR] - 1;
    if (date_fields_has(f, FIELD_DAY_OF_MONTH)) return first + f->values[FIELD_DAY_OF_MONTH] - 1;
    if (date_fields_has(f, FIELD_WEEK_OF_YEAR)) return day_in_week(new_year, week_of_year, weekday);
    if (date_fields_has(f, FIELD_WEEK_OF_MONTH))
        return day_in_week(first, f->values[FIELD_WEEK_OF_MONTH], weekday);
    if (!date_fields_has(f, FIELD_WEEKDAY)) return first;
    return first + floor_mod(weekday - SUNDAY - weekday_from_days(first), 7);
}

static int64_t resolve_day(const reader *r, int64_t now_ms) {
    const date_fields *f = &r->fields;
    int64_t year =
        date_fields_get(f, FIELD_WEEK_YEAR, date_fields_get(f, FIELD_YEAR_OF_ERA, EPOCH_YEAR));
    if (!r->has_short_year)
        return day_in_year(f, date_fields_get(f, FIELD_ERA, 1) ? year : 1 - year);

    civil_date earliest = civil_from_days(floor_div(now_ms, MS_PER_DAY));
    earliest.year -= YEARS_BACK;
    year = earliest.year + floor_mod(year - earliest.year, 100);
    int64_t day = day_in_year(f, year);
    return year > earliest.year || day > days_from_civil(earliest) ? day
                                                                   : day_in_year(f, year + 100);
}

static int64_t resolve_ms(const date_fields *f) {
    int64_t hour =
        date_fields_get(f, FIELD_HALF_DAY, 0) * 12 + date_fields_get(f, FIELD_HOUR_OF_HALF_DAY, 0);
    int64_t seconds = date_fields_get(f, FIELD_SECOND, 0) - date_fields_get(f, FIELD_OFFSET, 0);
    return date_fields_get(f, FIELD_HOUR, hour) * MS_PER_HOUR +
           date_fields_get(f, FIELD_MINUTE, 0) * MS_PER_MINUTE + seconds * MS_PER_SECOND +
           date_fields_get(f, FIELD_NANOSECOND, 0) / NS_PER_MS;
}

oriel_status lenient_date_parse(slice pattern, slice text, int64_t now_ms, int64_t *epoch_ms,
                                oriel_error *err) {
    reader r = {.pattern = pattern, .text = text};
    bool fits;
    if (read_all(&r, &fits, err) != ORIEL_OK) {
        error_prefix(err, "invalid date pattern \"%.*s\"", SLICE_ARGS(text_excerpt(pattern)));
        return ORIEL_INVALID_SQL;
    }
    if (fits && r.text.size < text.size &&
        epoch_ms_from_days(resolve_day(&r, now_ms), resolve_ms(&r.fields), epoch_ms))
        return ORIEL_OK;
    return fail(err, ORIEL_BAD_DATA, "\"%.*s\" is not a date in the pattern \"%.*s\"",
                SLICE_ARGS(text_excerpt(text)), SLICE_ARGS(text_excerpt(pattern)));
}
