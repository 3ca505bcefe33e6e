/* kafka_security.h - TLS and SASL, from Java's settings. For kafka_config.c and its two parts. */
#pragma once

#include "io/kafka_config.h"

/* One client's configuration while it is made. */
typedef struct kafka_setup {
    settings own; /* Those for this client, without their prefixes. */
    rd_kafka_conf_t *conf;
    arena arena;
    oriel_error *err;
} kafka_setup;

/* kafka_config.c: sets a property of librdkafka. NULL clears a text. */
oriel_status kafka_setup_put(kafka_setup *k, const char *property, const char *text);

/* kafka_tls.c: the trust store, the key store and the check of host names. */
oriel_status kafka_setup_tls(kafka_setup *k);

/* kafka_jaas.c: the user and password in sasl.jaas.config. */
oriel_status kafka_setup_jaas(kafka_setup *k);
