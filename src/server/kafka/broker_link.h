/* broker_link.h - What the parts of the Kafka platform share: an admin, errands, a way to wake the
 * loop, and word of whether the brokers are in reach. While they are not, whatever would make the
 * loop wait for one is refused at once. */
#pragma once

#include "server/kafka/errand.h"
#include "server/service/platform.h"

/* Start from `platform`. It must not move. */
typedef struct broker_link {
    platform *platform;
    uv_async_t bell;
    errand_list errands;
    admin *admin;
    atomic_bool is_cut_off;

    errand probe;
    bool was_answered; /* What the probe found. */
    bool is_probe_stale;
    int miss_count;
    int64_t next_probe_ms;
} broker_link;

/* Close it whatever the status. */
oriel_status link_open(broker_link *l, oriel_error *err);
/* Waits for the errands. Every other client must be closed, or be one of those. `on_closed` gets
 * the bell, when the loop has run on. */
void link_close(broker_link *l, uv_close_cb on_closed);

/* Several times a second. */
void link_tick(broker_link *l);

/* ORIEL_UNAVAILABLE if it is cut off. */
oriel_status link_require(broker_link *l, oriel_error *err);

/* For a client that the loop polls, and that wakes it. */
kafka_options link_client_options(broker_link *l);
/* Wakes the platform's owner. For any thread. */
void link_ring(broker_link *l);
void link_warn(const broker_link *l, const char *format, ...) PRINTF_LIKE(2);

/* Each closes a client on an errand, and accepts NULL. */
void link_drop_producer(broker_link *l, producer *p);
void link_drop_fetcher(broker_link *l, fetcher *f);
void link_drop_group(broker_link *l, group *g);
