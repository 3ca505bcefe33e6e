/* date_pattern_compile.c - Turns a pattern's text into steps, as Java's DateTimeFormatter does.
 * A run of one letter is one step, and the run's length chooses its form. */
#include "base/date_pattern_steps.h"

#include "base/take.h"

enum { PATTERN_MAX_BYTES = 4096, SHORT_NAME_LETTERS = 3, FULL_NAME_LETTERS = 4 };

#define COUNTS_UP_TO(most) ((UINT32_C(2) << (most)) - 2)
#define COUNT_OF(count) (UINT32_C(1) << (count))

typedef struct letter_def letter_def;

struct letter_def {
    char letter;
    date_field field;
    uint32_t counts; /* Bit n is set if the letter may come n times. */
    pattern_step (*make)(const letter_def *def, size_t count);
    const name_list *names;
};

static pattern_step digits_step(step_kind kind, size_t least, size_t most, sign_style sign) {
    return (pattern_step){.kind = kind, .digits = {.least = least, .most = most, .sign = sign}};
}

static pattern_step make_number(UNUSED const letter_def *def, size_t count) {
    if (count == 1) return digits_step(STEP_NUMBER, 1, PATTERN_MAX_DIGITS, SIGN_IF_NEGATIVE);
    return digits_step(STEP_NUMBER, count, count, SIGN_NEVER);
}

static pattern_step make_count(UNUSED const letter_def *def, size_t count) {
    return digits_step(STEP_NUMBER, count, PATTERN_MAX_DIGITS, SIGN_NEVER);
}

static pattern_step make_day_of_year(const letter_def *def, size_t count) {
    return count == 2 ? digits_step(STEP_NUMBER, 2, 3, SIGN_NEVER) : make_number(def, count);
}

static pattern_step make_week_number(const letter_def *def, size_t count) {
    size_t most = def->field == FIELD_WEEK_OF_YEAR ? 2 : count;
    return digits_step(STEP_NUMBER, count, most, SIGN_NEVER);
}

static pattern_step make_year(UNUSED const letter_def *def, size_t count) {
    if (count == 2) return digits_step(STEP_SHORT_YEAR, 2, 2, SIGN_NEVER);
    return digits_step(STEP_NUMBER, count, PATTERN_MAX_DIGITS,
                       count < 4 ? SIGN_IF_NEGATIVE : SIGN_IF_WIDE);
}

static pattern_step make_fraction(UNUSED const letter_def *def, size_t count) {
    return digits_step(STEP_FRACTION, count, count, SIGN_NEVER);
}

static name_style style_of(size_t count) {
    if (count <= SHORT_NAME_LETTERS) return NAME_SHORT;
    return count == FULL_NAME_LETTERS ? NAME_FULL : NAME_NARROW;
}

static pattern_step make_name(const letter_def *def, size_t count) {
    return (pattern_step){.kind = STEP_NAME, .names = def->names, .style = style_of(count)};
}

static pattern_step make_number_or_name(const letter_def *def, size_t count) {
    if (count >= SHORT_NAME_LETTERS) return make_name(def, count);
    return def->field == FIELD_WEEKDAY ? make_week_number(def, count) : make_number(def, count);
}

static pattern_step make_zone(const letter_def *def, size_t count) {
    step_kind kind = def->letter == 'V' ? STEP_ZONE_ID : STEP_ZONE_NAME;
    return (pattern_step){.kind = kind, .style = style_of(count)};
}

static pattern_step make_gmt_offset(UNUSED const letter_def *def, size_t count) {
    return (pattern_step){.kind = STEP_GMT_OFFSET, .style = style_of(count)};
}

/* +01, +0100, +01:00, and then the last two with seconds. */
static pattern_step offset_step(size_t count, bool is_zero_z) {
    offset_layout layout = {.separator = count == 3 || count == 5 ? ':' : '\0',
                            .needs_minutes = count > 1,
                            .allows_seconds = count > 3,
                            .is_zero_z = is_zero_z};
    return (pattern_step){.kind = STEP_OFFSET, .offset = layout};
}

static pattern_step make_iso_offset(const letter_def *def, size_t count) {
    return offset_step(count, def->letter == 'X');
}

static pattern_step make_mail_offset(const letter_def *def, size_t count) {
    if (count == FULL_NAME_LETTERS) return make_gmt_offset(def, count);
    return count < FULL_NAME_LETTERS ? offset_step(2, false) : offset_step(count, true);
}

