/* cleaner.c - Both kinds of cleaning go by when a block was appended, never by its records' times.
 */
#include "server/local/cleaner.h"

#include <inttypes.h>

#include "base/calendar.h"
#include "base/number.h"
#include "plan/settings.h"

#define SETTING_RETENTION "ksql.server.log.retention.ms"
#define SETTING_COMPACTION_LAG "ksql.server.log.compaction.lag.ms"
#define SETTING_CLEANUP_INTERVAL "ksql.server.log.cleanup.interval.ms"

#define TOMBSTONE_RETENTION_MS MS_PER_DAY

/* Leaves *span_ms as it is if the setting was not given. */
static oriel_status read_span(const settings *s, const char *name, int64_t least_ms,
                              int64_t *span_ms, oriel_error *err) {
    const char *text = settings_text(s, name);
    if (!text || (parse_int64(slice_of(text), span_ms) && *span_ms >= least_ms)) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "%s must be a whole number, at least %" PRId64 ", and not '%s'",
                name, least_ms, text);
}

oriel_status cleaner_init(cleaner *c, const settings *s, oriel_error *err) {
    *c = (cleaner){.interval_ms = 5 * MS_PER_MINUTE,
                   .retention_ms = 7 * MS_PER_DAY,
                   .compaction_lag_ms = MS_PER_HOUR};
    TRY(read_span(s, SETTING_RETENTION, -1, &c->retention_ms, err));
    TRY(read_span(s, SETTING_COMPACTION_LAG, 0, &c->compaction_lag_ms, err));
    return read_span(s, SETTING_CLEANUP_INTERVAL, 1, &c->interval_ms, err);
}

void cleaner_release(cleaner *c) {
    compaction_release(&c->compaction);
}

static oriel_status note_block(void *found, const log_block *block, bool *stop,
                               UNUSED oriel_error *err) {
    *(log_block *)found = *block;
    *stop = true;
    return ORIEL_OK;
}

/* The end of the last block that was appended before `time_ms`, by bisection; or the start. */
static oriel_status find_cut(embedded_log *log, const log_topic *t, int64_t time_ms, int64_t *out,
                             oriel_error *err) {
    int64_t low = t->start, high = t->end;
    for (int64_t probe = low; low < high; probe = low + (high - low) / 2) {
        log_block next = {.appended_ms = INT64_MAX};
        TRY(log_scan(log, t, probe, note_block, &next, err));
        if (next.appended_ms < time_ms)
            low = next.end;
        else
            high = probe;
    }
    *out = low;
    return ORIEL_OK;
}

static oriel_status expire(const cleaner *c, embedded_log *log, log_topic *t, oriel_error *err) {
    int64_t retention_ms = t->retention_ms ? t->retention_ms : c->retention_ms, start;
    if (!t->expires || retention_ms < 0) return ORIEL_OK;
    TRY(find_cut(log, t, c->now_ms - retention_ms, &start, err));
    return start > t->start ? log_cut_front(log, t, start, err) : ORIEL_OK;
}

void cleaner_begin_round(cleaner *c, int64_t now_ms) {
    c->is_in_round = true;
    c->now_ms = now_ms;
    c->topic_id = 0;
    c->compaction = (compaction){.newest_ms = now_ms - c->compaction_lag_ms,
                                 .tombstones_to_ms = now_ms - TOMBSTONE_RETENTION_MS};
}

static void turn_to(cleaner *c, uint64_t topic_id) {
    compaction_release(&c->compaction);
    c->is_compacting = false;
    c->topic_id = topic_id;
}

static oriel_status clean(cleaner *c, embedded_log *log, log_topic *t, oriel_error *err) {
    if (c->is_compacting) return compaction_step(&c->compaction, log, t, err);
    c->is_compacting = true;
    return expire(c, log, t, err);
}

oriel_status cleaner_step(cleaner *c, embedded_log *log, oriel_error *err) {
    log_topic *t = log->topics;
    while (t && t->id < c->topic_id) t = t->next;
    if (!t || t->id != c->topic_id) turn_to(c, t ? t->id : 0);
    c->is_in_round = t != NULL;
    if (!t) return ORIEL_OK;
    oriel_status status = clean(c, log, t, err);
    if (status != ORIEL_OK) error_prefix(err, "topic %s cannot be cleaned", t->name);
    if (status != ORIEL_OK || !t->compacts || c->compaction.phase == COMPACTION_DONE)
        turn_to(c, t->id + 1);
    return status;
}
