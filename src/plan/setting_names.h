/* setting_names.h - The names of settings that Oriel takes but does not read itself: those of
 * Kafka's clients, and those that only ksqlDB's server or Kafka Streams would heed. */
#pragma once

#include "base/text.h"

enum {
    FOR_NO_CLIENT = 0,
    FOR_ADMIN = 1,
    FOR_CONSUMER = 2,
    FOR_PRODUCER = 4,
    FOR_EVERY_CLIENT = FOR_ADMIN | FOR_CONSUMER | FOR_PRODUCER, /* Of Kafka. */
    FOR_REGISTRY = 8,
};

/* What follows a prefix such as "producer.", or else all of the name. */
const char *setting_bare_name(const char *name);

bool setting_is_foreign(const char *name);
/* The FOR_ flags of the clients that a setting configures. */
unsigned setting_clients(const char *name);

/* Offers every name, without a prefix. */
void setting_offer_foreign(suggestion *nearest);
