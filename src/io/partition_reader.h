/* partition_reader.h - Reads one partition in order, from Kafka or from the embedded log. */
#pragma once

#include "format/record.h"

typedef struct fetched {
    record *records; /* Their payloads are padded for a decoder. */
    int64_t *offsets;
    size_t count;
    int64_t next_offset; /* Offsets have gaps, so this may be well past the last record. */
    bool is_at_end;      /* When last heard of, the partition had no more. */
} fetched;

typedef struct partition_reader partition_reader;

/* The first member of each kind of reader. */
struct partition_reader {
    /* Copies into `a` some of what has arrived, without waiting. */
    oriel_status (*take)(partition_reader *self, arena *a, fetched *out, oriel_error *err);
    void (*close)(partition_reader *self);
};

static inline oriel_status partition_reader_take(partition_reader *r, arena *a, fetched *out,
                                                 oriel_error *err) {
    return r->take(r, a, out, err);
}

/* Accepts NULL. */
static inline void partition_reader_close(partition_reader *r) {
    if (r) r->close(r);
}
