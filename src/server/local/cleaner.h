/* cleaner.h - Goes round the log's topics, and applies their retention and compaction. */
#pragma once

#include "plan/catalog.h"
#include "server/local/compaction.h"

typedef struct cleaner {
    int64_t interval_ms; /* Between rounds. Keeping to it is the owner's job. */
    int64_t retention_ms, compaction_lag_ms;

    bool is_in_round;
    int64_t now_ms;    /* The time of day when the round began. */
    uint64_t topic_id; /* Those with a lower one have had their turn. */
    bool is_compacting;
    compaction compaction;
} cleaner;

/* Reads the ksql.server.log settings. */
oriel_status cleaner_init(cleaner *c, const settings *s, oriel_error *err);
void cleaner_release(cleaner *c);

void cleaner_begin_round(cleaner *c, int64_t now_ms);
/* Does a bounded share of the round. Topics may come and go between steps. A failure that is not
 * the log's costs only that topic's turn. */
oriel_status cleaner_step(cleaner *c, embedded_log *log, oriel_error *err);
