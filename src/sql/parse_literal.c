/* parse_literal.c - Literals, bounded integers and spans of time.
 *
 * How a number is written decides its type: 7 is an INT, 7000000000 a BIGINT, 2.50 a
 * DECIMAL(3, 2) and 25E-1 a DOUBLE. A minus belongs to the number, so -2147483648 is an INT. */
#include <inttypes.h>
#include <math.h>

#include "base/calendar.h"
#include "base/number.h"
#include "base/text.h"
#include "data/decimal.h"
#include "sql/grammar.h"
#include "sql/keywords.h"

typedef struct calendar_unit {
    span_unit unit;
    int months;
} calendar_unit;

static const calendar_unit calendar_units[] = {
    {{"WEEK", "WEEKS", 7 * MS_PER_DAY}, 0},
    {{"MONTH", "MONTHS", 31 * MS_PER_DAY}, 1},
    {{"YEAR", "YEARS", 12 * (31 * MS_PER_DAY)}, 12},
};

static oriel_status set_integer(parser *p, slice text, ast_expr *node) {
    int64_t integer;
    if (!parse_int64(text, &integer))
        return fail_sql(p->err, node->pos,
                        "%.*s is too large for a BIGINT; add .0 to make it a DECIMAL",
                        SLICE_ARGS(text_excerpt(text)));
    bool is_int = integer >= INT32_MIN && integer <= INT32_MAX;
    node->literal = value_integer(is_int ? TYPE_INT : TYPE_BIGINT, integer);
    node->type = type_of(node->literal.kind);
    return ORIEL_OK;
}

static oriel_status set_double(parser *p, slice text, ast_expr *node) {
    double real;
    if (!parse_double(text, &real) || isinf(real))
        return fail_sql(p->err, node->pos, "%.*s is too large for a DOUBLE",
                        SLICE_ARGS(text_excerpt(text)));
    node->literal = value_double(real);
    node->type = type_of(TYPE_DOUBLE);
    return ORIEL_OK;
}

static oriel_status set_decimal(parser *p, slice text, ast_expr *node) {
    node->literal = decimal_parse(p->arena, text);
    if (!value_is_error(node->literal)) node->type = decimal_literal_type(p->arena, node->literal);
    TRY(arena_check(p->arena, p->err));
    if (!node->type || node->type->precision > DECIMAL_MAX_PRECISION)
        return fail_sql(p->err, node->pos, "a DECIMAL cannot have more than %d digits",
                        DECIMAL_MAX_PRECISION);
    return ORIEL_OK;
}

static oriel_status parse_number(parser *p, ast_expr *node) {
    buffer text = buffer_in(p->arena);
    bool is_negated = parser_accept(p, "-");
    token number = p->token;
    parser_advance(p);
    /* A variable's value brings its own sign. */
    bool is_negative = slice_starts_with(number.text, "-");
    if (is_negated != is_negative) buffer_append_char(&text, '-');
    buffer_append(&text, slice_skip(number.text, is_negative));
    TRY(buffer_check(&text, p->err));
    if (number.kind == TOKEN_INTEGER) return set_integer(p, buffer_slice(&text), node);
    if (number.kind == TOKEN_DOUBLE) return set_double(p, buffer_slice(&text), node);
    return set_decimal(p, buffer_slice(&text), node);
}

static bool at_number(const parser *p) {
    return token_is_number(parser_at(p, "-") ? parser_peek(p) : p->token);
}

bool at_literal(const parser *p) {
    return at_number(p) || p->token.kind == TOKEN_STRING || parser_at(p, "NULL") ||
           parser_at(p, "TRUE") || parser_at(p, "FALSE");
}

