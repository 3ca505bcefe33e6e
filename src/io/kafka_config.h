/* kafka_config.h - Settings, under ksqlDB's and Kafka's names, as librdkafka's configuration. */
#pragma once

#include <librdkafka/rdkafka.h>

#include "plan/settings.h"

typedef enum kafka_role { KAFKA_ADMIN, KAFKA_CONSUMER, KAFKA_PRODUCER } kafka_role;

/* Sets in `conf` what the settings say for a client of that role, over whatever it holds. A value
 * that librdkafka refuses, or a Java setting that matters and has no counterpart, is ORIEL_MISUSE.
 * No message holds a secret. */
oriel_status kafka_config_apply(const settings *s, kafka_role role, rd_kafka_conf_t *conf,
                                oriel_error *err);
