/* reader_pool.h - Lets any number of readers on the loop read the same partition, with a bounded
 * number of clients.
 *
 *     topic --> lane: a fetcher --> feed: its one place in a partition --> cursors
 *
 * Cursors that are near each other share a feed, as all do that have caught up. One that falls
 * behind moves to another lane, and holds nobody up. When the lanes run out, they take turns. */
#pragma once

#include "runtime/kafka/writer_watch.h"
#include "server/kafka/broker_link.h"

typedef struct pooled_topic pooled_topic;

/* Start from `link`. */
typedef struct reader_pool {
    broker_link *link;
    pooled_topic *topics; /* A list. */
} reader_pool;

/* What such a reader gives lasts until it is next asked, and is in no arena of the caller's. */
oriel_status reader_pool_read(reader_pool *pool, const char *topic_name, int partition,
                              int64_t offset, partition_reader **out, oriel_error *err);
/* Each of its readers has a place for one, which starts as NO_PROMISE. */
promise *pooled_reader_promise(partition_reader *r);

/* Several times a second. */
void reader_pool_tick(reader_pool *pool);
/* Closes the clients that have no reader: when topics may have been made anew, and at the end. */
void reader_pool_drop_idle(reader_pool *pool);
