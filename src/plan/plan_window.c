/* plan_window.c - Checks the WINDOW and EMIT clauses, and fills in their defaults. */
#include "base/calendar.h"
#include "plan/planner.h"

static oriel_status check_emit_final(planner *p) {
    const ast_query *query = p->query;
    if (query->window.kind == WINDOW_NONE)
        return fail_sql(p->binder.err, query->emit_pos,
                        "EMIT FINAL needs a WINDOW clause: without one no result is ever final");
    if (settings_flag(&p->binder.catalog->settings, SETTING_EMIT_FINAL)) return ORIEL_OK;
    return fail_sql(p->binder.err, query->emit_pos,
                    "EMIT FINAL is switched off by " SETTING_EMIT_FINAL);
}

static oriel_status plan_retention(planner *p, const ast_window *syntax, window_plan *window) {
    int64_t least_ms = window_least_retention_ms(window);
    window->retention_ms = syntax->retention.is_given ? syntax->retention.ms : least_ms;
    if (window->retention_ms >= least_ms) return ORIEL_OK;
    error_set(p->binder.err, syntax->retention.pos,
              "RETENTION must cover %s plus the grace period, which is %lld ms",
              window->kind == WINDOW_SLIDING ? "twice the size" : "the window's size",
              (long long)least_ms);
    if (!syntax->grace.is_given)
        error_append(p->binder.err, "; give a GRACE PERIOD shorter than the default");
    return ORIEL_INVALID_SQL;
}

/* Such rows need no grace but their own disorder. A session can have begun any time ago. */
static bool has_bounded_disorder(const relation *rows) {
    return rows->timing.is_known && rows->window != WINDOW_SESSION;
}

static oriel_status check_roll_up(planner *p) {
    oriel_error *err = p->binder.err;
    const ast_window *syntax = &p->query->window;
    const relation *rows = &p->rows;
    if (rows->window == WINDOW_NONE)
        return fail_sql(err, syntax->pos,
                        "only a stream or a windowed table can be windowed, not a table with no "
                        "windows");
    if (relation_changes(rows) && !window_has_grid(syntax->kind))
        return fail_sql(err, syntax->pos,
                        "%s windows cannot take back a row that changes, so their source must be "
                        "made with EMIT FINAL",
                        window_kind_name(syntax->kind));
    if (syntax->grace.is_given || p->query->emit != EMIT_FINAL || has_bounded_disorder(rows))
        return ORIEL_OK;
    return fail_sql(err, syntax->pos, "this window needs a GRACE PERIOD, %s",
                    rows->window == WINDOW_SESSION
                        ? "as long as the longest session with its gap and grace"
                        : "since no query here makes its source: give the size and grace of that "
                          "table's windows");
}

oriel_status plan_window(planner *p, window_plan *out) {
    const ast_window *syntax = &p->query->window;
    *out = (window_plan){
        .kind = syntax->kind,
        .size_ms = syntax->size.ms,
        .advance_ms = syntax->kind == WINDOW_HOPPING ? syntax->advance.ms : syntax->size.ms,
        .grace_ms = syntax->grace.ms,
        .is_final = p->query->emit == EMIT_FINAL,
    };
    if (out->is_final) TRY(check_emit_final(p));
    if (out->kind == WINDOW_NONE) return ORIEL_OK;
    if (p->rows.is_table) TRY(check_roll_up(p));
    TRY(plan_calendar(p, &out->calendar));
    if (out->kind == WINDOW_HOPPING && out->size_ms / out->advance_ms > MAX_WINDOWS_PER_RECORD)
        return fail_sql(p->binder.err, syntax->advance.pos,
                        "this would put each record in over %d windows; use a longer ADVANCE BY",
                        MAX_WINDOWS_PER_RECORD);
    if (!syntax->grace.is_given && !has_bounded_disorder(&p->rows)) {
        out->grace_ms = out->is_final ? 0 : MAX(0, MS_PER_DAY - out->size_ms);
        p->binder.plan->default_grace_ms = out->grace_ms;
    }
    TRY(plan_retention(p, syntax, out));
    out->grace_ms += p->rows.timing.disorder_ms;
    out->retention_ms += p->rows.timing.disorder_ms;
    return ORIEL_OK;
}
