/* test_rows.h - Keeps the rows of every stream and table until an ASSERT takes them. */
#pragma once

#include "cli/test_difference.h"
#include "runtime/engine.h"

typedef struct row_queue row_queue;
typedef struct source_watch source_watch;

/* Start from {.engine = e}. The log must outlive the engine's last drain. */
typedef struct row_log {
    engine *engine;
    arena arena;
    row_queue *queues;
    source_watch *watches;
} row_log;

/* Starts to keep the rows of the streams and tables that are new since the last call. */
oriel_status row_log_watch(row_log *log, oriel_error *err);

/* Does ASSERT VALUES or ASSERT NULL VALUES. A wrong row is ORIEL_FAILED, and fills `d`. */
oriel_status row_log_assert(row_log *log, const statement *s, difference *d, oriel_error *err);

/* Fails likewise if a stream or table that was asserted on has a row left. */
oriel_status row_log_check_taken(const row_log *log, difference *d, oriel_error *err);

void row_log_release(row_log *log);
