/* parse_window.c - The clauses about time: WINDOW, and a join's WITHIN. */
#include "sql/grammar.h"

static oriel_status parse_window_kind(parser *p, window_kind *kind) {
    /* ksqlDB lets a window have a name, which nothing can refer to. */
    if (token_is_name(p->token) && parser_peek(p).kind == TOKEN_WORD &&
        !token_is(parser_peek(p), "SIZE"))
        parser_advance(p);
    if (parser_accept(p, "TUMBLING"))
        *kind = WINDOW_TUMBLING;
    else if (parser_accept(p, "HOPPING"))
        *kind = WINDOW_HOPPING;
    else if (parser_accept(p, "SLIDING"))
        *kind = WINDOW_SLIDING;
    else if (parser_accept(p, "SESSION"))
        *kind = WINDOW_SESSION;
    else
        return parser_unexpected(p);
    return ORIEL_OK;
}

static oriel_status parse_size(parser *p, ast_window *window) {
    bool is_session = window->kind == WINDOW_SESSION;
    if (!is_session) TRY(parser_expect(p, "SIZE"));
    TRY(window_has_grid(window->kind) ? parse_calendar_span(p, &window->size)
                                      : parse_span(p, &window->size));
    /* A sliding window includes both its ends, so even one of size 0 holds records. */
    if (window->size.ms == 0 && window->kind != WINDOW_SLIDING)
        return fail_sql(p->err, window->size.pos, "%s must be at least 1 ms",
                        is_session ? "a session's gap" : "SIZE");
    return ORIEL_OK;
}

static oriel_status parse_advance(parser *p, ast_window *window) {
    if (parser_at(p, ")"))
        return fail_sql(
            p->err, p->token.pos,
            "a HOPPING window needs ADVANCE BY, as in (SIZE 5 MINUTES, ADVANCE BY 1 MINUTE)");
    TRY(parser_expect(p, ","));
    TRY(parser_expect(p, "ADVANCE"));
    TRY(parser_expect(p, "BY"));
    TRY(parse_calendar_span(p, &window->advance));
    if (window->advance.ms == 0 || window->advance.ms > window->size.ms)
        return fail_sql(p->err, window->advance.pos, "ADVANCE BY must be from 1 ms to SIZE");
    return ORIEL_OK;
}

static oriel_status parse_grace(parser *p, ast_span *grace) {
    TRY(parser_expect(p, "PERIOD"));
    return parse_span(p, grace);
}

static oriel_status parse_zone(parser *p, ast_name *zone) {
    TRY(parser_expect(p, "ZONE"));
    zone->pos = p->token.pos;
    return parse_string(p, "a time zone such as 'Europe/Paris'", &zone->text);
}

static oriel_status parse_offset(parser *p, ast_span *offset) {
    bool is_negative = parser_accept_unlisted(p, "-");
    TRY(parse_calendar_span(p, offset));
    if (!is_negative) return ORIEL_OK;
    offset->ms = -offset->ms;
    offset->months = -offset->months;
    return ORIEL_OK;
}

static bool at_repeated_option(const parser *p, const ast_window *window) {
    return (parser_at(p, "GRACE") && window->grace.is_given) ||
           (parser_at(p, "RETENTION") && window->retention.is_given) ||
           (parser_at(p, "TIME") && window->zone.text) ||
           (parser_at(p, "OFFSET") && window->offset.is_given);
}

static oriel_status parse_option(parser *p, ast_window *window) {
    if (at_repeated_option(p, window))
        return fail_sql(p->err, p->token.pos, "the window has this option already");
    if (parser_accept(p, "GRACE")) return parse_grace(p, &window->grace);
    if (parser_accept(p, "RETENTION")) return parse_span(p, &window->retention);
    if (window_has_grid(window->kind)) {
        if (parser_accept(p, "TIME")) return parse_zone(p, &window->zone);
        if (parser_accept(p, "OFFSET")) return parse_offset(p, &window->offset);
    } else if (parser_at(p, "TIME") || parser_at(p, "OFFSET")) {
        return fail_sql(p->err, p->token.pos,
                        "only TUMBLING and HOPPING windows have a TIME ZONE or an OFFSET: the "
                        "others lie where their records do");
    }
    if (parser_at(p, "ADVANCE") && window->kind != WINDOW_HOPPING)
        return fail_sql(p->err, p->token.pos, "only a HOPPING window has ADVANCE BY");
    return parser_unexpected(p);
}

oriel_status parse_window(parser *p, ast_window *window) {
    window->pos = p->previous.pos;
    TRY(parse_window_kind(p, &window->kind));
    TRY(parser_expect(p, "("));
    TRY(parse_size(p, window));
    if (window->kind == WINDOW_HOPPING) TRY(parse_advance(p, window));
    while (parser_accept(p, ",")) TRY(parse_option(p, window));
    return parser_expect(p, ")");
}

oriel_status parse_within(parser *p, ast_join *join) {
    if (parser_accept(p, "(")) {
        TRY(parse_span(p, &join->before));
        TRY(parser_expect(p, ","));
        TRY(parse_span(p, &join->after));
        TRY(parser_expect(p, ")"));
    } else {
        TRY(parse_span(p, &join->before));
        join->after = join->before;
    }
    return parser_accept(p, "GRACE") ? parse_grace(p, &join->grace) : ORIEL_OK;
}