static const letter_def letters[] = {
    {'G', FIELD_ERA, COUNTS_UP_TO(5), make_name, &era_names},
    {'y', FIELD_YEAR_OF_ERA, COUNTS_UP_TO(PATTERN_MAX_DIGITS), make_year, NULL},
    {'u', FIELD_YEAR, COUNTS_UP_TO(PATTERN_MAX_DIGITS), make_year, NULL},
    {'Y', FIELD_WEEK_YEAR, COUNTS_UP_TO(PATTERN_MAX_DIGITS), make_year, NULL},
    {'Q', FIELD_QUARTER, COUNTS_UP_TO(5), make_number_or_name, &quarter_names},
    {'q', FIELD_QUARTER, COUNTS_UP_TO(5), make_number_or_name, &quarter_names},
    {'M', FIELD_MONTH, COUNTS_UP_TO(5), make_number_or_name, &month_names},
    {'L', FIELD_MONTH, COUNTS_UP_TO(5), make_number_or_name, &month_names},
    {'w', FIELD_WEEK_OF_YEAR, COUNTS_UP_TO(2), make_week_number, NULL},
    {'W', FIELD_WEEK_OF_MONTH, COUNT_OF(1), make_week_number, NULL},
    {'d', FIELD_DAY_OF_MONTH, COUNTS_UP_TO(2), make_number, NULL},
    {'D', FIELD_DAY_OF_YEAR, COUNTS_UP_TO(3), make_day_of_year, NULL},
    {'E', FIELD_WEEKDAY, COUNTS_UP_TO(5), make_name, &weekday_names},
    {'e', FIELD_WEEKDAY, COUNTS_UP_TO(5), make_number_or_name, &weekday_names},
    {'c', FIELD_WEEKDAY, COUNTS_UP_TO(5) & ~COUNT_OF(2), make_number_or_name, &weekday_names},
    {'a', FIELD_HALF_DAY, COUNT_OF(1), make_name, &half_day_names},
    {'H', FIELD_HOUR, COUNTS_UP_TO(2), make_number, NULL},
    {'k', FIELD_CLOCK_HOUR, COUNTS_UP_TO(2), make_number, NULL},
    {'K', FIELD_HOUR_OF_HALF_DAY, COUNTS_UP_TO(2), make_number, NULL},
    {'h', FIELD_CLOCK_HOUR_OF_HALF_DAY, COUNTS_UP_TO(2), make_number, NULL},
    {'m', FIELD_MINUTE, COUNTS_UP_TO(2), make_number, NULL},
    {'s', FIELD_SECOND, COUNTS_UP_TO(2), make_number, NULL},
    {'S', FIELD_NANOSECOND, COUNTS_UP_TO(NANOSECOND_DIGITS), make_fraction, NULL},
    {'n', FIELD_NANOSECOND, COUNTS_UP_TO(PATTERN_MAX_DIGITS), make_count, NULL},
    {'A', FIELD_MS_OF_DAY, COUNTS_UP_TO(PATTERN_MAX_DIGITS), make_count, NULL},
    {'N', FIELD_NS_OF_DAY, COUNTS_UP_TO(PATTERN_MAX_DIGITS), make_count, NULL},
    {'V', FIELD_OFFSET, COUNT_OF(2), make_zone, NULL},
    {'z', FIELD_OFFSET, COUNTS_UP_TO(4), make_zone, NULL},
    {'O', FIELD_OFFSET, COUNT_OF(1) | COUNT_OF(4), make_gmt_offset, NULL},
    {'X', FIELD_OFFSET, COUNTS_UP_TO(5), make_iso_offset, NULL},
    {'x', FIELD_OFFSET, COUNTS_UP_TO(5), make_iso_offset, NULL},
    {'Z', FIELD_OFFSET, COUNTS_UP_TO(5), make_mail_offset, NULL},
};

typedef struct compiler {
    slice rest;
    date_pattern *pattern;
    size_t open[PATTERN_MAX_DEPTH]; /* The STEP_OPENs that are not closed yet. */
    size_t depth;
    oriel_error *err;
} compiler;

static void add_step(compiler *c, pattern_step step) {
    c->pattern->steps[c->pattern->step_count++] = step;
}

/* Takes `size` bytes of the pattern as they are. */
static void add_literal(compiler *c, size_t size) {
    add_step(c, (pattern_step){.kind = STEP_LITERAL, .literal = {c->rest.data, size}});
    c->rest = slice_skip(c->rest, size);
}

static const letter_def *find_letter(char letter) {
    for (size_t i = 0; i < LENGTH(letters); i++)
        if (letters[i].letter == letter) return &letters[i];
    return NULL;
}

