/* admin_request.h - One question to a cluster, and its answer. For use inside this folder. */
#pragma once

#include "io/kafka/admin.h"
#include "io/kafka/position_list.h"

enum { SETTLE_PAUSE_MS = 50 };

typedef struct admin_connection {
    client client;
    rd_kafka_queue_t *ignored; /* Gets the answers that nobody waits for. */
} admin_connection;

/* It stays the admin's until it is given back. Threads may borrow it at once. */
admin_connection *admin_borrow(admin *a);
void admin_give_back(admin *a);

/* About one topic or group. Start from the members up to `context`. */
typedef struct request {
    const char *action, *name; /* For "cannot <action> <name>". */
    rd_kafka_resp_err_t harmless;
    /* Gets an answer that is no failure as a whole. */
    oriel_status (*read)(const struct request *self, rd_kafka_event_t *answer, oriel_error *err);
    void *context;

    admin *admin;
    rd_kafka_t *handle;
    rd_kafka_queue_t *queue;
    rd_kafka_AdminOptions_t *options;
} request;

/* Between these two, put the question with its `handle`, `options` and `queue`. */
void request_begin(admin *a, request *r);
oriel_status request_end(request *r, oriel_error *err);

/* `detail` is the cause as the broker put it, or NULL. */
oriel_status request_judge(const request *r, rd_kafka_resp_err_t code, const char *detail,
                           oriel_error *err);
