/* service_registry.h - The one registry that all of a server's streams and tables point to.
 *
 * Records reach the real registry through it, and never wait for long. While a statement runs, its
 * thread has a stand-in instead: one that only tries, one that pins the answers, or one that gives
 * those that were pinned. */
#pragma once

#include "io/registry/link.h"

#define REGISTRY_PATH "/registry"

typedef struct service_registry {
    schema_registry base;
    registry_link link;
    bool is_patient; /* A statement waits for a registry that is down. */
    void (*warn)(void *context, const char *message);
    void *context;
} service_registry;

/* It must not move. Of the options it needs no callback but `warn`. */
void service_registry_init(service_registry *r, link_options options);

/* For this thread, until it is called with NULL. */
void registry_use_stand_in(schema_registry *other);
