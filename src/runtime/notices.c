/* notices.c - Tells the engine's owner about what was skipped or looks wrong. */
#include <stdarg.h>
#include <stdio.h>

#include "exec/event_time.h"
#include "plan/settings.h"
#include "runtime/topology.h"

enum { LONGEST_NOTICE = 1024 };

void engine_notify(engine *e, notice_kind kind, sql_pos at, const char *format, ...) {
    if (!e->options.on_notice) return;
    char message[LONGEST_NOTICE];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    e->options.on_notice(e->options.context, &(notice){kind, message, at});
}

bool engine_stops_at(const engine *e, const char *problem) {
    if (is_ahead_problem(problem)) return false;
    const char *setting =
        is_time_problem(problem) ? SETTING_FAIL_ON_BAD_TIME : SETTING_FAIL_ON_UNREADABLE;
    return e->options.is_strict || settings_flag(&e->catalog.settings, setting);
}

notice_kind count_skipped(engine_counts *counts, const char *problem) {
    bool is_ahead = is_ahead_problem(problem);
    ++*(is_ahead ? &counts->records_too_far_ahead : &counts->records_unreadable);
    return is_ahead ? NOTICE_TOO_FAR_AHEAD : NOTICE_UNREADABLE;
}

oriel_status engine_skip_record(engine *e, const char *where, const char *problem,
                                oriel_error *err) {
    notice_kind kind = count_skipped(&e->counts, problem);
    if (engine_stops_at(e, problem)) return fail(err, ORIEL_BAD_DATA, "%s: %s", where, problem);
    engine_notify(e, kind, NO_POS, "%s: %s", where, problem);
    return ORIEL_OK;
}