static oriel_status compile_letters(compiler *c) {
    char letter = c->rest.data[0];
    size_t count = 0;
    while (take_char(&c->rest, letter)) count++;
    const letter_def *def = find_letter(letter);
    if (!def)
        return fail(c->err, ORIEL_INVALID_SQL,
                    "unknown pattern letter %c; put plain text in single quotes", letter);
    if (count > PATTERN_MAX_DIGITS || !(def->counts & COUNT_OF(count)))
        return fail(c->err, ORIEL_INVALID_SQL, "a run of %zu of the letter %c has no meaning",
                    count, letter);

    pattern_step step = def->make(def, count);
    step.field = def->field;
    add_step(c, step);
    field_set *needs =
        c->depth ? &c->pattern->steps[c->open[c->depth - 1]].needs : &c->pattern->needs;
    *needs |= FIELD_BIT(def->field);
    return ORIEL_OK;
}

/* The opening quote is taken. Two quotes stand for one, inside quotes and outside. */
static oriel_status compile_quoted(compiler *c) {
    if (slice_starts_with(c->rest, "'") && !slice_starts_with(c->rest, "''")) {
        add_literal(c, 1);
        return ORIEL_OK;
    }
    for (;;) {
        const char *quote = memchr(c->rest.data, '\'', c->rest.size);
        if (!quote) return fail(c->err, ORIEL_INVALID_SQL, "a quote is not closed");
        size_t size = (size_t)(quote - c->rest.data);
        bool is_doubled = slice_starts_with(slice_skip(c->rest, size), "''");
        add_literal(c, size + is_doubled);
        c->rest = slice_skip(c->rest, 1);
        if (!is_doubled) return ORIEL_OK;
    }
}

static oriel_status open_bracket(compiler *c) {
    if (c->depth == PATTERN_MAX_DEPTH)
        return fail(c->err, ORIEL_INVALID_SQL, "brackets nest more than %d deep",
                    PATTERN_MAX_DEPTH);
    c->open[c->depth++] = c->pattern->step_count;
    add_step(c, (pattern_step){.kind = STEP_OPEN, .needs = 0});
    return ORIEL_OK;
}

static oriel_status close_bracket(compiler *c) {
    if (c->depth == 0) return fail(c->err, ORIEL_INVALID_SQL, "a ] has no [ before it");
    c->pattern->steps[c->open[--c->depth]].close = c->pattern->step_count;
    add_step(c, (pattern_step){.kind = STEP_CLOSE});
    return ORIEL_OK;
}

static oriel_status compile_next(compiler *c) {
    char next = c->rest.data[0];
    if (is_letter(next)) return compile_letters(c);
    if (take_char(&c->rest, '\'')) return compile_quoted(c);
    if (take_char(&c->rest, '[')) return open_bracket(c);
    if (take_char(&c->rest, ']')) return close_bracket(c);
    if (next == '{' || next == '}' || next == '#')
        return fail(c->err, ORIEL_INVALID_SQL, "%c is reserved; put it in single quotes", next);
    add_literal(c, 1);
    return ORIEL_OK;
}

/* Tells each number of variable width how many digits to leave for its neighbours. */
static void reserve_digits(date_pattern *pattern) {
    size_t following = 0;
    for (size_t i = pattern->step_count; i-- > 0;) {
        pattern_step *step = &pattern->steps[i];
        bool has_digits = step->kind >= STEP_NUMBER && step->kind <= STEP_FRACTION;
        if (has_digits && step->digits.least == step->digits.most) {
            following += step->digits.most;
            continue;
        }
        if (has_digits) step->digits.reserved = following;
        following = 0;
    }
}

static oriel_status compile_all(arena *a, slice text, compiler *c) {
    if (text.size > PATTERN_MAX_BYTES)
        return fail(c->err, ORIEL_INVALID_SQL, "it is longer than %d bytes", PATTERN_MAX_BYTES);
    c->rest = (slice){arena_text(a, text), text.size};
    if (!c->rest.data) return fail_nomem(c->err);
    TRY(ALLOCATE(a, c->pattern, 1, c->err));
    /* Every step takes a byte, but for those that close brackets left open at the end. */
    TRY(ALLOCATE(a, c->pattern->steps, text.size + PATTERN_MAX_DEPTH, c->err));
    while (c->rest.size > 0) TRY(compile_next(c));
    while (c->depth > 0) TRY(close_bracket(c));
    reserve_digits(c->pattern);
    return ORIEL_OK;
}

oriel_status date_pattern_compile(arena *a, slice text, const date_pattern **out,
                                  oriel_error *err) {
    compiler c = {.err = err};
    oriel_status status = compile_all(a, text, &c);
    if (status == ORIEL_INVALID_SQL)
        error_prefix(err, "invalid date pattern \"%.*s\"", SLICE_ARGS(text_excerpt(text)));
    *out = status == ORIEL_OK ? c.pattern : NULL;
    return status;
}
