/* link.h - The registry that the settings choose, and the waiting for it.
 *
 * That is the one at ksql.schema.registry.url, or else the embedded one. It is opened when it is
 * first needed, so a script that uses no schema touches nothing. */
#pragma once

#include <stdatomic.h>

#include "io/registry/journal.h"
#include "plan/catalog.h"

/* All is borrowed. The callbacks are optional, and run on the thread that uses the registry. */
typedef struct link_options {
    const settings *settings; /* Read when it opens. */
    const char *data_dir;     /* Or NULL, for an embedded registry in memory. */
    bool is_directory_open;   /* By the owner. If not, it must stay closed until the link opens. */
    const char *served_at;    /* The URL at which others reach the embedded one, or NULL. */

    /* Whether this thread has other things to do, so that only the client's moment is waited. */
    bool (*is_hurried)(void *context);
    /* Asked several times a second while the registry is down. With none, the answer is no. */
    bool (*keeps_waiting)(void *context, int64_t waited_ms);
    void (*warn)(void *context, const char *message);
    void *context;
} link_options;

/* Start from registry_link_init. It must not move. */
typedef struct registry_link {
    schema_registry base;
    link_options options;
    schema_registry *client, *embedded; /* Once it is open, one of these. */
    journal *journal;
    uint64_t url_hash; /* As it was then. */
    _Atomic int64_t next_warning_ms;
    atomic_bool is_disowned;
} registry_link;

void registry_link_init(registry_link *l, const link_options *options);
void registry_link_close(registry_link *l); /* Accepts one that is zeroed. */

/* Does nothing if it is open. Any call opens it, but the first must not race with another. */
oriel_status registry_link_open(registry_link *l, oriel_error *err);

/* Fails as `add` would, as far as the registry can tell, and changes nothing. */
oriel_status registry_link_check(registry_link *l, const char *subject, const schema_text *proposed,
                                 oriel_error *err);

/* Whether a version that is not deleted has that subject and that id. Either may be NULL or 0. */
oriel_status registry_link_has(registry_link *l, const char *subject, int32_t id, bool *out,
                               oriel_error *err);

/* For a schema that stored statements use. If the embedded registry has never had it, then ids mean
 * something else to it than to them, and from now on it gives only ORIEL_UNAVAILABLE. */
void registry_link_expect(registry_link *l, const schema_text *text);
