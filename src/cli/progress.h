/* progress.h - A line on standard error that shows how far a long run has come. It appears only on
 * a terminal, and only while nothing else is being printed there. A zeroed one never appears. */
#pragma once

#include "runtime/file_feed.h"

typedef struct progress {
    bool is_enabled, is_shown;
    int64_t started_ms, next_draw_ms;
} progress;

void progress_start(progress *bar);
/* Cheap enough to call for every batch. */
void progress_update(progress *bar, const feed_progress *feed, uint64_t records_read);
/* Call before printing anything else to the terminal. */
void progress_clear(progress *bar);
