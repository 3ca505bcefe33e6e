/* fetcher.h - Reads the committed records of single partitions, each at its own pace. It joins no
 * group and commits nothing. A fetcher and its readers belong to one thread. */
#pragma once

#include "io/kafka/kafka.h"

typedef struct fetcher fetcher;
typedef struct partition_reader partition_reader;

/* Each reader fetches about `queue_bytes` ahead. */
oriel_status fetcher_open(const kafka_options *options, size_t queue_bytes, fetcher **out,
                          oriel_error *err);
void fetcher_close(fetcher *f); /* Accepts NULL. Its readers must be closed. */

/* Waits until a reader that had nothing may have something, and passes on the client's trouble. */
void fetcher_wait(fetcher *f, int timeout_ms);
/* Readable when that would return at once. */
int fetcher_descriptor(const fetcher *f);

/* A fetcher can have one reader for each partition. */
oriel_status partition_reader_open(fetcher *f, const char *topic, int partition, int64_t offset,
                                   partition_reader **out, oriel_error *err);
void partition_reader_close(partition_reader *r); /* Accepts NULL. */

typedef struct fetched {
    record *records; /* Their payloads are padded for a decoder. */
    int64_t *offsets;
    size_t count;
    int64_t next_offset; /* Offsets have gaps, so this may be well past the last record. */
    bool is_at_end;      /* When last heard of, the partition had no more. */
} fetched;

/* Copies into `a` some of what has arrived, without waiting. */
oriel_status partition_reader_take(partition_reader *r, arena *a, fetched *out, oriel_error *err);
