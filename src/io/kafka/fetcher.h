/* fetcher.h - Reads the committed records of single partitions, each at its own pace. It joins no
 * group and commits nothing. A fetcher and its readers belong to one thread. */
#pragma once

#include "io/kafka/kafka.h"
#include "io/partition_reader.h"

typedef struct fetcher fetcher;

/* Each reader fetches at most about `queue_bytes` ahead. */
oriel_status fetcher_open(const kafka_options *options, size_t queue_bytes, fetcher **out,
                          oriel_error *err);
void fetcher_close(fetcher *f); /* Accepts NULL. Its readers must be closed. */

/* Waits until a reader that had nothing may have something, and passes on the client's trouble. */
void fetcher_wait(fetcher *f, int timeout_ms);
/* Readable when that would return at once. */
int fetcher_descriptor(const fetcher *f);

/* Where a partition that it reads ended when it last heard, or KAFKA_NO_OFFSET. */
int64_t fetcher_known_end(const fetcher *f, const char *topic, int partition);

/* A fetcher can have one reader for each partition. */
oriel_status fetcher_read(fetcher *f, const char *topic, int partition, int64_t offset,
                          partition_reader **out, oriel_error *err);
