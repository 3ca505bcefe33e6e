/* log_reader.h - Reads a topic of the embedded log: from its tail in memory, or from its blocks. */
#pragma once

#include "io/partition_reader.h"
#include "server/local/log.h"

/* Hears of records that retention took before a reader got to them. */
typedef struct gap_listener {
    void (*warn)(void *context, const char *message);
    void *context;
} gap_listener;

/* Once the topic is deleted, the reader only fails. */
oriel_status log_reader_open(embedded_log *log, log_topic *t, int64_t offset, gap_listener listener,
                             partition_reader **out, oriel_error *err);

/* These two are for a reader that log_reader_open gave. */
void log_reader_set_listener(partition_reader *reader, gap_listener listener);
/* NULL once it is deleted. */
const log_topic *log_reader_topic(const partition_reader *reader);

/* For the log: the topic is about to grow by these records, or to be deleted. */
void log_readers_offer(log_topic *t, slice records);
void log_readers_orphan(log_topic *t);
