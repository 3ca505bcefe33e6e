/* outlet.h - Writes rows to the topic of a stream or table, each in the partition of its key.
 *
 * With a cache, a table's changes wait there until it is flushed or full, and only the last change
 * of each key is written. */
#pragma once

#include "format/record_codec.h"
#include "runtime/kafka/workplace.h"
#include "state/key_table.h"

/* Start from the members up to `cache_limit`. */
typedef struct outlet {
    workplace *place;
    const source_def *sink;
    int partition_count;
    int keyless_partition; /* For rows with no key; -1 for each in turn. */
    bool is_uncounted;     /* Late records are no rows of the result. */
    size_t cache_limit;    /* In bytes, or 0 for no cache. */

    producer_topic *topic;
    record_encoder *encoder;
    key_table cache;
    size_t cache_bytes;
    uint64_t change_count, seed;
    arena scratch;
} outlet;

oriel_status outlet_open(outlet *o, oriel_error *err);
void outlet_release(outlet *o);

/* The function of a row_sink whose context is an outlet. */
oriel_status outlet_write(void *context, const batch *rows, oriel_error *err);
/* For a record that is encoded already. It bypasses the cache. */
oriel_status outlet_send(outlet *o, const record *r, oriel_error *err);
oriel_status outlet_flush(outlet *o, oriel_error *err);

/* For the key of a record. Its window does not count, so all the windows of a key stay together. */
int partition_of_key(const source_def *source, slice key, int partition_count);
