/* loader.h - Writes the records of the engine's queue and of files to their topics, in no
 * transaction. */
#pragma once

#include "runtime/kafka/outlet.h"

/* Start from `cluster`. It connects when it first has something to write. */
typedef struct loader {
    cluster *cluster;
    workplace place;
    outlet **outlets;
    size_t outlet_count;
    uint64_t counted; /* Of the records that it has sent, those that the engine's counts include. */
} loader;

/* Takes back what has not been delivered, as far as it can. It may then be used again. */
void loader_close(loader *l);

/* Sends what the engine has queued, and hears of what was sent before. */
oriel_status loader_send_queued(loader *l, oriel_error *err);
oriel_status loader_send_files(loader *l, const file_feed_options *files, oriel_error *err);
/* Waits until all is delivered. */
oriel_status loader_flush(loader *l, oriel_error *err);

bool loader_has_room(const loader *l, size_t record_count, size_t byte_count);
