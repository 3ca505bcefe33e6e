/* inlet.h - One partition on its way into a task, decoded, and taken record by record.
 *
 * Among several inlets the record with the smallest timestamp goes first. One that is empty is
 * waited for while it may still have something earlier, as Kafka Streams does. */
#pragma once

#include "runtime/kafka/exchange.h"

/* Start from the members up to `max_idle_ms`. */
typedef struct inlet {
    const broker_topic *topic;
    int partition;
    const source_def *source; /* NULL for a repartition topic, which holds the rows of `node`. */
    const plan_node *node;
    int64_t position;    /* The offset of the next record to be taken. */
    int64_t end_offset;  /* At which it stops, or INT64_MAX. */
    int64_t max_idle_ms; /* max.task.idle.ms */

    partition_reader *reader;
    record_decoder *decoder;
    row_shape shape;
    arena arena; /* Holds the next three. */
    fetched fetched;
    exchanged decoded;     /* A source's has a place for each record, and no marks. */
    const char **problems; /* Of a source's records. */
    size_t first, next;    /* The records between these are taken, but not yet passed. */
    size_t rows_passed;
    int64_t idle_since_ms;
    int64_t promised_ms; /* Nothing earlier is on its way from other stages; or INT64_MAX. */

    /* Records that wait, as if they had not arrived, until the registry gives their schemas. */
    fetched withheld;
    oriel_error why_withheld;
} inlet;

/* Readies all but the reader. `wanted` marks the columns of a source to decode. */
oriel_status inlet_prepare(inlet *in, const bool *wanted, cpu_features cpu, arena *a,
                           oriel_error *err);
/* The same, with a reader from Kafka. Records that the broker has deleted since the position was
 * committed get a warning. */
oriel_status inlet_open(inlet *in, cluster *c, fetcher *f, const bool *wanted, arena *a,
                        oriel_error *err);
void inlet_close(inlet *in);

/* Fetches more if all records are passed. */
oriel_status inlet_fill(inlet *in, oriel_error *err);
/* The same with no decoding, for an inlet that is merged with no other. inlet_skip follows. */
oriel_status inlet_fetch(inlet *in, oriel_error *err);
/* Moves the position past that many of the records that were fetched. */
void inlet_skip(inlet *in, size_t count);

static inline void inlet_pass_all(inlet *in) {
    inlet_skip(in, in->fetched.count - in->next);
}

static inline bool inlet_is_empty(const inlet *in) {
    return in->next == in->fetched.count;
}

/* Its owner should say why, now and then, and try again soon: nothing will wake it for that. */
static inline bool inlet_withholds(const inlet *in) {
    return in->withheld.count > 0;
}

static inline bool inlet_has_ended(const inlet *in) {
    return in->position >= in->end_offset;
}

static inline bool inlet_is_caught_up(const inlet *in) {
    return inlet_has_ended(in) || (inlet_is_empty(in) && in->fetched.is_at_end);
}

/* NULL if none withholds any records. */
const char *inlets_why_withheld(const inlet *inlets, size_t count);

/* The latest time that a record can have and still go before all that the empty inlets may get. */
int64_t inlets_horizon_ms(const inlet *inlets, size_t count);

/* The inlet whose record is next, or NULL if none is within the horizon. A later one wins a tie. */
inlet *inlets_choose(inlet *inlets, size_t count, int64_t horizon_ms);

/* Takes the next record, whose rows get that cause. */
static inline void inlet_take(inlet *in, uint64_t cause) {
    const uint32_t *ends = in->decoded.place_ends;
    for (size_t place = in->next ? ends[in->next - 1] : 0; place < ends[in->next]; place++)
        in->decoded.rows.causes[place] = cause;
    in->next++;
}

/* The rows of the records that are taken. */
batch inlet_rows(const inlet *in);

/* Moves the position past the records that are taken. */
void inlet_pass(inlet *in);