oriel_status parse_literal(parser *p, ast_expr **out) {
    if (!at_literal(p))
        return parser_missing(p, EXPECT_STRING, "a string, a number, TRUE or FALSE");
    TRY(node_new(p, AST_LITERAL, p->token.pos, out));
    ast_expr *node = *out;
    if (at_number(p)) return parse_number(p, node);
    if (p->token.kind == TOKEN_STRING) {
        ast_name string;
        TRY(take_text(p, false, &string));
        node->literal = value_string(slice_of(string.text));
    } else {
        node->literal = parser_at(p, "NULL") ? VALUE_NULL : value_boolean(parser_at(p, "TRUE"));
        parser_advance(p);
    }
    node->type = type_of(node->literal.kind);
    return ORIEL_OK;
}

oriel_status parse_bounded_integer(parser *p, const char *subject, int64_t least, int64_t most,
                                   int64_t *out) {
    if (!at_number(p)) return parser_missing(p, EXPECT_OTHER, "a whole number");
    if (p->token.kind != TOKEN_INTEGER || !parse_int64(p->token.text, out) || *out < least ||
        *out > most)
        return fail_sql(p->err, p->token.pos,
                        "%s must be a whole number from %" PRId64 " to %" PRId64, subject, least,
                        most);
    parser_advance(p);
    return ORIEL_OK;
}

oriel_status refuse_calendar_unit(parser *p) {
    for (size_t i = 0; i < LENGTH(calendar_units); i++) {
        const span_unit *unit = &calendar_units[i].unit;
        if (parser_at(p, unit->singular) || parser_at(p, unit->plural))
            return fail_sql(p->err, p->token.pos,
                            "%s is not a supported unit here: the longest is DAYS, except in the "
                            "SIZE, ADVANCE BY and OFFSET of a TUMBLING or HOPPING window",
                            parser_at(p, unit->plural) ? unit->plural : unit->singular);
    }
    return ORIEL_OK;
}

static bool accept_unit(parser *p, const span_unit *unit) {
    return parser_accept(p, unit->plural) || parser_accept_unlisted(p, unit->singular);
}

/* Sets `out` to one of the unit. */
static oriel_status parse_unit(parser *p, bool takes_calendar, ast_span *out) {
    if (!takes_calendar) TRY(refuse_calendar_unit(p));
    for (const span_unit *unit = time_units; unit < time_units + TIME_UNIT_COUNT; unit++) {
        *out = (ast_span){.ms = unit->ms};
        if (accept_unit(p, unit)) return ORIEL_OK;
    }
    for (size_t i = 0; takes_calendar && i < LENGTH(calendar_units); i++) {
        const calendar_unit *c = &calendar_units[i];
        *out = (ast_span){.ms = c->unit.ms, .months = c->months, .is_in_weeks = c->months == 0};
        if (accept_unit(p, &c->unit)) return ORIEL_OK;
    }
    return parser_unexpected(p);
}

static oriel_status parse_any_span(parser *p, bool takes_calendar, ast_span *out) {
    token amount = p->token;
    if (!at_number(p)) return parser_missing(p, EXPECT_OTHER, "a length of time such as 5 SECONDS");
    if (slice_starts_with(amount.text, "-"))
        return fail_sql(p->err, amount.pos, "a length of time cannot be negative");
    if (amount.kind != TOKEN_INTEGER)
        return fail_sql(p->err, amount.pos,
                        "a length of time is a whole number; use a smaller unit");
    parser_advance(p);
    int64_t count;
    TRY(parse_unit(p, takes_calendar, out));
    if (!parse_int64(amount.text, &count) || count > SQL_MAX_SPAN_MS / out->ms)
        return fail_sql(p->err, amount.pos,
                        "a length of time cannot exceed 2^56 ms, about two million years");
    out->is_given = true;
    out->ms *= count;
    out->months *= count;
    out->pos = amount.pos;
    return ORIEL_OK;
}

oriel_status parse_span(parser *p, ast_span *out) {
    return parse_any_span(p, false, out);
}

oriel_status parse_calendar_span(parser *p, ast_span *out) {
    return parse_any_span(p, true, out);
}
