/* pacer.c - Measures quiet, and intervals. */
#include "runtime/pacer.h"

#include "exec/time_marks.h"

void pacer_hear(pacer *p, const source_def *source, const batch *rows) {
    if (rows->row_count == 0 || (source && !source_has_time(source))) return;
    p->is_quiet = false;
    const schema *s = source ? &source->format.schema : NULL;
    const value *starts =
        s && s->is_table ? rows->columns[schema_pseudo(s, PSEUDO_WINDOWSTART)] : NULL;
    FOR_EACH_ROW (rows, row) {
        if (starts && (rows->flags[row] & ROW_NO_KEY)) continue;
        p->heard_ms = MAX(p->heard_ms, starts ? time_of_bound(starts[row]) : rows->times_ms[row]);
    }
}

bool pacer_is_idle(pacer *p, int64_t timeout_ms, bool is_caught_up, int64_t clock_ms) {
    if (!p->is_quiet) {
        p->quiet_since_ms = clock_ms;
        p->heard_before_quiet_ms = p->heard_ms;
    }
    p->is_quiet = is_caught_up;
    int64_t quiet_ms = clock_ms - p->quiet_since_ms;
    if (!is_caught_up || quiet_ms < timeout_ms) return false;
    if (p->heard_before_quiet_ms >= 0)
        p->heard_ms = MIN(p->heard_before_quiet_ms + quiet_ms, EVENT_TIME_MAX_MS);
    return true;
}

/* Intervals keep their rhythm, and those that were missed are not made up for. */
bool pacer_is_due(pacer *p, int64_t every_ms, int64_t clock_ms) {
    if (p->next_release_ms == 0) p->next_release_ms = clock_ms + every_ms;
    if (clock_ms < p->next_release_ms) return false;
    p->next_release_ms = clock_ms + every_ms - (clock_ms - p->next_release_ms) % every_ms;
    return true;
}
