/* feed.h - One reader of a partition, whose latest records are kept for several to take. */
#pragma once

#include "io/partition_reader.h"

/* Records that were fetched together. It is freed when the last of its holders lets go. */
typedef struct feed_chunk feed_chunk;

/* Accepts NULL. */
void feed_chunk_let_go(feed_chunk *c);

/* A zeroed one is closed. */
typedef struct feed {
    partition_reader *reader;
    int64_t start, end; /* It has all the records between these offsets. */
    bool is_at_end;
    feed_chunk *oldest, *newest;
    feed_chunk *spare; /* To fetch into. */
    size_t kept_bytes;
} feed;

/* It takes the reader over, which is at `offset`. */
void feed_open(feed *f, partition_reader *source, int64_t offset);
void feed_close(feed *f);

/* Whether it can give what is at that offset, or is about to. */
bool feed_is_near(const feed *f, int64_t offset);
/* Whether it keeps any from that offset on. */
bool feed_has_records(const feed *f, int64_t offset);

/* Takes in what has arrived. If that is any record, it sets *has_grown. */
oriel_status feed_fetch(feed *f, bool *has_grown, oriel_error *err);
/* Forgets what lies before `offset`, and more if it keeps too much. */
void feed_trim(feed *f, int64_t offset);

/* Some records from an offset that it is near. The caller holds the result, if it is not NULL, for
 * as long as it needs them. */
feed_chunk *feed_give(feed *f, int64_t offset, fetched *out);
