/* client.h - A handle of librdkafka, and the meaning of its errors. For use inside this folder. */
#pragma once

#include "io/kafka/kafka.h"
#include "io/kafka_config.h"

enum { CALL_TIMEOUT_MS = 10000 };

typedef struct property {
    const char *name, *text;
} property;

typedef struct client_recipe {
    kafka_role role;
    const property *defaults; /* Which the settings override. Like the next, it ends with {0}. */
    const property *fixed;
    void (*add_callbacks)(rd_kafka_conf_t *conf); /* Optional. Their `opaque` is the client. */
} client_recipe;

/* The first member of each kind of client. */
typedef struct client {
    rd_kafka_t *handle;
    kafka_options options;
    /* While `is_connecting`, trouble is kept here and not passed on. */
    bool is_connecting, was_refused;
    oriel_error trouble;
} client;

oriel_status client_open(client *c, const kafka_options *options, const client_recipe *recipe,
                         oriel_error *err);

typedef struct topic_look {
    int partitions; /* 0 if there is no such topic. */
    int replicas;
    bool has_leaders;
} topic_look;

topic_look topic_look_of(const rd_kafka_metadata_topic_t *found);
/* Asks a broker, which also brings what the client knows of the topic up to date. */
oriel_status client_look_up(client *c, const char *topic, topic_look *out, oriel_error *err);

/* Fails with "<what>: <cause>". `detail` is the cause as the broker put it, or NULL. */
oriel_status client_fail(oriel_error *err, rd_kafka_resp_err_t code, const char *detail,
                         const char *what, ...) PRINTF_LIKE(4);

/* The same for the result of a transactional call, which it frees. NULL is success. */
oriel_status client_check(rd_kafka_error_t *error, const char *what, oriel_error *err);

/* A list of one partition. */
rd_kafka_topic_partition_list_t *partition_list_of(const char *topic, int partition,
                                                   int64_t offset);
