/* log_append.c - Gives records their offsets. What arrives in one turn of the loop is one write. */
#include "io/clock.h"
#include "server/local/log_reader.h"

enum { MOST_UNWRITTEN_BYTES = 512 << 10 };

oriel_status log_put_draft(embedded_log *log, log_topic *t, log_draft *draft, oriel_error *err) {
    if (draft->count == 0) return ORIEL_OK;
    t->appended_ms = MAX(t->appended_ms, wall_clock_ms());
    log_cut from = {0}, to;
    for (size_t i = 0; log_draft_cut(draft, i, &to); i++, from = to) {
        log_block block = {.first = t->end + (int64_t)from.count,
                           .end = t->end + (int64_t)to.count,
                           .appended_ms = t->appended_ms,
                           .records = {draft->bytes.data + from.size, to.size - from.size}};
        TRY(log_put_block(log, t, &block, err));
    }
    log_readers_offer(t, buffer_slice(&draft->bytes));
    t->end += (int64_t)draft->count;
    log->has_grown = true;
    log_draft_clear(draft);
    return log_put_topic(log, t, err);
}

oriel_status log_flush(embedded_log *log, oriel_error *err) {
    TRY(log_check(log, err));
    if (log->unwritten_bytes == 0) return ORIEL_OK;
    for (log_topic *t = log->topics; t; t = t->next) TRY(log_put_draft(log, t, &t->unwritten, err));
    log->unwritten_bytes = 0;
    return log_commit(log, NULL, err);
}

oriel_status log_append(embedded_log *log, log_topic *t, const record *records, size_t count,
                        oriel_error *err) {
    size_t size_before = t->unwritten.bytes.size;
    TRY(log_check(log, err));
    TRY(log_draft_add(&t->unwritten, records, count, err));
    log->unwritten_bytes += t->unwritten.bytes.size - size_before;
    return log->unwritten_bytes < MOST_UNWRITTEN_BYTES ? ORIEL_OK : log_flush(log, err);
}
