/* appender.c - Shipments are numbered, and a waiter's ticket is the number of the last before it.
 */
#include "server/kafka/appender.h"

#include <stdlib.h>

#include "io/clock.h"
#include "runtime/kafka/outlet.h"

enum { QUEUE_BYTES = 32 << 20, LOOK_UP_INTERVAL_MS = 60000 };

struct shipment {
    receipt receipt;
    shipment *next;
};

struct destination {
    const char *name;
    producer_topic *topic;
    int partition_count;
};

/* It is made early, as it takes a while to get its id from a broker. */
oriel_status appender_open(appender *a, oriel_error *err) {
    kafka_options options = link_client_options(a->link);
    producer_options own = {.queue_bytes = QUEUE_BYTES, .is_awaited = true};
    oriel_status status = producer_open(&options, own, &a->producer, err);
    if (status == ORIEL_OK) return ORIEL_OK;
    producer_close(a->producer);
    a->producer = NULL;
    return status;
}

void appender_forget_topics(appender *a) {
    arena_release(&a->arena);
    a->destinations = NULL;
    a->destination_count = 0;
    a->forget_ms = monotonic_ms() + LOOK_UP_INTERVAL_MS;
}

static void remove_first_shipment(appender *a) {
    shipment *s = a->first_shipment;
    a->first_shipment = s->next;
    a->arrived_count++;
    free(s);
}

static void drop_producer(appender *a) {
    link_drop_producer(a->link, a->producer);
    a->producer = NULL;
    while (a->first_shipment) remove_first_shipment(a);
    appender_forget_topics(a);
}

void appender_close(appender *a) {
    oriel_error err;
    if (a->first_shipment && a->link->platform->is_healthy &&
        producer_flush(a->producer, &err) != ORIEL_OK)
        link_warn(a->link, "%s", err.message);
    drop_producer(a);
}

static oriel_status find_destination(appender *a, const char *name, destination *out,
                                     oriel_error *err) {
    if (monotonic_ms() >= a->forget_ms) appender_forget_topics(a);
    for (size_t i = 0; i < a->destination_count; i++) {
        *out = a->destinations[i];
        if (strcmp(out->name, name) == 0) return ORIEL_OK;
    }
    TRY(producer_find_topic(a->producer, name, &out->topic, err));
    TRY(producer_count_partitions(a->producer, name, &out->partition_count, err));
    if (out->partition_count == 0) return fail(err, ORIEL_FAILED, "topic %s does not exist", name);
    out->name = arena_text(&a->arena, slice_of(name));
    TRY(arena_check(&a->arena, err));
    return APPEND(&a->arena, a->destinations, a->destination_count, *out, err);
}

static oriel_status check_room(const appender *a, const record *records, size_t count,
                               oriel_error *err) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) size += records[i].key.size + records[i].value.size;
    if (producer_has_room(a->producer, count, size)) return ORIEL_OK;
    return fail(err, ORIEL_UNAVAILABLE, "too many records are on their way to the broker");
}

static oriel_status add_shipment(appender *a, oriel_error *err) {
    shipment *s = calloc(1, sizeof *s);
    if (!s) return fail_nomem(err);
    *(a->first_shipment ? &a->last_shipment->next : &a->first_shipment) = s;
    a->last_shipment = s;
    a->sent_count++;
    return ORIEL_OK;
}

static oriel_status send_one(appender *a, const source_def *source, const destination *to,
                             const record *r, oriel_error *err) {
    int partition = r->key.data ? partition_of_key(source, r->key, to->partition_count)
                                : (int)(a->keyless_count++ % (unsigned)to->partition_count);
    oriel_status status =
        producer_send(a->producer, to->topic, partition, r, &a->last_shipment->receipt, err);
    if (status != ORIEL_UNAVAILABLE) return status;
    a->failure = ORIEL_IO; /* The producer's, where any other is only the record's. */
    a->error = *err;
    link_ring(a->link);
    return a->failure;
}

oriel_status appender_send(appender *a, const source_def *source, const record *records,
                           size_t count, oriel_error *err) {
    TRY(link_require(a->link, err));
    if (!a->producer) TRY(appender_open(a, err));
    destination to;
    TRY(find_destination(a, source->topic, &to, err));
    TRY(check_room(a, records, count, err));
    TRY(add_shipment(a, err));
    for (size_t i = 0; i < count; i++) TRY(send_one(a, source, &to, &records[i], err));
    return ORIEL_OK;
}

void appender_await(appender *a, waiter *w) {
    w->ticket = a->sent_count;
    w->next = NULL;
    *(a->first_waiter ? &a->last_waiter->next : &a->first_waiter) = w;
    a->last_waiter = w;
    link_ring(a->link);
}

void appender_withdraw(appender *a, const waiter *w) {
    waiter *before = NULL, **place = &a->first_waiter;
    for (; *place && *place != w; place = &before->next) before = *place;
    if (!*place) return;
    *place = w->next;
    if (a->last_waiter == w) a->last_waiter = before;
}

/* Those who hear may append, wait and withdraw. */
static void answer_waiters(appender *a, oriel_status status, const oriel_error *err) {
    for (waiter *w; (w = a->first_waiter) && w->ticket <= a->arrived_count;) {
        a->first_waiter = w->next;
        w->on_settled(w, status, err);
    }
}

void appender_step(appender *a) {
    if (a->producer && a->failure == ORIEL_OK) a->failure = producer_poll(a->producer, &a->error);
    while (a->first_shipment && a->first_shipment->receipt.undelivered_count == 0)
        remove_first_shipment(a);
    answer_waiters(a, ORIEL_OK, &(oriel_error){0});
    if (a->failure == ORIEL_OK) return;

    oriel_status status = a->failure;
    oriel_error err = a->error;
    a->failure = ORIEL_OK;
    a->link->platform->loss_count++;
    link_warn(a->link, "some inserted records may not have arrived: %s", err.message);
    drop_producer(a);
    answer_waiters(a, status, &err);
}
