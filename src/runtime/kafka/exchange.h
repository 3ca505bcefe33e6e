/* exchange.h - The records of a repartition topic. After the format's version, each is one of
 *
 *     'r' places (flags row headers)...      rows, as the state stores them
 *     'p' sender time pace                   progress
 *
 * Each sending stage ends every transaction with its progress, to all partitions. The receiving
 * stage holds its stream time back to the least of those, so that a sender that works off a backlog
 * faster than the others cannot make their records late. */
#pragma once

#include "format/record_codec.h"
#include "runtime/kafka/workplace.h"
#include "state/kept_row.h"

/* The numbers are stored. */
typedef enum pace {
    PACE_BEHIND = 0, /* More records are waiting. */
    PACE_IDLE = 1,  /* It has caught up, so what others have sent until now need not wait for it. */
    PACE_ENDED = 2, /* It has reached the end of a run that has one. */
} pace;

typedef struct progress_mark {
    int sender; /* A partition, or -1 if the record is no mark. */
    int64_t time_ms;
    pace pace;
} progress_mark;

/* Rows on their way to one partition. */
typedef struct parcel {
    buffer rows;
    size_t place_count;
} parcel;

typedef struct exchange_writer {
    workplace *place;
    const plan_exchange *exchange;
    int partition;
    producer_topic *topic;
    size_t most_places; /* In one record. */
    row_shape shape;
    kept_row *row;
    record_format partner_format;
    record_encoder *partner_encoder;
    parcel *parcels; /* For each partition. */
    buffer record;
    arena scratch;
} exchange_writer;

/* `index` is that of the exchange. The writer must start zeroed, and lives partly in `a`. */
oriel_status exchange_writer_open(exchange_writer *w, workplace *place, size_t index, int partition,
                                  arena *a, oriel_error *err);
void exchange_writer_release(exchange_writer *w);

oriel_status exchange_write_rows(exchange_writer *w, const batch *rows, oriel_error *err);
oriel_status exchange_write_progress(exchange_writer *w, int64_t time_ms, pace now,
                                     oriel_error *err);

/* What a run of records holds. Each array has an item for each record. */
typedef struct exchanged {
    batch rows;
    uint32_t *place_ends;
    int64_t *times_ms; /* The latest of its rows, or INT64_MIN. */
    progress_mark *marks;
} exchanged;

/* `node` is the one whose rows they are. The result lives in `a` and points into the records. */
oriel_status exchange_read(const plan_node *node, const row_shape *shape, const fetched *records,
                           arena *a, exchanged *out, oriel_error *err);
