/* kafka_work.h - What the Kafka platform makes of a work order: a query, or a table. */
#pragma once

#include "server/kafka/writers.h"

typedef struct kafka_work kafka_work;

typedef struct work_class {
    /* Called with every step of the platform. `is_tick` is set several times a second. */
    oriel_status (*step)(kafka_work *w, bool is_tick, int64_t *sleep_ms, oriel_error *err);
    void (*measure)(kafka_work *w, query_figures *out);
    /* It is freed once it has left its group. */
    void (*stop)(kafka_work *w);
} work_class;

/* The first member of each kind. */
struct kafka_work {
    work base;
    const work_class *class;
    oriel_status failure; /* The rest are the platform's. */
    oriel_error error;
    kafka_work *next;
};

/* query_work.c. If *out is set, it must be stopped whatever the status. */
oriel_status query_work_start(broker_link *l, home place, writer_list *writers,
                              const work_order *order, kafka_work **out, oriel_error *err);

/* table_work.c. Likewise. */
oriel_status table_work_start(broker_link *l, const work_order *order, kafka_work **out,
                              oriel_error *err);
size_t table_work_count_shards(const kafka_work *self);
shard table_work_find_shard(kafka_work *self, int partition);
