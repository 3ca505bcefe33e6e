/* plan_window.c - Checks the WINDOW and EMIT clauses, and fills in their defaults. */
#include "base/calendar.h"
#include "plan/planner.h"

enum { MAX_WINDOWS_PER_RECORD = 1000000 };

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
    int64_t least_ms =
        window->size_ms * (window->kind == WINDOW_SLIDING ? 2 : 1) + window->grace_ms;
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
    if (p->rows.is_table)
        return fail_sql(p->binder.err, syntax->pos, "only a stream can be windowed, not a table");
    TRY(plan_calendar(p, &out->calendar));
    if (out->kind == WINDOW_HOPPING && out->size_ms / out->advance_ms > MAX_WINDOWS_PER_RECORD)
        return fail_sql(p->binder.err, syntax->advance.pos,
                        "this would put each record in over %d windows; use a longer ADVANCE BY",
                        MAX_WINDOWS_PER_RECORD);
    if (!syntax->grace.is_given) {
        out->grace_ms = out->is_final ? 0 : MAX(0, MS_PER_DAY - out->size_ms);
        p->binder.plan->default_grace_ms = out->grace_ms;
    }
    return plan_retention(p, syntax, out);
}
